"""Asking the physician."""

import re
from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from classifiers.errors import InputError
from coding_assistant.accounts.models import User
from coding_assistant.charts.actions.changes import checked_spans, lock, note_on_chart, required
from coding_assistant.charts.actions.stays import add_document
from coding_assistant.charts.actions.workflow import hold, resume
from coding_assistant.charts.models import Chart, Event, Query
from coding_assistant.intake.documents import Incoming, Source

OPEN_OPTIONS = ("Other (please specify)", "Unable to determine")
"""Every list of answers ends with these, so that it never forces a diagnosis."""
WAITING = "Waiting for the physician's answer"
_PAYMENT = re.compile(r"\b(?:reimburs\w*|payments?|revenue|(?:MS-)?DRGs?|MCCs?|case[- ]mix)\b", re.IGNORECASE)
_DIRECTING = re.compile(
    r"\b(?:(?:do|would|don't|wouldn't) you (?:not )?agree|please (?:add|confirm|document) (?:that|the diagnosis of))\b",
    re.IGNORECASE,
)


@transaction.atomic
def ask_physician(
    *,
    user: User,
    chart: Chart,
    question: str,
    evidence: Sequence[Sequence[int]],
    options: Sequence[str] = (),
    physician: str = "",
) -> Query:
    """Puts the chart on hold. Refuses the plainest signs of a leading question."""
    question = required(question, "Write the question.")
    choices = [option.strip() for option in options if option.strip() and option.strip() not in OPEN_OPTIONS]
    if not evidence:
        raise InputError("A query must quote the chart. Select the passage, or a code that has evidence, first.")
    if _PAYMENT.search(" ".join([question, *choices])):
        raise InputError("A query must not mention payment or the DRG, because that leads the answer.")
    if _DIRECTING.search(question):
        raise InputError("The question leads the answer. Ask what the findings mean, and offer choices.")
    hold(user=user, chart=chart, reason=WAITING)
    note_on_chart(user, chart, Event.Kind.ASKED, question)
    return Query.objects.create(
        chart=chart,
        asked_by=user,
        physician=physician,
        question=question,
        options=[*choices, *OPEN_OPTIONS] if choices else [],
        evidence=checked_spans(chart, evidence),
    )


@transaction.atomic
def answer_query(*, user: User, query: Query, answer: str) -> None:
    """The answer joins the chart as a document, so that it can be coded from. The last one ends the hold."""
    chart, answer = query.chart, required(answer, "Write the physician's answer.")
    lock(chart.sheet)
    unanswered = chart.queries.filter(answered_at=None)
    if not unanswered.filter(pk=query.pk).update(answer=answer, recorded_by=user, answered_at=timezone.now()):
        raise InputError("This query has been answered already.")
    note_on_chart(user, chart, Event.Kind.ANSWERED, answer)
    add_document(user=user, chart=chart, document=Incoming("Physician's answer", Source.TEXT, f"ADDENDUM:\n{answer}"))
    if chart.status == Chart.Status.HELD and chart.status_reason == WAITING and not unanswered.exists():
        resume(user=user, chart=chart)
