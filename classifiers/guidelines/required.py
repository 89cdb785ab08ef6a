"""Codes that the guidelines ask for even where the ranker's score falls short."""

from itertools import product, starmap

from classifiers.candidates.mentions import Candidate, Mention, Source
from classifiers.guidelines.completion import generalises
from classifiers.guidelines.marks import is_final, is_solid
from classifiers.guidelines.patterns import groups_of
from classifiers.guidelines.sheet import Sheet, is_learned_out, is_plain, support
from classifiers.reading import SectionKind
from classifiers.results import Policy

MOST_COMPARED = 12
_DISCHARGE_LISTS = frozenset({SectionKind.PRINCIPAL, SectionKind.DIAGNOSES, SectionKind.SECONDARY})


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
        elif _is_listed(candidate, sheet):
            reason = "The provider lists it among the final diagnoses (III)."
        else:
            continue
        if sheet.is_assignable(code) and best.source in (Source.RULE, Source.LEXICON):
            sheet.choose(candidate, reason)


def _is_listed(candidate: Candidate, sheet: Sheet) -> bool:
    best = candidate.mentions[0]
    if not is_final(best) or best.context.cue or not is_solid(best) or best.fit.gaps or best.fit.inexact:
        return False
    opens_an_item = best.sentence.section.kind in _DISCHARGE_LISTS and best.first - best.sentence.first <= 1
    return opens_an_item or (sheet.case.policy is Policy.OUTPATIENT and best.first - best.sentence.first <= 4)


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
