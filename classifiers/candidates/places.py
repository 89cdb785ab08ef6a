"""Groups matches by the words that they use, and works out which of them give way to others."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from classifiers.candidates.index import Target, TermIndex
from classifiers.candidates.matching import Match
from classifiers.candidates.mentions import CURATED, Source
from classifiers.candidates.misreadings import misreads
from classifiers.candidates.units import LINK, Units

MOST_PARTIAL = 3
FIRM_GAPS = 1
DERIVED = 1 << Source.INDEX | 1 << Source.GEM | 1 << Source.MORPHEMES | 1 << Source.VARIANT


class KnownTerm(NamedTuple):
    name: str
    stems: frozenset[str]
    weight: float
    targets: list[Target]
    curated: bool
    official: bool
    """It stands as written in the lexicon or the tabular, and was not pieced together."""


@dataclass(slots=True)
class Place:
    """A set of units, and the terms of one kind (diagnosis or procedure) that use exactly these."""

    first: int
    last: int
    units: int
    procedure: bool
    matches: list[tuple[Match, KnownTerm]]
    whole: bool
    gaps: int
    pauses: int
    firm: bool
    """Whole and closely written, so that it speaks for its words."""
    curated: bool
    """One of its terms is from the lexicon or from coders."""
    exact: bool
    covered: bool = False
    overlapped: bool = False
    contested: bool = False

    @property
    def looseness(self) -> float:
        return self.gaps + self.pauses + 0.5 * (not self.exact)

    @property
    def categories(self) -> set[str]:
        return {target.code[:3] for _, term in self.matches for target in term.targets}

    @property
    def used(self) -> list[int]:
        return [unit for unit in range(self.first, self.last + 1) if self.units >> (unit - self.first) & 1]


class PlaceFinder:
    def __init__(self, index: TermIndex) -> None:
        self.index = index
        self._term = lru_cache(50_000)(self._describe)

    def _describe(self, number: int) -> list[tuple[bool, KnownTerm]]:
        stems, targets = self.index.words(number), self.index.targets(number)
        name, weight = " ".join(sorted(stems)), float(self.index.term_weights[number])
        curated = any(target.sources & CURATED for target in targets)
        official = any(target.sources & ~DERIVED for target in targets)
        return [
            (kind, KnownTerm(name, stems, weight, [t for t in targets if t.procedure == kind], curated, official))
            for kind in sorted({target.procedure for target in targets})
        ]

    def places(self, matches: list[Match], units: Units) -> list[Place]:
        grouped = defaultdict(list)
        for match in matches:
            for procedure, term in self._term(match.term):
                if match.units == 1 or not misreads(term.stems, match.first, match.last, match.units, units):
                    grouped[match.first, match.last, _with_implied(match, units), procedure].append((match, term))
        places = [_place(*key, grouped[key], units) for key in sorted(grouped)]
        _compare_neighbours(places, units)
        return [place for place in places if place.whole or not place.covered]


def _with_implied(match: Match, units: Units) -> int:
    """Its units, and the skipped ones that they imply: "hip" adds nothing to "intertrochanteric hip fracture"."""
    bits = match.units
    if bits & (bits + 1):
        glosses = units.glosses[match.first : match.last + 1]
        implied = frozenset().union(*[gloss.stems for offset, gloss in enumerate(glosses) if bits >> offset & 1])
        bits |= sum(1 << at for at, gloss in enumerate(glosses) if gloss.meaning and implied.issuperset(gloss.meaning))
    return bits


def _place(
    first: int, last: int, bits: int, procedure: bool, matches: list[tuple[Match, KnownTerm]], units: Units
) -> Place:
    whole = [pair for pair in matches if pair[0].coverage == 1]
    kept = whole or sorted(matches, key=lambda pair: -pair[0].coverage)[:MOST_PARTIAL]
    gaps = last - first + 1 - bits.bit_count()
    pauses = units.pauses[last] - units.pauses[first]
    firm = bool(whole) and gaps + pauses <= FIRM_GAPS + LINK * (not gaps)
    curated, exact = (
        any(term.curated for _, term in kept),
        any(term.official and not match.inexact for match, term in kept),
    )
    return Place(first, last, bits, procedure, kept, bool(whole), gaps, pauses, firm, curated, exact)


def _compare_neighbours(places: list[Place], units: Units) -> None:
    nested = []
    for position, one in enumerate(places):
        for later in range(position + 1, len(places)):
            other = places[later]
            if other.first > one.last:
                break
            shifted = other.units << (other.first - one.first)
            shared = one.units & shifted
            if not shared or one.procedure != other.procedure:
                continue
            if shared == shifted:
                nested.append((one, other))
            elif shared == one.units:
                nested.append((other, one))
            elif not _stacked(one, other):
                one.contested |= other.firm and other.looseness < one.looseness
                other.contested |= one.firm and one.looseness < other.looseness
    for longer, shorter in nested:
        # "With" binds a finding closely ("sepsis with shock"), but not a mere word ("cancer with liver metastases").
        with_finding = shorter.curated and shorter.last == longer.last and not units.joins[shorter.first]
        if with_finding and longer.curated and longer.exact and not longer.gaps and longer.pauses == LINK:
            longer.contested &= units.pauses[shorter.first] == units.pauses[longer.first]
    for longer, shorter in nested:
        plain = longer.curated or not shorter.curated or (longer.exact and not longer.pauses)
        closer = longer.whole and longer.curated and not shorter.firm and longer.categories & shorter.categories
        if plain and ((longer.firm and not longer.contested) or closer):
            shorter.covered = True
        else:
            shorter.overlapped = True
            longer.contested |= not plain


def _stacked(one: Place, other: Place) -> bool:
    """Two adjectives before one noun both hold: an "innocent heart murmur" is an innocent murmur."""
    return one.last == other.last and one.curated and one.exact and one.gaps == 1 and not one.pauses
