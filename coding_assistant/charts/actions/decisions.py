"""Accepting, rejecting, adding and swapping codes."""

from collections.abc import Sequence
from datetime import date
from itertools import count

from django.db import transaction
from django.db.models import Max

from classifiers.errors import InputError
from coding_assistant.accounts.models import User
from coding_assistant.charts.actions.changes import changing, checked_spans, lock
from coding_assistant.charts.models import Decision, Entry, Sheet, Suggestion


def decide(
    *,
    user: User,
    sheet: Sheet,
    code: str,
    action: str,
    evidence: Sequence[Sequence[int]] = (),
    poa: str = "",
    reason: str = "",
    performed_on: date | None = None,
    procedure: bool | None = None,
    seen: int | None = None,
) -> Decision:
    """Appends a decision, and puts the code on the sheet or takes it off.

    Without evidence of its own it keeps the suggestion's. `procedure` settles a code that could be of either kind.
    """
    if reason and action != Decision.Action.REJECT:
        raise InputError("Only a rejection takes a reason.")
    spans = checked_spans(sheet.chart, evidence)
    decision = describe(sheet, code, procedure)
    decision.user, decision.action, decision.poa, decision.reason = user, action, poa, reason
    with changing(user, sheet, seen, decision.code):
        entry = sheet.entries.filter(code=decision.code).first()
        if action == Decision.Action.UNDO:
            last = sheet.decisions.filter(code=decision.code).last()
            if entry is None and (last is None or last.action == Decision.Action.UNDO):
                raise InputError(f"There is no decision on {decision.code} to undo.")
        if decision.assigns:
            _entered(entry or _new_entry(decision, _last_position(sheet) + 1), decision, spans, performed_on).save()
        elif entry:
            entry.delete()
            if sheet.principal == decision.code:
                sheet.principal = ""
        if not decision.assigns:
            decision.evidence = spans or decision.evidence
        decision.revision = sheet.revision
        decision.save()
    return decision


@transaction.atomic
def swap(*, user: User, sheet: Sheet, old: str, new: str, seen: int | None = None) -> Decision:
    """Rejects one code as the wrong one, and gives its evidence, place and flags to another."""
    lock(sheet)
    outgoing = describe(sheet, old)
    incoming = describe(sheet, new, outgoing.is_procedure)
    if incoming.code == outgoing.code:
        raise InputError(f"Pick a code other than {outgoing.code} to swap it for.")
    entry, was_principal = sheet.entries.filter(code=outgoing.code).first(), sheet.principal == outgoing.code
    is_new = not sheet.entries.filter(code=incoming.code).exists()
    reject, wrong = Decision.Action.REJECT, Decision.Reason.WRONG_CODE
    decide(user=user, sheet=sheet, code=outgoing.code, action=reject, reason=wrong, seen=seen)
    decision = decide(
        user=user,
        sheet=sheet,
        code=incoming.code,
        action=Decision.Action.ACCEPT if incoming.rank else Decision.Action.ADD,
        evidence=(entry or outgoing).evidence,
        poa=entry.poa if entry and is_new else "",
        performed_on=entry.performed_on if entry and is_new else None,
        procedure=incoming.is_procedure,
    )
    if entry and (is_new or was_principal):
        sheet.entries.filter(code=incoming.code).update(position=entry.position)
    if was_principal:
        sheet.principal = incoming.code
        sheet.save(update_fields=["principal"])
    return decision


@transaction.atomic
def accept_recommended(*, user: User, sheet: Sheet) -> list[Decision]:
    """Accepts each recommended code that has no decision yet."""
    lock(sheet)
    run = sheet.chart.run
    if run is None or not sheet.shows_suggestions:
        return []
    decided = sheet.in_force()
    undecided = {found.code: found for found in run.suggestions.filter(recommended=True) if found.code not in decided}
    if not undecided:
        return []
    with changing(user, sheet):
        made = {"sheet": sheet, "run": run, "user": user, "action": Decision.Action.ACCEPT, "revision": sheet.revision}
        made |= {"code_release": sheet.chart.release.release, "model_version": run.model_version}
        decisions = [_as_suggested(Decision(**made), found) for found in undecided.values()]
        entries, positions = {entry.code: entry for entry in sheet.entries.all()}, count(_last_position(sheet) + 1)
        new = []
        for decision in decisions:
            if entry := entries.get(decision.code):  # An auditor starts with the coder's codes.
                _entered(entry, decision).save()
            else:
                new.append(_entered(_new_entry(decision, next(positions)), decision))
        Entry.objects.bulk_create(new)
        return Decision.objects.bulk_create(decisions)


def describe(sheet: Sheet, typed: str, procedure: bool | None = None) -> Decision:
    """An unsaved decision that says what the code is and, if the person could see that, what the engine made of it."""
    chart, typed = sheet.chart, typed.strip().upper()
    code_set, run = chart.release, chart.run if sheet.shows_suggestions else None
    decision = Decision(sheet=sheet, run=run, code=typed, code_release=code_set.release)
    readings = [
        (found, kind)
        for kind in ((False, True) if procedure is None else (procedure,))
        if (found := code_set.describe(typed, chart.discharge_date, kind))
    ]
    if readings:
        # ICD-9-CM's 81.54 is a procedure and 815.4 would be a diagnosis: the place of the dot tells them apart.
        found, decision.is_procedure = min(readings, key=lambda reading: reading[0].code != typed)
        decision.code, decision.title = found.code, found.title
    if run:
        decision.model_version = run.model_version
        if suggestion := run.suggestions.filter(code=decision.code).first():
            return _as_suggested(decision, suggestion)
    if readings:
        return decision
    # A new discharge date can pick a release that lacks a code already decided on, and it must still come off.
    if earlier := sheet.decisions.filter(code=typed).last() or sheet.entries.filter(code=typed).first():
        decision.title, decision.is_procedure = earlier.title, earlier.is_procedure
        return decision
    raise InputError(f"{typed} is not a code in release {code_set.release}.")


def _as_suggested(decision: Decision, suggestion: Suggestion) -> Decision:
    for field in ("code", "title", "is_procedure", "rank", "score", "recommended", "evidence"):
        setattr(decision, field, getattr(suggestion, field))
    return decision


def _last_position(sheet: Sheet) -> int:
    return sheet.entries.aggregate(last=Max("position"))["last"] or 0


def _new_entry(decision: Decision, position: int) -> Entry:
    named = {field: getattr(decision, field) for field in ("sheet", "code", "title", "is_procedure")}
    return Entry(**named, position=position)


def _entered(entry: Entry, decision: Decision, spans: Sequence[list[int]] = (), day: date | None = None) -> Entry:
    """Unsaved. It and the decision get the new evidence and the entry's own or, lacking both, the suggestion's."""
    kept = [span for span in entry.evidence if span not in spans]
    entry.evidence = decision.evidence = [*spans, *kept] or decision.evidence
    if entry.is_procedure:
        entry.performed_on = day or entry.performed_on
    else:
        entry.poa = decision.poa or entry.poa
    return entry
