"""Codes that go with others: "code first", "use additional code", and chapter 15's forms."""

from itertools import product, starmap

from classifiers.candidates.mentions import Candidate, Mention, Source
from classifiers.guidelines.completion import generalises
from classifiers.guidelines.marks import is_solid
from classifiers.guidelines.patterns import bits, column, groups_of, rules
from classifiers.guidelines.sheet import Sheet, is_learned_out, is_plain, support
from classifiers.reading import SectionKind

MOST_COMPARED = 12
_DISCHARGE_LISTS = frozenset({SectionKind.PRINCIPAL, SectionKind.DIAGNOSES, SectionKind.SECONDARY})


def add_companions(sheet: Sheet) -> None:
    if sheet.case.obstetric:
        _add_obstetric_codes(sheet)
    callers, needed = column("companions"), column("companions", 1)
    for row in bits(callers.rows_of_any(sheet.chosen) & ~needed.rows_of_any(sheet.chosen)):
        if sheet.among(needed, row):
            continue
        _, _, default, reason = rules("companions")[row]
        caller = sheet.among(callers, row)[0]
        documented = [
            each for code, each in sheet.offered.items() if needed.rows_of(code) >> row & 1 and _is_sound(each, sheet)
        ]
        if documented:
            best = max(documented, key=lambda each: each.score)
            best.score = max(best.score, caller.score)
            sheet.choose(best, reason)
        elif default:
            sheet.derive(default, [caller], caller.score, reason)


def drop_unfounded(sheet: Sheet) -> None:
    """A loosely matched code must not bring in a disease that the document never names."""
    callers, needed = column("companions"), column("companions", 1)
    for candidate in [each for each in sheet.chosen.values() if each.mentions and not is_plain(each)]:
        rows = [row for row in bits(callers.rows_of(candidate.code)) if rules("companions")[row][2]]
        named = needed.rows_of_any(code for code, each in sheet.offered.items() if is_plain(each)) if rows else 0
        if any(not named >> row & 1 for row in rows):
            sheet.drop(candidate, "A condition that this code needs is not clearly documented.")


def _is_sound(candidate: Candidate, sheet: Sheet) -> bool:
    return not candidate.set_aside and is_plain(candidate) and sheet.is_assignable(candidate.code)


def _add_obstetric_codes(sheet: Sheet) -> None:
    """Any condition is presumed to complicate a pregnancy (I.C.15.a.1), and a delivery needs an obstetric code."""
    kinds = ("beside", "afterwards") if sheet.case.delivery or sheet.case.postpartum else ("beside",)
    is_lost = any("early_loss" in groups_of(code) for code in sheet.chosen)
    reason = "A condition in pregnancy or the puerperium also takes its obstetric code (I.C.15.a.1)."
    for candidate in [] if is_lost else list(sheet.chosen.values()):
        fitting = (rules("pregnancy")[row] for row in bits(column("pregnancy").rows_of(candidate.code)))
        code = next((code for _, code, kind in fitting if kind in kinds), None)
        if code and (derived := sheet.derive(code, [candidate], candidate.score, reason)):
            derived.lead = max(derived.lead, candidate.lead)
    outcome = next(
        (each for code, each in sheet.offered.items() if code.startswith("Z37") and _is_sound(each, sheet)), None
    )
    if sheet.case.delivery and outcome and not any(code.startswith("O") for code in sheet.chosen):
        code = "O82" if sheet.case.current("cesarean") else "O80"
        sheet.derive(
            code, [outcome], max(outcome.score, 0.5), "The delivery had no documented complication (I.C.15.n)."
        )


def add_required(sheet: Sheet) -> None:
    """What the guidelines ask for whatever the score, unless the ranker has learned that coders here leave it out."""
    for code, candidate in sheet.offered.items():
        if candidate.recommended or not candidate.mentions or candidate.set_aside:
            continue
        if is_learned_out(candidate, sheet.case) and not code.startswith("Z38"):
            continue
        best = candidate.mentions[0]
        if "by_rule" in groups_of(code) and any(mention.reason and is_solid(mention) for mention in support(candidate)):
            reason = ""
        elif best.context.uncertain and best.sentence.section.kind in _DISCHARGE_LISTS and is_solid(best):
            reason = "A diagnosis that is still uncertain at discharge is coded as if established (II.H, III.C)."
        else:
            continue
        if sheet.is_assignable(code) and best.source in (Source.RULE, Source.LEXICON):
            sheet.choose(candidate, reason)


def add_documented_detail(sheet: Sheet) -> None:
    """A code that is only the inner part of a more exact wording brings in that one: its side, its type (I.B.2)."""
    tree = sheet.case.code_set.diagnoses
    for vague in list(sheet.chosen.values()):
        if not vague.mentions or is_plain(vague):
            continue
        inner = support(vague)[:MOST_COMPARED]
        exact = [
            each
            for code, each in sheet.offered.items()
            if code[:3] == vague.code[:3] and generalises(tree, vague.code, code) and sheet.is_assignable(code)
            if any(starmap(_plainly_covers, product(each.mentions[:MOST_COMPARED], inner)))
        ]
        if exact and not any(each.recommended for each in exact):
            best = max(exact, key=lambda each: each.score)
            best.score = max(best.score, vague.score)
            sheet.choose(best, "A code is assigned with all the detail that is documented (I.B.2).")


def _plainly_covers(outer: Mention, inner: Mention) -> bool:
    is_trusted = outer.source <= Source.INCLUSION and not (outer.set_aside or outer.fit.covered or outer.fit.pauses)
    is_as_plain = outer.fit.coverage >= 1 and outer.fit.contested <= inner.fit.contested
    return is_trusted and is_as_plain and outer.first < inner.stop and inner.first < outer.stop


def drop_lone_dependents(sheet: Sheet) -> None:
    dependents, hosts = column("dependents"), column("dependents", 1)
    for row in bits(dependents.rows_of_any(sheet.chosen) & ~hosts.rows_of_any(sheet.chosen)):
        for candidate in sheet.among(dependents, row):
            sheet.drop(candidate, rules("dependents")[row][2])
    for candidate in list(sheet.chosen.values()):
        if "optional" in groups_of(candidate.code) and not sheet.case.trained:
            sheet.drop(candidate, "")
