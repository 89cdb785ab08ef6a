"""Filing an incoming document: on a new chart, on the chart of its stay, or as a duplicate."""

from dataclasses import dataclass
from typing import Any

from django.db import models

from classifiers.errors import InputError
from classifiers.results import Policy
from coding_assistant.accounts.models import User
from coding_assistant.charts.actions.changes import changing, lock, note, note_on_chart, save
from coding_assistant.charts.actions.stays import add_document, create_chart
from coding_assistant.charts.matching import Matches
from coding_assistant.charts.models import Chart, Event
from coding_assistant.charts.stay_details import stay_fields
from coding_assistant.intake.documents import Incoming
from coding_assistant.locks import one_at_a_time

FILING = "filing"
"""The lock that keeps two documents of one stay, sent at once, from making two charts."""


class Outcome(models.TextChoices):
    CREATED = "created", "New chart"
    ATTACHED = "attached", "Added to a chart"
    REPLACED = "replaced", "Replaced a document"
    DUPLICATE = "duplicate", "Duplicate"
    OUTDATED = "outdated", "Already replaced"
    FAILED = "failed", "Not imported"


@dataclass(frozen=True, slots=True)
class Filed:
    outcome: Outcome
    chart: Chart
    warnings: list[str]


def file_document(*, user: User, document: Incoming, in_batch: bool = False, **given: Any) -> Filed:
    """`given` are stay fields. `in_batch` leaves the run to the caller, and gives a duplicate no chart at all."""
    stay, warnings = stay_fields(document.header.stay, {"policy": Policy.INPATIENT.value} | given)
    document, header = document.warned(*warnings), document.header
    matches, is_follower = Matches(document, stay), bool(header.replaces or header.adds_to)

    def filed(outcome: Outcome, chart: Chart) -> Filed:
        return Filed(outcome, chart, document.header.warnings)

    with one_at_a_time(FILING):
        if copy := matches.earlier_copy():
            if in_batch or is_follower:
                return filed(Outcome.DUPLICATE, copy.chart)
            # Whoever sends a text again wants to see it read, perhaps by a newer model. It joins no worklist.
            return filed(Outcome.DUPLICATE, create_chart(user=user, document=document, duplicate_of=copy.chart, **stay))

        parent = matches.parent()
        follower = None if parent else matches.early_follower()
        if follower and follower.replaces_sender_id:
            return filed(Outcome.OUTDATED, follower.chart)
        if is_follower and not parent and header.replaces != header.id:
            document = document.warned("It adds to or replaces a document that has not been received for this patient.")

        relative = parent or follower
        chart, namesake = (relative.chart, None) if relative else matches.same_account()
        if chart:
            replaced = parent if header.replaces else None
            _complete_stay(user, chart, stay)
            add_document(user=user, chart=chart, document=document, replaces=replaced, suggest=not in_batch)
            if chart.status == Chart.Status.READY and not chart.assigned_to_id:
                save(chart, status=Chart.Status.QUEUED)  # So that "ready" means that this document has been read.
            return filed(Outcome.REPLACED if replaced else Outcome.ATTACHED, chart)

        if namesake:
            document = document.warned(
                f"Chart {namesake.pk} has this account number, but not the same patient number, sex, dates or rules."
            )
        chart = create_chart(user=user, document=document, suggest=not in_batch, status=Chart.Status.QUEUED, **stay)
        return filed(Outcome.CREATED, chart)


def _complete_stay(user: User, chart: Chart, stay: dict[str, Any]) -> None:
    """Fills the empty fields. What is there may have been corrected by a coder."""
    lock(chart.sheet)
    lacking = {name: value for name, value in stay.items() if getattr(chart, name) in (None, "")}
    admitted, discharged = (lacking.get(name, getattr(chart, name)) for name in ("admission_date", "discharge_date"))
    if admitted and discharged and discharged < admitted:
        lacking = {name: value for name, value in lacking.items() if not name.endswith("_date")}
    if lacking:
        save(chart, **lacking)
        names = ", ".join(name.replace("_", " ") for name in lacking)
        note_on_chart(user, chart, Event.Kind.STAY, f"Filled in from a document: {names}")


def unlink_duplicate(*, user: User, chart: Chart) -> None:
    """For a chart that only reads like another. It joins the worklist."""
    with changing(user, chart.sheet):
        if chart.duplicate_of_id is None:
            raise InputError("The chart is not marked as a duplicate.")
        note(user, chart.sheet, Event.Kind.STAY, f"Not a duplicate of chart {chart.duplicate_of_id}")
        save(chart, duplicate_of=None)
