"""Every change that a person makes to a chart. Pages and the API both come here; refusals are InputErrors."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from django.db import transaction

from classifiers.errors import InputError
from classifiers.results import Policy
from classifiers.terminology import CodeSet
from coding_assistant.accounts.models import User
from coding_assistant.charts.models import Chart, Decision, Document, Run
from coding_assistant.charts.tasks import send
from coding_assistant.intake.documents import Incoming, Source
from coding_assistant.registry.serving import code_set_for


@transaction.atomic
def create_chart(
    *, user: User, document: Incoming, policy: str = Policy.INPATIENT, discharge_date: date | None = None
) -> Chart:
    chart = Chart.objects.create(
        title=document.name,
        policy=policy,
        discharge_date=discharge_date,
        is_sample=document.source == Source.SAMPLE,
        created_by=user,
    )
    Document.objects.create(
        chart=chart, name=document.name, source=document.source, text=document.text, start=0, created_by=user
    )
    _queue_run(chart)
    return chart


@transaction.atomic
def retry_chart(*, chart: Chart) -> None:
    if not Chart.objects.filter(pk=chart.pk, status=Chart.Status.FAILED).update(status=Chart.Status.QUEUED):
        raise InputError("Only a chart that has failed can be tried again.")
    chart.status = Chart.Status.QUEUED
    _queue_run(chart)


def _queue_run(chart: Chart) -> None:
    run = Run.objects.create(chart=chart)
    transaction.on_commit(partial(send, run.pk))


def decide(
    *, user: User, chart: Chart, code: str, action: str, evidence: Sequence[tuple[int, int]] = (), poa: str = ""
) -> Decision:
    """Appends a decision. Without evidence of its own, it keeps the suggestion's."""
    if any(not 0 <= start < end <= len(chart.text) for start, end in evidence):
        raise InputError(f"Evidence must start before it ends, and lie within the {len(chart.text):,} characters.")
    code_set = code_set_for(chart.discharge_date)
    decision = _describe(chart, code.strip().upper(), code_set)
    decision.user, decision.action, decision.poa = user, action, poa
    if evidence:
        decision.evidence = [list(span) for span in evidence]
    with transaction.atomic():
        Chart.objects.select_for_update().get(pk=chart.pk)  # One writer at a time, so ids give the true order.
        if action == Decision.Action.UNDO:
            last = chart.decisions.filter(code=decision.code).last()
            if last is None or last.action == Decision.Action.UNDO:
                raise InputError(f"There is no decision on {decision.code} to undo.")
        decision.save()
    return decision


def _describe(chart: Chart, typed: str, code_set: CodeSet) -> Decision:
    """An unsaved decision that says what the code is and what the engine made of it."""
    decision = Decision(chart=chart, run=chart.run, code=typed, code_release=code_set.release)
    diagnosis = code_set.describe(typed, chart.discharge_date)
    entry = diagnosis or code_set.describe(typed, chart.discharge_date, procedure=True)
    if entry:
        decision.code, decision.title, decision.is_procedure = entry.code, entry.title, diagnosis is None
    if chart.run:
        decision.model_version = chart.run.model_version
        if suggestion := chart.run.suggestions.filter(code=decision.code).first():
            for field in ("title", "is_procedure", "rank", "score", "recommended", "evidence"):
                setattr(decision, field, getattr(suggestion, field))
            return decision
    if entry is None:
        raise InputError(f"{typed} is not a code in release {code_set.release}.")
    return decision
