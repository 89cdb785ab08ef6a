"""A worker's job: claim a run, ask the engine, store the answer. Each step is safe to repeat or to be killed in."""

import logging
from typing import Any

from django.db import OperationalError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from classifiers.errors import InputError
from classifiers.results import Coding, Policy
from coding_assistant.charts.flags import new_flags
from coding_assistant.charts.models import Chart, Flag, Run, Suggestion
from coding_assistant.charts.reading_aid import reading_of
from coding_assistant.registry.phenotypes import published
from coding_assistant.registry.serving import engine_for

log = logging.getLogger(__name__)

MAX_RANK = 200
"""Below this only recommended codes are kept: the mention policy can rank thousands."""

in_hand: set[int] = set()
"""The runs that this process is working on, for its heartbeat."""


def perform(run_id: int) -> None:
    claimed = Run.objects.filter(pk=run_id, state=Run.State.QUEUED).update(
        state=Run.State.RUNNING, attempts=F("attempts") + 1, touched_at=timezone.now()
    )
    if claimed:
        carry_out(Run.objects.select_related("chart").get(pk=run_id))


def carry_out(run: Run) -> None:
    """For a run that this worker has claimed."""
    in_hand.add(run.pk)
    try:
        _suggest(run)
    except InputError as error:
        fail(run, str(error))
    except OperationalError:
        log.exception("Run %d lost the database; the sweep will repeat it", run.pk)
    except Exception as error:
        log.exception("Run %d failed", run.pk)
        fail(run, f"The engine stopped with an internal error ({type(error).__name__}). The server's log shows where.")
    finally:
        in_hand.discard(run.pk)


def _suggest(run: Run) -> None:
    chart = run.chart
    engine = engine_for(chart.discharge_date, chart.code_set, chart.policy)
    document = engine.read(chart.text_in_force)
    coding = engine.suggest(document, policy=Policy(chart.policy), discharge_date=chart.discharge_date)
    reading = reading_of(run, engine, document, coding)
    flags = new_flags(run.pk, chart.text_in_force, published())
    with transaction.atomic():
        if _finish(
            run,
            state=Run.State.SUCCEEDED,
            model_version=engine.version,
            code_release=engine.code_set.release,
            principal=coding.principal or "",
        ):
            Suggestion.objects.bulk_create(_rows(run, coding))
            reading.save()
            Flag.objects.bulk_create(flags)
            # A slow run must not replace a later one, which has read more documents.
            Chart.objects.filter(pk=chart.pk).exclude(run__gt=run.pk).update(run=run)
            _waiting_chart(run).update(status=Chart.Status.READY)


@transaction.atomic
def fail(run: Run, reason: str) -> None:
    if _finish(run, state=Run.State.FAILED, error=reason):
        _waiting_chart(run).update(status=Chart.Status.FAILED)


def _finish(run: Run, **outcome: Any) -> bool:
    """False when the sweep has handed the run to another worker meanwhile."""
    this_attempt = Run.objects.filter(pk=run.pk, state=Run.State.RUNNING, attempts=run.attempts)
    return bool(this_attempt.update(finished_at=timezone.now(), **outcome))


def _waiting_chart(run: Run) -> QuerySet[Chart]:
    return Chart.objects.filter(pk=run.chart_id, status=Chart.Status.QUEUED)


def _rows(run: Run, coding: Coding) -> list[Suggestion]:
    return [
        Suggestion(
            run=run,
            code=found.code,
            title=found.title,
            is_procedure=is_procedure,
            rank=rank,
            score=found.score,
            recommended=found.recommended,
            uncertain=found.uncertain,
            set_aside=found.set_aside,
            reasons=found.reasons,
            evidence=[[span.start, span.end] for span in found.evidence],
        )
        for is_procedure, ranked in ((False, coding.diagnoses), (True, coding.procedures))
        for rank, found in enumerate(ranked, 1)
        if found.recommended or rank <= MAX_RANK
    ]
