"""Before ranking: what each mention may be coded as, and the mentions that rules add."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache

from classifiers.candidates.mentions import Mention
from classifiers.guidelines.case import Case
from classifiers.guidelines.completion import completed, default_leaf, in_force, seventh_options
from classifiers.guidelines.history import History
from classifiers.guidelines.marks import Ruling, is_affirmed, is_solid
from classifiers.guidelines.medications import ACCIDENT, SELF_HARM, Medications
from classifiers.guidelines.obstetrics import birth_mentions, chapter_ruling, timed
from classifiers.guidelines.operations import Operations
from classifiers.guidelines.patterns import MEMO, groups_of
from classifiers.guidelines.presence import Presence
from classifiers.guidelines.record import Record
from classifiers.terminology import medicare

ADULT_BMI_YEARS = 20
_HIGH_BMI = (45, 50, 60, 70)
_CUE_REACH = 6


def interpret(mentions: list[Mention], case: Case) -> list[Mention]:
    """The mentions under their reportable codes. One that supports no code stays, with `set_aside` saying why."""
    return Interpreter(mentions, case).run()


class Interpreter:
    def __init__(self, mentions: list[Mention], case: Case) -> None:
        self.case, self.record = case, Record(mentions, case)
        self.presence, self.history = Presence(self.record), History(self.record)
        self.operations, self.medications = Operations(self.record), Medications(self.record)

    def run(self) -> list[Mention]:
        procedures, diagnoses = [], []
        for mention in self.record.mentions:
            if mention.procedure:
                ruling = self.operations.procedure_ruling(mention)
                procedures.append(replace(mention, set_aside=ruling.reason) if ruling else mention)
            elif ruling := self._ruling(mention):
                diagnoses.append(replace(mention, set_aside=ruling.reason))
                if ruling.instead and not mention.fit.covered and (code := self.case.local(ruling.instead)):
                    diagnoses.append(replace(mention, code=code, reason=ruling.reason))
            else:
                diagnoses.append(mention)
        if self.case.is_icd10:
            diagnoses += [*self.medications.mentions(), *birth_mentions(self.case), *self._bmi()]
        return self._finished(diagnoses) + procedures

    def _ruling(self, mention: Mention) -> Ruling | None:
        code = self.case.standard(mention.code)
        if "measured" in groups_of(code) and self.case.is_icd10:
            return Ruling("This code is worked out from the stated number.")
        ruling = self.presence.ruling(mention, code) or self.history.ruling(mention, code)
        if ruling is None and "operation_status" in groups_of(code):
            ruling = self.operations.status_ruling(mention)
        if ruling is None and self.case.is_icd10:
            ruling = chapter_ruling(mention, code, self.case)
        return ruling

    def _bmi(self) -> Iterator[Mention]:
        """A child's code needs a percentile, and pregnancy takes none (I.C.21.c.3)."""
        fact, age = self.case.facts.bmi, self.case.age
        if fact and (age is None or age >= ADULT_BMI_YEARS) and not self.case.pregnant:
            whole = int(fact.value)
            ending = 1 if whole < 20 else whole if whole < 40 else 41 + bisect_right(_HIGH_BMI, whole)
            yield self.case.computed(f"Z68.{ending}", fact.first, fact.stop, f"The body mass index is {fact.value:g}.")

    def _finished(self, mentions: list[Mention]) -> list[Mention]:
        by_code: dict[str, list[Mention]] = {}
        for mention in mentions:
            by_code.setdefault(mention.code, []).append(mention)
        case, finished = self.case, []
        for code, same in by_code.items():
            whole, reason = self._whole_code(code, same)
            conflict = _conflict(case.standard(whole), case.typical_age, case.sex, case.day)
            if whole == code and not conflict:
                finished += same
                continue
            finished += [
                replace(one, code=whole, reason=one.reason or reason, set_aside=one.set_aside or conflict)
                for one in same
            ]
        return finished

    def _whole_code(self, code: str, mentions: list[Mention]) -> tuple[str, str]:
        """One condition has one seventh character, so a cue beside any of its mentions settles it for all."""
        case, tree = self.case, self.case.code_set.diagnoses
        if not case.is_icd10:
            return completed(case.code_set, code, case.day), ""
        leaf, reason = timed(default_leaf(tree, code), case), ""
        if "poisoning" in groups_of(leaf) and leaf.endswith(ACCIDENT) and self.medications.self_harm:
            leaf, reason = leaf[:-1] + SELF_HARM, "Self-harm is documented."
        for cue, whole, why in seventh_options(tree, leaf):
            if cue and any(self._is_cued(cue, mention) for mention in mentions):
                return in_force(case.code_set, whole, case.day), why
        return completed(case.code_set, leaf, case.day), reason

    def _is_cued(self, cue: str, mention: Mention) -> bool:
        cues = self.case.cues
        return (
            bool(cues[cue])
            and is_solid(mention)
            and is_affirmed(mention)
            and cues.affirmed(cue, mention, _CUE_REACH, _CUE_REACH)
        )


@lru_cache(MEMO)
def _conflict(code: str, age: int | None, sex: str | None, day: date) -> str:
    if medicare.age_conflict(code, age, day):
        return "The code doesn't fit the patient's age."
    return "The code doesn't fit the patient's sex." if medicare.sex_conflict(code, sex, day) else ""
