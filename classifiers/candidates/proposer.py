"""From a read document to mentions of codes. Context is recorded here, but decides nothing."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache, lru_cache

from classifiers.candidates.glosses import Glossary
from classifiers.candidates.index import TermIndex
from classifiers.candidates.matching import find_matches
from classifiers.candidates.mentions import Fit, Mention, Source
from classifiers.candidates.places import KnownTerm, Place, PlaceFinder
from classifiers.candidates.specificity import SIDES, Specifier
from classifiers.candidates.store import term_index
from classifiers.candidates.terms import Phrase, Term
from classifiers.candidates.units import UnitReader, Units
from classifiers.reading import Document
from classifiers.terminology import CodeSet

QUALIFIER_REACH = 6
LEXICON_BIT = 1 << Source.LEXICON
BEST_SOURCE = [Source((bits & -bits).bit_length() - 1) if bits else Source.RULE for bits in range(1 << len(Source))]


class Proposer:
    def __init__(self, index: TermIndex, specifier: Specifier, known: frozenset[str]) -> None:
        self.index, self.specifier, self.known = index, specifier, known
        self.finder = PlaceFinder(index)
        self.reader = cache(lambda language: UnitReader(Glossary(index, language, known)))

    def taught(self, phrases: list[Phrase]) -> "Proposer":
        """A proposer that also knows these phrases, both word for word and by their meaning."""
        terms = []
        for phrase in phrases:
            glosses = self.reader(phrase.language).phrase(phrase.text.split())
            literal = tuple(gloss.literal for gloss in glosses)
            meant = tuple(stem for gloss in glosses for stem in gloss.meaning or (gloss.literal,))
            terms += (Term(stems, phrase.code, phrase.procedure, Source.LEARNED) for stems in (literal, meant))
        return Proposer(TermIndex.build(terms, self.index), self.specifier, self.known) if terms else self

    def units(self, document: Document) -> Units:
        return self.reader(document.language).read(document)

    def propose(self, document: Document, units: Units) -> list[Mention]:
        places = self.finder.places(find_matches(self.index, units), units)
        owners = _owners(places, len(units.glosses))
        clause_sizes = Counter(units.pauses)
        mentions: list[Mention] = []
        qualifiers: list[frozenset[str]] = []
        for place in places:
            first, stop = units.firsts[place.first], units.stops[place.last]
            sentence, context = document.sentences[units.sentences[place.first]], document.context(first, stop)
            near = frozenset() if place.procedure else _qualifiers(place, units, owners)
            share = min(1.0, place.units.bit_count() / clause_sizes[units.pauses[place.first]])
            for code, fit in _fits(place, share).items():
                mentions.append(
                    Mention(code, first, stop, sentence, context, BEST_SOURCE[fit.sources], place.procedure, fit)
                )
                qualifiers.append(near)
        return mentions + self._specified(mentions, qualifiers)

    def _specified(self, mentions: list[Mention], qualifiers: list[frozenset[str]]) -> list[Mention]:
        """More specific twins of the mentions, from their own qualifiers and those of the code's other mentions."""
        pooled: dict[str, frozenset[str]] = defaultdict(frozenset)
        for mention, near in zip(mentions, qualifiers, strict=True):
            context = mention.context
            if mention.fit.coverage == 1 and not (context.negated or context.family or context.hypothetical):
                pooled[mention.code] |= near
        twins = []
        for mention, near in zip(mentions, qualifiers, strict=True):
            if mention.procedure:
                continue
            elsewhere = pooled[mention.code]
            said = near | (elsewhere - SIDES if near & SIDES or len(elsewhere & SIDES) > 1 else elsewhere)
            if (code := self.specifier.specify(mention.code, said)) != mention.code:
                twins.append(replace(mention, code=code, fit=mention.fit._replace(refined=True)))
                mention.fit = mention.fit._replace(covered=True)
        return twins


@lru_cache(maxsize=4)
def proposer_for(code_set: CodeSet) -> Proposer:
    index = term_index(code_set)
    return Proposer(index, Specifier(code_set.diagnoses), frozenset(index.numbers))


def _fits(place: Place, share: float) -> dict[str, Fit]:
    """Each code that the place's terms name, with its best term's fit and all its sources."""
    named: dict[str, list] = {}
    directness = min(match.inexact for match, _ in place.matches)
    listed = set()
    for match, term in place.matches:
        covered = place.covered or (len(place.matches) > 1 and _gives_way(term, place))
        for code, _, sources in term.targets:
            rank = (covered, match.inexact, -match.coverage, -term.weight)
            if sources & LEXICON_BIT and not covered and match.inexact == directness:
                listed.add(code)
            if (seen := named.get(code)) is None:
                named[code] = [rank, sources, (term.name,)]
            else:
                seen[:] = min(seen[0], rank), seen[1] | sources, (*seen[2], term.name)
    size, rivals = place.units.bit_count(), len(named) - 1
    return {
        code: Fit(
            -coverage,
            coverage * weight,
            size,
            place.gaps,
            place.pauses,
            inexact,
            covered,
            place.overlapped,
            place.contested,
            rivals,
            bool(listed) and code not in listed,
            False,
            share,
            sources,
            terms,
        )
        for code, ((covered, inexact, coverage, weight), sources, terms) in named.items()
    }


def _gives_way(term: KnownTerm, place: Place) -> bool:
    """Shorthand offers several stems at once; a term that uses more of them is the better reading."""
    return place.whole and any(term.stems < other.stems and not match.inexact for match, other in place.matches)


def _owners(places: list[Place], count: int) -> list[Place | None]:
    """The diagnosis that each unit is a word of."""
    owners: list[Place | None] = [None] * count
    for place in places:
        if place.firm and not (place.covered or place.procedure):
            for offset in range(place.last - place.first + 1):
                if place.units >> offset & 1:
                    owners[place.first + offset] = place
    return owners


def _qualifiers(place: Place, units: Units, owners: list[Place | None]) -> frozenset[str]:
    """The stems in and around a place, as far as the next finding. The nearest side is the only one."""
    reached = list(range(place.first, place.last + 1))
    for edge, step in ((place.first, -1), (place.last, 1)):
        found: list[int] = []
        for unit in range(edge + step, edge + step * (QUALIFIER_REACH + 1), step):
            if not 0 <= unit < len(owners) or units.sentences[unit] != units.sentences[edge]:
                break
            pause = abs(units.pauses[unit] - units.pauses[edge])
            if pause > (2 if step > 0 else 0):
                break
            owner = owners[unit]
            if owner and (owner.first > place.last or owner.last < place.first):
                # The words of its clause describe the other finding.
                found = [near for near in found if not pause or units.pauses[near] != units.pauses[unit]]
                break
            found.append(unit)
        reached += found
    stems: frozenset[str] = frozenset()
    for unit in reached:
        offered = units.glosses[unit].stems
        stems |= offered - SIDES if not stems.isdisjoint(SIDES) else offered
    return stems
