"""Which specific code the words around an unspecified one spell out: side, site, acuity, stage."""

import re
from functools import cache, lru_cache

from classifiers.candidates.outline import NO_SCOPE, Outline
from classifiers.candidates.units import SIDES
from classifiers.lexicon import entry_for
from classifiers.lexicon.words import word_tables
from classifiers.terminology import CodeTree

SIDE = re.compile("|".join(map(str.title, SIDES)))


@cache
def _assumed() -> frozenset[str]:
    """Words of titles that hold unless the record says otherwise."""
    return frozenset(
        word_tables("en").stems("unilateral primary uncomplicated side dominant nondominant female eye ear")
    )


class DiagnosisChoices:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.options = lru_cache(20_000)(self._options)
        self.stems = lru_cache(50_000)(outline.stems_of)
        self.refine = lru_cache(50_000)(self._refine)

    def _options(self, code: str) -> tuple[frozenset[str], list[tuple[str, frozenset[str], frozenset[str]]]]:
        """The stems that matter to the choice; and each specific code, the stems it needs and those it gives up."""
        position = self.outline.positions.get(code)
        if position is None or (scope := self.outline.scopes[position]) == NO_SCOPE:
            return frozenset(), []
        given = self.stems(code) | _assumed()
        own = self.stems(code) - self.stems(str(self.outline.codes[scope])) - _assumed()
        options = []
        for leaf in self.outline.leaves(scope):
            stems = self.stems(leaf)
            # Nobody means the "other" of a title by writing that word.
            if (needed := stems - given) and "other" not in needed:
                options.append((leaf, needed, own - stems))
        return frozenset().union(*(needed | lost for _, needed, lost in options)), options

    def _refine(self, code: str, said: frozenset[str]) -> str:
        fitting = [(leaf, needed) for leaf, needed, lost in self.options(code)[1] if needed <= said and not lost & said]
        return max(fitting, key=lambda option: self._preference(code, *option), default=(code,))[0]

    def _preference(self, code: str, leaf: str, needed: frozenset[str]) -> tuple[int, ...]:
        shared = sum(a == b for a, b in zip(code, leaf, strict=False))
        entry = entry_for(leaf)
        return len(needed), shared, entry.commonness if entry else 0, self._by_default(leaf)

    def _by_default(self, leaf: str) -> bool:
        """Without a word on handedness, the right side counts as dominant."""
        stems = self.stems(leaf)
        return ("left" in stems) == ("nondominant" in stems)

    def specify(self, code: str, said: frozenset[str]) -> list[str]:
        """The specific code; or both sides' codes, where a bilateral condition has none of its own (I.B.13)."""
        mattering = self.options(code)[0]
        relevant = mattering & said
        if "bilateral" in said and "bilateral" not in mattering and "left" in mattering:
            return list(dict.fromkeys(self.refine(code, relevant | {side}) for side in ("right", "left")))
        return [self.refine(code, relevant) if relevant else code]


@lru_cache(20_000)
def sided_procedures(tree: CodeTree, code: str) -> dict[str, str]:
    """The same procedure on each side that ICD-10-PCS tells apart. Empty if the code has no side."""

    own = tree.get(code[:4])
    if own is None or not SIDE.search(own.title):
        return {}
    twins = {
        side[0].lower(): part.code + code[4:]
        for part in tree.children(code[:3])
        if (side := SIDE.search(part.title)) and _unsided(part.title) == _unsided(own.title)
    }
    return {side: twin for side, twin in twins.items() if twin in tree}


@lru_cache(5_000)
def _unsided(title: str) -> list[str]:
    return [word.rstrip("s,") for word in SIDE.sub("", title).split()]
