"""Retraining on a timetable. The scheduler asks once a minute."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone

from coding_assistant.jobs.models import Job
from coding_assistant.registry.models import ModelVersion
from coding_assistant.retraining.models import Schedule
from coding_assistant.retraining.stays import stay_counts
from coding_assistant.retraining.training import start_training

SUNDAY = 6


class ScheduleForm(forms.ModelForm):
    class Meta:
        model = Schedule
        fields = ["frequency", "hour", "least_new", "activates"]

    def save(self, *args: Any, **kwargs: Any) -> Schedule:
        self.instance.checked_at = timezone.now()  # Times that passed under the old setting are not made up for.
        return super().save(*args, **kwargs)


def the_schedule() -> Schedule:
    return Schedule.objects.get_or_create(pk=1)[0]


def next_due(schedule: Schedule) -> datetime | None:
    """In the server's time zone. It lies in the past if no scheduler was running then."""
    if schedule.frequency == Schedule.Frequency.NEVER:
        return None
    due = timezone.localtime(schedule.checked_at).replace(hour=schedule.hour, minute=0, second=0, microsecond=0)
    while (
        due <= schedule.checked_at
        or (schedule.frequency == Schedule.Frequency.WEEKLY and due.weekday() != SUNDAY)
        or (schedule.frequency == Schedule.Frequency.MONTHLY and due.day != 1)
    ):
        due += timedelta(days=1)
    return due


@transaction.atomic
def start_if_due() -> list[Job]:
    """One run for each scope with enough new stays. Of several schedulers, only one starts them."""
    schedule, now = the_schedule(), timezone.now()
    due = next_due(schedule)
    if not due or due > now or not Schedule.objects.filter(checked_at=schedule.checked_at).update(checked_at=now):
        return []
    started = []
    for scope in stay_counts():
        newest = ModelVersion.objects.filter(**scope._asdict()).first()
        if stay_counts(since=newest.created_at if newest else None)[scope] >= schedule.least_new:
            started.append(start_training(user=None, **scope._asdict(), activates=schedule.activates))
    return started
