"""Finds the runs that a dead worker or a lost message left behind. Every worker sweeps, so no scheduler is needed."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta
from typing import NoReturn

from django.db import close_old_connections
from django.utils import timezone

from coding_assistant.charts import runs
from coding_assistant.charts.models import Run
from coding_assistant.charts.tasks import send

log = logging.getLogger(__name__)

INTERVAL_SECONDS = 2
SILENCE = timedelta(seconds=10)
"""A run untouched for this long has lost its worker or, unless there is a backlog, its message."""
MAX_ATTEMPTS = 3
MAX_RESENT = 100
"""Per sweep: behind a backlog the messages are only late, and the copies are wasted work."""


def sweep() -> None:
    now = timezone.now()
    if in_hand := list(runs.in_hand):
        Run.objects.filter(pk__in=in_hand).update(touched_at=now)
    silent = Run.objects.filter(touched_at__lt=now - SILENCE)

    for run in silent.filter(state=Run.State.RUNNING):
        if run.attempts >= MAX_ATTEMPTS:
            runs.fail(
                run, f"The worker stopped {run.attempts} times while reading this chart. It may be out of memory."
            )
        else:
            silent.filter(pk=run.pk, state=Run.State.RUNNING).update(state=Run.State.QUEUED)

    unsent = list(
        silent.filter(state=Run.State.QUEUED).order_by("touched_at").values_list("pk", flat=True)[:MAX_RESENT]
    )
    Run.objects.filter(pk__in=unsent).update(touched_at=now)
    for run_id in unsent:
        send(run_id)


def sweep_forever(*sweeps: Callable[[], object]) -> NoReturn:
    while True:
        try:
            close_old_connections()
            for each in sweeps:
                each()
        except Exception:  # The database may be restarting.
            log.exception("The sweep failed and will be repeated")
        time.sleep(INTERVAL_SECONDS)
