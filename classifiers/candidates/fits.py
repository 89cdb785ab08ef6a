"""How well the words of a place fit each code that its terms name."""

from classifiers.candidates.mentions import Fit, Source
from classifiers.candidates.places import KnownTerm, Place

LEXICON_BIT = 1 << Source.LEXICON


def fits_of(place: Place, share: float, intrusions: int, words: str) -> dict[str, Fit]:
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
            intrusions,
            sources,
            terms,
            words,
        )
        for code, ((covered, inexact, coverage, weight), sources, terms) in named.items()
    }


def _gives_way(term: KnownTerm, place: Place) -> bool:
    """Shorthand offers several stems at once; a term that uses more of them is the better reading."""
    return place.whole and any(term.stems < other.stems and not match.inexact for match, other in place.matches)
