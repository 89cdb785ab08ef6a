"""Before ranking: what each mention may be coded as, and the mentions that rules add."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from classifiers.candidates.mentions import Mention
from classifiers.guidelines.case import Case
from classifiers.guidelines.completion import completed, default_leaf, in_force, seventh_options
from classifiers.guidelines.drug_effects import ACCIDENT, SELF_HARM
from classifiers.guidelines.history import History
from classifiers.guidelines.marks import Ruling, is_affirmed, recoded
from classifiers.guidelines.medications import Medications
from classifiers.guidelines.obstetrics import birth_mentions, chapter_ruling, timed
from classifiers.guidelines.operations import Operations
from classifiers.guidelines.patterns import MEMO, first_row, groups_of
from classifiers.guidelines.presence import Presence
from classifiers.guidelines.record import Record
from classifiers.reading import SectionKind
from classifiers.terminology import CodeSet, medicare

ADULT_BMI_YEARS = 20
UNDERWEIGHT = 18.5
_HIGH_BMI = (45, 50, 60, 70)
_CUE_REACH = 6
_ADMISSION = SectionKind.ADMISSION
_ALWAYS_EXAMINED = frozenset(
    {"measured", "serology", "curable", "habit", "cancer", "operation_status", "obstetric", "perinatal"}
)
"""The groups whose mentions have rules even when the text plainly affirms them."""


def interpret(mentions: list[Mention], case: Case) -> list[Mention]:
    """The mentions under their reportable codes. One that supports no code stays, with `set_aside` saying why."""
    return Interpreter(mentions, case).run()


class Interpreter:
    def __init__(self, mentions: list[Mention], case: Case) -> None:
        self.case, self.record = case, Record(mentions, case)
        self.presence, self.history = Presence(self.record), History(self.record)
        self.operations, self.medications = Operations(self.record), Medications(self.record)

    def run(self) -> list[Mention]:
        case, procedures = self.case, []
        by_code: dict[str, list[Mention]] = {}
        is_ordinary = case.is_icd10 and not (case.obstetric or case.newborn or case.aftercare or case.cues["unrelated"])
        overturned, tests = self.presence.ruled_out, self.presence.test_names
        for mention in self.record.mentions:
            code = mention.code
            if mention.procedure:
                procedures.append(self._procedure(mention))
                continue
            is_plain = is_ordinary and not mention.context.cue and code[:3] not in overturned
            is_plain = is_plain and mention.stop not in tests and mention.sentence.section.kind is not _ADMISSION
            if not (is_plain and _ALWAYS_EXAMINED.isdisjoint(groups_of(code))) and (ruling := self._ruling(mention)):
                if ruling.instead and not mention.fit.covered and (instead := case.local(ruling.instead)):
                    by_code.setdefault(instead, []).append(recoded(mention, instead, ruling.reason))
                mention = recoded(mention, code, "", ruling.reason) if ruling.barred else mention
            by_code.setdefault(code, []).append(mention)
        if case.is_icd10:
            for mention in (*self.medications.mentions(), *birth_mentions(case), *self._bmi()):
                by_code.setdefault(mention.code, []).append(mention)
        elif case.code_set.national:
            for mention in birth_mentions(case):
                if code := case.local(mention.code):
                    by_code.setdefault(code, []).append(recoded(mention, code, mention.reason))
        return self._finished(by_code) + procedures

    def _procedure(self, mention: Mention) -> Mention:
        ruling = self.operations.procedure_ruling(mention)
        if ruling is None:
            return mention
        reason, set_aside = ("", ruling.reason) if ruling.barred else (ruling.reason, "")
        return recoded(mention, mention.code, reason, set_aside)

    def _ruling(self, mention: Mention) -> Ruling | None:
        code = self.case.standard(mention.code)
        groups = groups_of(code)
        if "measured" in groups and self.case.is_icd10:
            return Ruling("This code is worked out from the stated number.")
        ruling = self.presence.ruling(mention, code) or self.history.ruling(mention, code)
        if ruling is None and "operation_status" in groups:
            ruling = self.operations.status_ruling(mention)
        if ruling is None and self.case.aftercare and (row := first_row("aftercare", code)):
            ruling = Ruling("In a stay for recovery, the acute illness is over and its effects are coded.", row[1])
        if ruling is None and (self.case.is_icd10 or self.case.code_set.national):
            ruling = chapter_ruling(mention, code, self.case)
        return ruling

    def _bmi(self) -> Iterator[Mention]:
        """A child's code needs a percentile, and pregnancy takes none (I.C.21.c.3)."""
        fact, age = self.case.facts.bmi, self.case.age
        if fact and (age is None or age >= ADULT_BMI_YEARS) and not self.case.pregnant:
            whole = int(fact.value)
            ending = 1 if whole < 20 else whole if whole < 40 else 41 + bisect_right(_HIGH_BMI, whole)
            if fact.value < UNDERWEIGHT and self.case.code_set.assignable("Z68.18", self.case.day):
                ending = 18
            yield self.case.computed(f"Z68.{ending}", fact.first, fact.stop, f"The body mass index is {fact.value:g}.")

    def _finished(self, by_code: dict[str, list[Mention]]) -> list[Mention]:
        case, finished = self.case, []
        patient = case.code_set, case.day, case.typical_age, case.sex
        for code, mentions in by_code.items():
            detailed, reason = self._detailed(code, mentions) if _has_forms(case.code_set, code) else (code, "")
            whole, conflict = _for_patient(detailed, *patient)
            if whole == code and not conflict:
                finished += mentions
            else:
                finished += [recoded(each, whole, reason, conflict) for each in mentions]
        return finished

    def _detailed(self, code: str, mentions: list[Mention]) -> tuple[str, str]:
        """One condition has one seventh character, so a cue beside any of its mentions settles it for all."""
        case, tree = self.case, self.case.code_set.diagnoses
        leaf, reason = timed(default_leaf(tree, code), case), ""
        if "poisoning" in groups_of(leaf) and leaf.endswith(ACCIDENT) and self.medications.effects.self_harm:
            leaf, reason = leaf[:-1] + SELF_HARM, "Self-harm is documented."
        for cue, whole, why in seventh_options(tree, leaf):
            is_healing = cue == "aftercare" and case.aftercare
            if is_healing or (case.cues[cue] and any(self._is_cued(cue, mention) for mention in mentions)):
                return in_force(case.code_set, whole, case.day), why
        return leaf, reason

    def _is_cued(self, cue: str, mention: Mention) -> bool:
        is_stated = mention.fit.coverage >= 1 and not mention.fit.contested and is_affirmed(mention)
        return is_stated and self.case.cues.affirmed(cue, mention, _CUE_REACH, _CUE_REACH)


@lru_cache(MEMO)
def _has_forms(code_set: CodeSet, code: str) -> bool:
    """Whether the code's ending depends on the rest of the document."""
    tree = code_set.diagnoses
    return code_set.name == "icd10cm" and (
        code.startswith("O") or bool(seventh_options(tree, default_leaf(tree, code)))
    )


@lru_cache(MEMO * 4)
def _for_patient(code: str, code_set: CodeSet, day: date, age: int | None, sex: str | None) -> tuple[str, str]:
    """The whole code, and why this patient can't have it, if so."""
    whole = completed(code_set, code, day)
    standard = next(iter(code_set.to_icd10cm(whole)), "")
    if "age_or_sex_bound" not in groups_of(standard):
        return whole, ""
    if medicare.age_conflict(standard, age, day):
        return whole, "The code doesn't fit the patient's age."
    return whole, "The code doesn't fit the patient's sex." if medicare.sex_conflict(standard, sex, day) else ""
