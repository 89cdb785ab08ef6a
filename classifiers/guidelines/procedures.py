"""Procedures after ranking: this stay's operations are reported, each by one approach."""

from classifiers.candidates.mentions import Candidate, Mention, Source
from classifiers.guidelines.case import Case
from classifiers.guidelines.marks import is_solid
from classifiers.guidelines.operations import DONE_NOW
from classifiers.guidelines.sheet import is_learned_out

SIGNIFICANT_SECTIONS = ("0", "1")
"""Medical and surgical, and obstetrics. Whether to report imaging, infusions and the like is each hospital's choice."""
APPROACH = 4


def settle_procedures(candidates: list[Candidate], case: Case) -> None:
    operations: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        if candidate.procedure and (candidate.recommended or _is_required(candidate, case)):
            candidate.recommended, code = True, candidate.code
            operations.setdefault(code[:APPROACH] + code[APPROACH + 1 :], []).append(candidate)
    for rivals in operations.values():
        kept = max(rivals, key=lambda each: (_longest_wording(each), each.score))
        for other in rivals:
            if other is not kept and _longest_wording(other) < _longest_wording(kept):
                other.recommended = False
                other.set_aside = f"The same operation is documented with its approach. See {kept.code}."


def _is_required(candidate: Candidate, case: Case) -> bool:
    if is_learned_out(candidate, case) or not candidate.code.startswith(SIGNIFICANT_SECTIONS):
        return False
    return any(map(_is_plainly_done, candidate.mentions)) and case.code_set.assignable(candidate.code, case.day, True)


def _is_plainly_done(mention: Mention) -> bool:
    return (
        mention.reason == DONE_NOW and mention.source is Source.LEXICON and is_solid(mention) and not mention.fit.pauses
    )


def _longest_wording(candidate: Candidate) -> int:
    return max(
        (mention.fit.size for mention in candidate.mentions if is_solid(mention) and not mention.set_aside), default=0
    )
