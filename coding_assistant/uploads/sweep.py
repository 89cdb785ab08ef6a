"""Finds the files that a dead worker or a lost message left behind."""

from django.utils import timezone

from coding_assistant.charts.sweep import MAX_ATTEMPTS, SILENCE
from coding_assistant.uploads import reading, tasks
from coding_assistant.uploads.models import File, Waiting


def sweep() -> None:
    now = timezone.now()
    if in_hand := list(reading.in_hand):
        File.objects.filter(pk__in=in_hand).update(touched_at=now)
    silent = File.objects.filter(state=File.State.READING, touched_at__lt=now - SILENCE)
    for file in silent:
        if file.attempts >= MAX_ATTEMPTS:
            reading.give_up(file, f"The worker stopped {file.attempts} times in this file. Upload the rest in parts.")
        else:
            silent.filter(pk=file.pk).update(state=File.State.QUEUED)

    if has_backlog := Waiting.objects.exists():
        tasks.wake(tasks.lend_a_hand)
    if not in_hand and (has_backlog or File.objects.filter(state=File.State.QUEUED).exists()):
        tasks.wake(tasks.work_through)
