"""Legal holds. One on a patient covers every spelling of the number, since keeping too much can be undone."""

from typing import Any

from django.db.models import Q, QuerySet

from classifiers.errors import InputError
from coding_assistant.accounts import log
from coding_assistant.accounts.models import AccessRecord, User
from coding_assistant.charts.actions.filing import FILING
from coding_assistant.charts.models import Chart
from coding_assistant.locks import one_at_a_time
from coding_assistant.retention.finding import By, chart_numbered
from coding_assistant.retention.identifiers import key_of
from coding_assistant.retention.models import Hold

HELD_BY = [(by.value, by.label) for by in (By.PATIENT, By.CHART)]
LONGEST_NUMBER, LONGEST_REASON = 100, 200


def place_hold(*, user: User | None, by: str, number: str, reason: str) -> Hold:
    if not 0 < len(reason.strip()) <= LONGEST_REASON:
        raise InputError(f"Give a reason, such as the case's reference, of {LONGEST_REASON} characters at most.")
    if not key_of(number) or len(number) > LONGEST_NUMBER:
        raise InputError(f"Type the {by} number.")
    with one_at_a_time(FILING):  # Deletions take it too, so none that has missed this hold is under way.
        subject: dict[str, Any] = (
            {"chart": chart_numbered(number)} if by == By.CHART else {"patient_reference": number.strip()}
        )
        hold = Hold.objects.create(**subject, reason=reason.strip(), created_by=user)
        _record(user, hold, "placed")
    return hold


def release_hold(*, user: User | None, hold: Hold) -> None:
    with one_at_a_time(FILING):
        _record(user, hold, "released")
        hold.delete()


def held(rows: QuerySet[Any]) -> QuerySet[Any]:
    """Those of these charts or stays that are under a hold."""
    keys = {key_of(number) for number in Hold.objects.filter(chart=None).values_list("patient_reference", flat=True)}
    numbers = rows.order_by().values_list("patient_reference", flat=True).distinct() if keys else []
    covered = Q(patient_reference__in=[number for number in numbers if number and key_of(str(number)) in keys])
    if rows.model is Chart:
        covered |= Q(pk__in=Hold.objects.exclude(chart=None).values("chart"))
    return rows.filter(covered)


def charts_under(holds: list[Hold]) -> dict[Hold, list[int]]:
    """So that a mistyped number shows as a hold on nothing."""
    charts = [(pk, key_of(patient)) for pk, patient in held(Chart.objects.all()).values_list("pk", "patient_reference")]
    return {
        hold: [hold.chart_id] if hold.chart_id else [pk for pk, key in charts if key == key_of(hold.patient_reference)]
        for hold in holds
    }


def _record(user: User | None, hold: Hold, what: str) -> None:
    charts = [hold.chart_id] if hold.chart_id else []
    log.record(user=user, action=AccessRecord.Action.CHANGE, charts=charts, detail=f"{hold} {what}")
