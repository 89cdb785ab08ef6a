"""Makes mentions specific, from their own qualifiers and those of the same code's other mentions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from classifiers.candidates.choices import DiagnosisChoices, sided_procedures
from classifiers.candidates.elsewhere import Elsewhere
from classifiers.candidates.mentions import Mention
from classifiers.candidates.places import Place
from classifiers.candidates.qualifiers import Qualifiers, Surroundings
from classifiers.candidates.store import outline
from classifiers.candidates.units import SIDES
from classifiers.terminology import CodeSet

SIDE_UNSTATED = 0.8
"""The coverage of a one-sided procedure code when the document names no side."""


class Specifier:
    def __init__(self, code_set: CodeSet) -> None:
        self.choices, self.procedures = DiagnosisChoices(outline(code_set)), code_set.procedures

    def specified(
        self, found: list[tuple[Mention, Place]], qualifiers: Qualifiers, elsewhere: Elsewhere, nested: bool
    ) -> list[Mention]:
        """With `nested`, an unspecified mention stays beside its specific twin, as covered."""
        mentions: list[Mention] = []
        open_ones: list[tuple[Mention, Surroundings]] = []
        pooled: dict[str, frozenset[str]] = defaultdict(frozenset)
        last, around = None, Surroundings(frozenset(), [])
        for mention, place in found:
            code, context = mention.code, mention.context
            if not (sided_procedures(self.procedures, code) if mention.procedure else self.choices.options(code)[1]):
                mentions.append(mention)
                continue
            if place is not last:
                last, around = place, qualifiers.around(place)
            open_ones.append((mention, around))
            if mention.fit.coverage == 1 and not (context.negated or context.family or context.hypothetical):
                pooled[code] |= around.stems
        sides: dict[str, frozenset[str]] = defaultdict(frozenset)
        for code, stems in pooled.items():
            sides[code[:3]] |= stems & SIDES
        only_side = _only(frozenset().union(*sides.values()))
        for mention, around in open_ones:
            near, others = around.stems, pooled[mention.code]
            side = near & SIDES or _only(others & SIDES) or _only(sides[mention.code[:3]])
            said = near | others - SIDES | side
            if not (nested or mention.procedure or mention.context.historical):
                said = self._filled_in(mention.code, said, elsewhere)
            if mention.procedure:
                mentions += self._sided(mention, side or only_side)
            elif mention.code in (codes := self.choices.specify(mention.code, said)):
                mentions.append(mention)
            else:
                for code in codes:
                    needed = self.choices.stems(code) - self.choices.stems(mention.code)
                    mentions.append(_twin(mention, code, *qualifiers.tokens_with(needed, around, mention)))
                mention.fit = mention.fit._replace(covered=True)
                mentions += [mention] * nested
        return mentions

    def _filled_in(self, code: str, said: frozenset[str], elsewhere: Elsewhere) -> frozenset[str]:
        """With the site and the side that the document gives in other words, where the mentions give none."""
        specify = self.choices.specify
        for phrase in elsewhere.sites(code):
            side = phrase & SIDES
            sided = specify(code, said | side)
            has_no_site = sided == specify(code, side)
            if has_no_site and specify(code, said | phrase) != sided:
                said |= phrase - SIDES if said & SIDES else phrase
                break
        if SIDES.isdisjoint(said) and "left" in self.choices.options(code)[0]:
            said |= _only(elsewhere.sides(said | self.choices.stems(code)))
        return said

    def _sided(self, mention: Mention, sides: Iterable[str]) -> Iterator[Mention]:
        """ICD-10-PCS has no unspecified side, so a bare name stands on one of them until the text says which."""
        twins, side = sided_procedures(self.procedures, mention.code), min(sides, default="")
        if not side:
            mention.fit = mention.fit._replace(coverage=min(mention.fit.coverage, SIDE_UNSTATED))
            mention.reason = "The side is not documented; check it."
        codes = [twins[side]] if side in twins else twins.values() if side == "bilateral" else [mention.code]
        for code in codes:
            yield mention if code == mention.code else _twin(mention, code, mention.first, mention.stop)


def _only(sides: frozenset[str]) -> frozenset[str]:
    return sides if len(sides) == 1 else frozenset()


def _twin(mention: Mention, code: str, first: int, stop: int) -> Mention:
    fit = mention.fit._replace(refined=True)
    return Mention(code, first, stop, mention.sentence, mention.context, mention.source, mention.procedure, fit)
