"""Pregnancy, childbirth and the newborn (I.C.15, I.C.16)."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache

from classifiers.candidates.mentions import Mention
from classifiers.guidelines.case import Case
from classifiers.guidelines.marks import Ruling, is_final, is_solid
from classifiers.guidelines.patterns import MEMO, first_row, groups_of
from classifiers.reading import Context
from classifiers.terminology import CodeTree

TRIMESTERS = ("first", "second", "third")
TRIMESTER_STARTS = (14, 28)
TERM_WEEKS = 37
_TIMING = re.compile(
    r"(?:in|complicating|during) (?:the )?(pregnancy|childbirth|puerperium)"
    r"|(?:in )?(first|second|third|unspecified) trimester"
)
_LOW_WEIGHTS = {500: "01", 750: "02", 1000: "03", 1250: "14", 1500: "15", 1750: "16", 2000: "17", 2500: "18"}


def chapter_ruling(mention: Mention, code: str, case: Case) -> Ruling | None:
    """Keeps the mother's codes, the baby's and everyone else's apart."""
    groups = groups_of(code)
    beyond_doubt = is_solid(mention) and is_final(mention) and not mention.context.historical
    if "obstetric" in groups and not case.obstetric and (case.newborn or not beyond_doubt):
        return Ruling("No current pregnancy is documented.", "Z98.891" if code.startswith("O34.21") else "")
    if "perinatal" in groups and not case.newborn:
        is_infant = case.age is not None and case.age < 1 and not code.startswith("Z38")
        if case.obstetric or not (is_infant or beyond_doubt):
            return Ruling("It is a newborn's code, and the patient is not a newborn.")
    if code.startswith("Z38") and case.newborn and not case.born_here:
        return Ruling("The birth is coded only on the stay in which it took place (I.C.16.a.2).")
    if case.newborn and (row := first_row("newborn", code)):
        return Ruling("In a newborn it has its own code (I.C.16).", row[1])
    if case.pregnant and (row := first_row("pregnancy", code)) and row[2] == "instead":
        return Ruling("In pregnancy it has its own code (I.C.15).", row[1])
    if case.delivery and code.startswith("O60.0"):
        return Ruling("The preterm labor ended in delivery.", "O60.10")
    return None


def _weeks(case: Case) -> int | None:
    return int(case.facts.gestation_weeks.value) if case.facts.gestation_weeks else None


def _trimester(case: Case) -> str:
    if (weeks := _weeks(case)) is not None:
        return TRIMESTERS[bisect_right(TRIMESTER_STARTS, weeks)]
    stated = (name for name in TRIMESTERS if case.cues[f"{name}_trimester"])
    return next(stated, "third" if case.delivery else "unspecified")


def timed(code: str, case: Case) -> str:
    """An obstetric code's form for this stay: in childbirth, in the puerperium or in her trimester (I.C.15.a.3)."""
    if not (code.startswith("O") and case.obstetric):
        return code
    forms = _forms(case.code_set.diagnoses, code)
    if case.postpartum:
        return forms.get("puerperium", code)
    if forms.get("puerperium") == code and case.delivery:
        return code
    return (case.delivery and forms.get("childbirth")) or forms.get(_trimester(case)) or forms.get("pregnancy", code)


def _timing(title: str) -> tuple[frozenset[str], str]:
    """A title's other words, and the time that it names."""
    times = [stage or trimester for stage, trimester in _TIMING.findall(title.lower())]
    trimesters = {time for time in times if time in (*TRIMESTERS, "unspecified")}
    time = " ".join(sorted(trimesters)) or "".join(times[-1:])
    return frozenset(re.findall(r"\w+", _TIMING.sub("", title.lower()))), time


@lru_cache(MEMO)
def _forms(tree: CodeTree, code: str) -> dict[str, str]:
    """The codes that differ from this one only in their time."""
    found = tree.get(code)
    return _category_forms(tree, code[:3]).get(_timing(found.title)[0], {}) if found else {}


@lru_cache(MEMO)
def _category_forms(tree: CodeTree, category: str) -> dict[frozenset[str], dict[str, str]]:
    forms: dict[frozenset[str], dict[str, str]] = {}
    codes = [found for found in tree.starting_with(category, 5000) if not found.extended]
    parents = {found.parent for found in codes}
    for found in codes:
        words, time = _timing(found.title)
        if time and found.code not in parents:
            forms.setdefault(words, {})[time] = found.code
    return forms


def birth_mentions(case: Case) -> Iterator[Mention]:
    """The codes that follow from the weeks of gestation, the delivery and the birth weight."""
    if case.newborn:
        yield from _newborn_mentions(case)
    elif case.pregnant:
        yield from _mother_mentions(case)


def _mother_mentions(case: Case) -> Iterator[Mention]:
    if fact := case.facts.gestation_weeks:
        weeks = int(fact.value)
        ending = "01" if weeks < 8 else "49" if weeks > 42 else f"{weeks:02}"
        yield case.computed(f"Z3A.{ending}", fact.first, fact.stop, f"She is at {weeks} completed weeks of gestation.")
    if case.delivery:
        code = "Z37.51" if case.current("triplets") else "Z37.2" if case.current("twins") else "Z37.0"
        if case.current("stillbirth"):
            code = "Z37.1" if code == "Z37.0" else "Z37.9"
        yield case.computed(code, *case.delivery, "The outcome is reported on every delivery (I.C.15.b.5).")


def _newborn_mentions(case: Case) -> Iterator[Mention]:
    cues = case.cues
    if case.born_here and case.birth_words:
        cesarean = any(not case.document.context(*span).negated for span in cues["cesarean"])
        stem, first_digit = ("Z38.6", 1) if cues["triplets"] else ("Z38.3" if cues["twins"] else "Z38.0", 0)
        yield _of_the_baby(
            case, f"{stem}{first_digit + cesarean}", *case.birth_words, "The baby was born during this stay."
        )
    for span in cues["sepsis_workup"][:1]:
        yield _of_the_baby(case, "Z05.1", *span, "The baby was observed for a suspected infection (I.C.16.b).")
    fact, weight = case.facts.gestation_weeks, case.facts.birth_weight_grams
    if fact and (weeks := int(fact.value)) < TERM_WEEKS:
        ending = f"2{max(weeks, 22) - 21}" if weeks < 28 else f"3{weeks - 27}"
        yield _of_the_baby(case, f"P07.{ending}", fact.first, fact.stop, f"The baby was born at {weeks} weeks.")
    if weight and (endings := [ending for limit, ending in _LOW_WEIGHTS.items() if weight.value < limit]):
        reason = f"The birth weight was {weight.value:.0f} g."
        yield _of_the_baby(case, f"P07.{endings[0]}", weight.first, weight.stop, reason)


def _of_the_baby(case: Case, code: str, first: int, stop: int, reason: str) -> Mention:
    """These words often stand in a sentence about the mother."""
    mention = case.computed(code, first, stop, reason)
    mention.context = Context()
    return mention
