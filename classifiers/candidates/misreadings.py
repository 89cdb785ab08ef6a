"""Matches that have all their words and still do not say what the text says."""

from classifiers.candidates.units import AND, SIDES, Units

DENIALS = frozenset({"without", "no", "not"})


def misreads(stems: frozenset[str], first: int, last: int, used: int, units: Units) -> bool:
    """For a term matched from unit `first` to `last`, with one bit in `used` for each unit that it takes."""
    pieces = 0
    skipped: set[str] = set()
    for offset, gloss in enumerate(units.glosses[first : last + 1]):
        meaning = gloss.meaning
        if not used >> offset & 1:
            skipped.update(meaning)
            if offset > 1 and used >> (offset - 1) & 1 and _opens_other_site(first + offset - 1, units):
                return True
        elif len(meaning) > 1:
            pieces += 0 < len(stems.intersection(meaning)) < len(set(meaning) - SIDES)
    # "AKI, UTI" is no kidney infection, though "acute CHF" is acute heart failure.
    if pieces and (pieces > 1 or skipped or units.pauses[first] != units.pauses[last]):
        return True
    if skipped and "other" in stems:
        return True
    # "COPD without exacerbation"; and "right knee and left hip" has no right hip.
    return not skipped.isdisjoint(DENIALS) or not (skipped.isdisjoint(SIDES) or stems.isdisjoint(SIDES))


def _opens_other_site(unit: int, units: Units) -> bool:
    """In "knee and left hip", the side belongs to the word after it."""
    return units.joins[unit] >= AND and not SIDES.isdisjoint(units.glosses[unit].meaning)
