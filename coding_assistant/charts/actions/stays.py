"""Making a chart, and changing its details and documents."""

from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from classifiers.documents import check_length
from classifiers.errors import InputError
from classifiers.terminology import code_set_names
from coding_assistant.accounts.models import User
from coding_assistant.charts.actions.changes import changing, lock, note, note_on_chart, save
from coding_assistant.charts.actions.finishing import return_chart
from coding_assistant.charts.models import Chart, Document, Event, Run, Sheet
from coding_assistant.charts.models.charts import DOCUMENT_SEPARATOR, STAY_FIELDS
from coding_assistant.charts.tasks import send
from coding_assistant.intake import originals
from coding_assistant.intake.documents import MAX_NAME_LENGTH, Incoming, Source

READ_BY_THE_ENGINE = {"discharge_date", "policy", "code_set"}


@transaction.atomic
def create_chart(*, user: User, document: Incoming, suggest: bool = True, **fields: Any) -> Chart:
    """`fields` are the chart's own: its stay, `purpose`, `assigned_to` and so on. Without `suggest`, no run is made."""
    purpose = Chart.Purpose.SAMPLE if document.source == Source.SAMPLE else Chart.Purpose.REAL
    status = Chart.Status.QUEUED if suggest else Chart.Status.READY
    chart = Chart(**{"title": document.name, "purpose": purpose, "status": status} | fields, created_by=user)
    _check_stay(chart)
    chart.save()
    chart.sheet = Sheet.objects.create(chart=chart)
    _append(user, chart, document, start=0)
    chart.text = document.text
    if suggest:
        _queue_run(chart)
    return chart


def update_stay(*, user: User, chart: Chart, seen: int | None = None, **stay: Any) -> None:
    with changing(user, chart.sheet, seen):
        changed = {name: stay[name] for name in STAY_FIELDS if name in stay and stay[name] != getattr(chart, name)}
        if "code_set" in changed and chart.sheet.entries.exists():
            raise InputError("Take the assigned codes off the chart before you change its code set.")
        told = [
            f"{name.replace('_', ' ')} {_shown(getattr(chart, name))} → {_shown(changed[name])}" for name in changed
        ]
        _check_stay(Chart(**{name: getattr(chart, name) for name in STAY_FIELDS} | changed))
        if changed:
            save(chart, **changed)
            note(user, chart.sheet, Event.Kind.STAY, "; ".join(told))
        if changed.keys() & READ_BY_THE_ENGINE:
            _queue_run(chart)


@transaction.atomic
def add_document(
    *, user: User, chart: Chart, document: Incoming, replaces: Document | None = None, suggest: bool = True
) -> Document:
    """Refreshes the suggestions and keeps every decision. A final chart goes back to its coder."""
    lock(chart.sheet)
    vars(chart).pop("text", None)
    before = chart.text + DOCUMENT_SEPARATOR
    check_length(before + document.text)
    added = _append(user, chart, document, start=len(before), replaces=replaces)
    chart.text = before + document.text
    note_on_chart(user, chart, Event.Kind.DOCUMENT, document.name)
    if suggest:
        _queue_run(chart)
    if chart.status == Chart.Status.FINAL:
        return_chart(user=user, chart=chart, reason=f"A document arrived after it was finalised: {document.name}")
    return added


@transaction.atomic
def retry_chart(*, chart: Chart) -> None:
    lock(chart.sheet)
    if not chart.failure:
        raise InputError("Only a chart that has failed can be tried again.")
    _queue_run(chart)


def _append(user: User, chart: Chart, document: Incoming, start: int, replaces: Document | None = None) -> Document:
    header = document.header
    return Document.objects.create(
        chart=chart,
        name=document.name,
        source=document.source,
        text=document.text,
        start=start,
        created_by=user,
        original=originals.keep(document.original) if document.original else "",
        original_name=document.original_name,
        warnings=header.warnings,
        fingerprint=document.fingerprint,
        known_names=header.stay.names,
        known_identifiers=header.stay.identifiers,
        sender_id=header.id[:MAX_NAME_LENGTH],
        adds_to_sender_id=header.adds_to[:MAX_NAME_LENGTH],
        replaces_sender_id=header.replaces[:MAX_NAME_LENGTH],
        replaces=replaces,
    )


def _queue_run(chart: Chart) -> None:
    if chart.status == Chart.Status.FAILED:
        save(chart, status=Chart.Status.QUEUED)
    run = Run.objects.create(chart=chart)
    transaction.on_commit(partial(send, run.pk))


def _check_stay(chart: Chart) -> None:
    try:
        chart.clean_fields(exclude=[field.name for field in Chart._meta.fields if field.name not in STAY_FIELDS])
    except ValidationError as error:
        faults = (f"{name.replace('_', ' ').capitalize()}: {' '.join(why)}" for name, why in error.message_dict.items())
        raise InputError(" ".join(faults)) from error
    if chart.admission_date and chart.discharge_date and chart.discharge_date < chart.admission_date:
        raise InputError("The discharge date is before the admission date.")
    if chart.code_set != "icd10cm" and chart.code_set not in code_set_names():
        raise InputError(f"There is no such code set. Choose from: {', '.join(code_set_names())}.")


def _shown(value: object) -> str:
    return "none" if value in (None, "") else str(value)
