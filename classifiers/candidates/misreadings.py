"""Matches that have all their words and still do not say what the text says."""

from classifiers.candidates.units import SIDES, Units

DENIALS = frozenset({"without", "no", "not"})


def misreads(stems: frozenset[str], first: int, last: int, used: int, units: Units) -> bool:
    """For a term matched from unit `first` to `last`, with one bit in `used` for each unit that it takes."""
    pieces, skipped = 0, set()
    for offset, gloss in enumerate(units.glosses[first : last + 1]):
        meaning = gloss.meaning
        if not used >> offset & 1:
            skipped.update(meaning)
        elif len(meaning) > 1:
            pieces += 0 < len(stems.intersection(meaning)) < len(set(meaning) - SIDES)
    # "AKI, UTI" is no kidney infection, though "acute CHF" is acute heart failure.
    if pieces and (pieces > 1 or skipped or units.pauses[first] != units.pauses[last]):
        return True
    # "COPD without exacerbation"; and "right knee and left hip" has no right hip.
    return not skipped.isdisjoint(DENIALS) or not (skipped.isdisjoint(SIDES) or stems.isdisjoint(SIDES))
