"""Codes that follow from a named drug: long-term use, allergy, poisoning, adverse effect and underdosing."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from classifiers.candidates.mentions import Mention
from classifiers.guidelines.cues import Span
from classifiers.guidelines.marks import FINAL, PAST, is_affirmed
from classifiers.guidelines.record import Record
from classifiers.lexicon.drugs import Drug, DrugMention, Use, find_drugs
from classifiers.reading import Context, SectionKind

ACCIDENT, SELF_HARM, ADVERSE_EFFECT, UNDERDOSING = "1256"
MOST_EVIDENCE = 3
DIRECTIONS_REACH = 18
_ONE_AT_A_TIME = frozenset({"Z79.01", "Z79.02", "Z79.52", "Z79.82"})
_LISTS = frozenset({SectionKind.HOME_MEDICATIONS, SectionKind.DISCHARGE_MEDICATIONS})
_BEFORE_THE_STAY = FINAL | PAST | {SectionKind.PRESENT_ILLNESS}


class Medications:
    def __init__(self, record: Record) -> None:
        self.record, self.case, self.cues = record, record.case, record.case.cues
        self._claimed: set[Span] = set()
        """The verbs of stopping that belong to the drug before them."""

    def mentions(self) -> Iterator[Mention]:
        named = find_drugs(self.case.document)
        taken: list[DrugMention] = []
        stopped: dict[str, int] = {}
        for index, found in enumerate(named):
            drug, context = found.drug, self.case.document.context(found.first, found.stop)
            if context.family or self.cues.between("none", found.first - 2, found.first + 1):
                continue
            if context.allergy or self.cues.near("allergy", found, 0, 1):
                if drug.allergy and not context.negated:
                    yield self._mention(drug.allergy, found, f"The patient is allergic to {drug.name}.")
                continue
            if effect := self._effect(found, context):
                yield effect
                if not effect.code.endswith(UNDERDOSING):
                    continue
            if not drug.long_term:
                continue
            # Its directions run up to the next drug of another class: "Coumadin (warfarin) 5 mg" is one entry.
            others = (later.first for later in named[index + 1 : index + 4] if later.drug.kind != drug.kind)
            until = min(found.stop + DIRECTIONS_REACH, self.cues.sentence(found.first).stop, *others)
            if not effect and self._is_stopped(found, until):
                if not self.cues.near("paused", found, 4, 6):
                    stopped[_identity(drug)] = found.first
            elif effect or self._is_long_term(found, until, context):
                taken.append(found)
        yield from self._long_term(taken, stopped)

    def _mention(self, code: str, found: DrugMention, reason: str) -> Mention:
        return self.case.computed(code, found.first, found.stop, reason)

    def _long_term(self, taken: list[DrugMention], stopped: dict[str, int]) -> Iterator[Mention]:
        evidence: Counter[str] = Counter()
        for found in taken:
            drug = found.drug
            at_discharge = self.cues.sentence(found.first).section.kind is SectionKind.DISCHARGE_MEDICATIONS
            is_over = not at_discharge and stopped.get(_identity(drug), -1) > found.first
            if evidence[drug.long_term] < MOST_EVIDENCE or (at_discharge and drug.long_term != "Z79.899"):
                mention = self._mention(drug.long_term, found, f"The patient takes {drug.name} long term.")
                mention.set_aside = "The drug was stopped during the stay." if is_over else ""
                evidence[drug.long_term] += not is_over
                yield mention

    def _is_stopped(self, found: DrugMention, until: int) -> bool:
        """The nearest verb before it decides ("stop A and continue B"), unless one follows ("A was held")."""
        cues, lower = self.cues, self.case.document.lower
        after = cues.between("stopped", found.stop, min(until, found.stop + 8))
        if after and until < cues.sentence(found.first).stop and all(map(str.isalpha, lower[after[0][1] : until])):
            after = after if until - after[0][1] > 1 else []  # Otherwise it governs the next drug.
        if after or cues.between("replaced", found.stop, found.stop + 2):
            self._claimed.update(after)
            return not cues.between("taking", after[0][1] if after else found.stop, until)
        for span in cues.near("stopped", found, 10, 0)[-1:]:
            is_countered = any(cues.between(cue, span[1], found.first) for cue in ("taking", "started"))
            return not (is_countered or span in self._claimed or ";" in lower[span[1] : found.first])
        return False

    def _is_long_term(self, found: DrugMention, until: int, context: Context) -> bool:
        cues, kind = self.cues, self.cues.sentence(found.first).section.kind
        if context.negated or (kind not in _LISTS and (context.hypothetical or context.uncertain)):
            return False
        if cues.near("long_use", found, 2, 0) or cues.between("long_use", found.stop, min(until, found.stop + 8)):
            return True
        if cues.between("short_use", found.stop, until) or cues.near("course_of", found, 3, 0):
            return False
        if kind in _LISTS:
            is_regular = kind is SectionKind.HOME_MEDICATIONS and not cues.between("as_needed", found.stop, until)
            return found.drug.use is Use.STANDING or (is_regular and found.drug.long_term in ("Z79.1", "Z79.891"))
        if found.drug.use is not Use.STANDING and found.drug.name not in ("anticoagulation", "anticoagulant"):
            return False
        if cues.near("hospital_use", found, 2, 4) or context.remote:
            return False
        return bool(cues.near("taking", found, 14, 4) or (kind in _BEFORE_THE_STAY and cues.near("on", found, 3, 0)))

    def _effect(self, found: DrugMention, context: Context) -> Mention | None:
        """A poisoning, an underdosing or an adverse effect (I.C.19.e.5)."""
        cues, drug = self.cues, found.drug
        if context.negated and not context.resolved and not cues.near("underdosing", found, 4, 0):
            return None
        if context.hypothetical or context.remote or cues.sentence(found.first).section.kind in PAST:
            return None
        if self._is_poison(found):
            intent = SELF_HARM if self.self_harm else ACCIDENT
            reason = f"An overdose of {drug.name} is a poisoning, taken as accidental unless self-harm is documented."
            return None if context.historical else self._mention(drug.poisoning + intent, found, reason)
        if not drug.allergy:
            return None
        if cues.near("underdosing", found, 5, 0) or cues.near("lapse", found, 0, 1):
            reason = f"The patient took less {drug.name} than was prescribed."
            mention = self._mention(drug.poisoning + UNDERDOSING, found, reason)
            mention.context = Context()
            return mention
        if self._is_blamed(found) and not self.case.current("overdose"):
            return self._mention(drug.poisoning + ADVERSE_EFFECT, found, f"A condition is attributed to {drug.name}.")
        return None

    def _is_poison(self, found: DrugMention) -> bool:
        """The drug stands just before the word "overdose", or after it with no word of treatment between."""
        cues = self.cues
        return any(
            cues.holds(span) and not cues.between("treated", *sorted((span[0], found.first)))
            for span in cues.near("overdose", found, 9, 4)
        )

    def _is_blamed(self, found: DrugMention) -> bool:
        cues = self.cues
        if cues.near("toxicity", found, 0, 1) or cues.near("reaction_to", found, 5, 0):
            return True
        if cues.near("stopped", found, 3, 0) or cues.near("withdrawal", found, 2, 1):
            return False
        if cues.near("induced", found, 0, 2):
            return any(map(is_affirmed, self.record.between(found.first, found.stop + 4)))
        for first, stop in cues.near("cause", found, 5, 0):
            start = max(first - 8, cues.sentence(first).first)
            if found.first - stop <= 2 and not self.record.between(stop, found.first):
                return any(map(is_affirmed, self.record.between(start, first)))
        return False

    @cached_property
    def self_harm(self) -> bool:
        return bool(self.case.current("self_harm"))


def _identity(drug: Drug) -> str:
    """Stopping warfarin stops "Coumadin" too, but stopping glipizide leaves metformin."""
    return drug.long_term if drug.long_term in _ONE_AT_A_TIME else drug.name
