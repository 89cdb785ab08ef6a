"""The words around a finding that say more about it: its side, site, acuity and stage."""

from itertools import takewhile
from typing import NamedTuple

from classifiers.candidates.mentions import Mention
from classifiers.candidates.misreadings import DENIALS
from classifiers.candidates.places import Place
from classifiers.candidates.units import AND, COMMA, SIDES, Units

REACH = 6
MODIFIERS = SIDES | {"acute", "chronic"}
"""Part of a mention's evidence whenever they stand right beside it."""


class Surroundings(NamedTuple):
    stems: frozenset[str]
    units: list[int]


class Qualifiers:
    def __init__(self, places: list[Place], units: Units) -> None:
        self.units = units
        self.owners: list[Place | None] = [None] * len(units.glosses)
        """The diagnosis that each unit is a word of."""
        self.claimed: set[int] = set()
        """The words of more loosely written diagnoses."""
        for place in places:
            if place.covered or place.contested or place.procedure or not place.whole:
                continue
            if place.firm:
                for unit in place.used:
                    self.owners[unit] = place
            elif place.curated:
                self.claimed.update(place.used)

    def around(self, place: Place) -> Surroundings:
        """In and around a place, as far as the next finding. Of two sides, the one that leads into it counts."""
        glosses = self.units.glosses
        # What follows "without" is not there.
        said = list(
            takewhile(lambda unit: DENIALS.isdisjoint(glosses[unit].meaning), range(place.first, place.last + 1))
        )
        after = self._outward(place, 1) if said[-1:] == [place.last] else []
        reached = [*said, *self._outward(place, -1), *after]
        stems = frozenset().union(*[glosses[unit].stems for unit in reached])
        if len(stems & SIDES) > 1:
            sided = [unit for unit in reached if not SIDES.isdisjoint(glosses[unit].stems)]
            before = (unit for unit in sided if unit + 1 >= place.first and place.units >> (unit + 1 - place.first) & 3)
            stems = stems - SIDES | glosses[min(before, default=sided[0])].stems
        return Surroundings(stems, reached)

    def _outward(self, place: Place, step: int) -> list[int]:
        pauses, sentences = self.units.pauses, self.units.sentences
        edge = place.last if step > 0 else place.first
        found: list[int] = []
        for unit in range(edge + step, max(-1, min(len(pauses), edge + step * (REACH + 1))), step):
            pause = pauses[unit] - pauses[edge]
            if not 0 <= pause <= 2 or sentences[unit] != sentences[edge]:
                break
            if not DENIALS.isdisjoint(self.units.glosses[unit].meaning):
                break
            owner = self.owners[unit]
            taken = (
                owner.first > place.last or owner.last < place.first
                if owner
                else unit in self.claimed and unit > edge + 1
            )
            if taken and not place.procedure:
                # The words of its clause describe the other finding.
                return [near for near in found if not pause or pauses[near] != pauses[unit]]
            found.append(unit)
        return found

    def intrusions(self, place: Place) -> int:
        """How many of the words that a place skips belong to other findings."""
        skipped = (unit for unit in range(place.first, place.last) if not place.units >> (unit - place.first) & 1)
        return sum(self.owners[unit] is not None for unit in skipped)

    def borrows(self, place: Place) -> bool:
        """Whether a loose place takes words from other findings, without sharing them as "tibia and fibula" does."""
        if place.procedure or (place.firm and not place.contested):
            return False
        owners = {id(owner): owner for unit in place.used if (owner := self.owners[unit]) and owner is not place}
        if not (place.whole and (place.exact or place.curated)):
            return any(owner.curated for owner in owners.values())
        if all(_within(owner, place) for owner in owners.values()):
            return False
        join = max(self.units.joins[place.first + 1 : place.last + 1], default=0)
        if place.gaps == 1 and place.exact and place.curated and not join:
            return not any(_within(owner, place) for owner in owners.values()) and bool(place.pauses)
        return join < (COMMA if len(owners) == 1 else AND)

    def span(self, place: Place) -> tuple[int, int]:
        """A place's tokens, with the modifiers beside it."""
        units, first, last = self.units, place.first, place.last
        if first and self._modifies(first - 1, first):
            first -= 1
        if last + 1 < len(self.owners) and self._modifies(last + 1, last) and not self._precedes_noun(last + 1):
            last += 1
        return units.firsts[first], units.stops[last]

    def tokens_with(self, stems: frozenset[str], around: Surroundings, mention: Mention) -> tuple[int, int]:
        """A mention's tokens, widened to the nearest words that offer these stems."""
        first, stop = mention.first, mention.stop
        for unit in around.units:
            if offered := stems & self.units.glosses[unit].stems:
                first, stop = min(first, self.units.firsts[unit]), max(stop, self.units.stops[unit])
                stems -= offered
        return first, stop

    def _modifies(self, unit: int, edge: int) -> bool:
        units = self.units
        return (
            not MODIFIERS.isdisjoint(units.glosses[unit].meaning)
            and units.pauses[unit] == units.pauses[edge]
            and units.stops[min(unit, edge)] == units.firsts[max(unit, edge)]
        )

    def _precedes_noun(self, unit: int) -> bool:
        following = unit + 1
        return following < len(self.owners) and self.units.stops[unit] == self.units.firsts[following]


def _within(inner: Place, outer: Place) -> bool:
    return inner.first >= outer.first and not inner.units << (inner.first - outer.first) & ~outer.units
