"""Which specific code the words around an unspecified one spell out: side, site, acuity, stage."""

from functools import cache, lru_cache

from classifiers.candidates.terms import essential_stems
from classifiers.candidates.units import SIDES
from classifiers.lexicon import entry_for
from classifiers.lexicon.words import word_tables
from classifiers.terminology import Code, CodeTree


@cache
def _assumed() -> frozenset[str]:
    """Words of titles that hold unless the record says otherwise."""
    return frozenset(
        word_tables("en").stems("unilateral primary uncomplicated side dominant nondominant female eye ear")
    )


class DiagnosisChoices:
    def __init__(self, tree: CodeTree) -> None:
        self.tree = tree
        self.options = lru_cache(20_000)(self._options)
        self.stems = lru_cache(50_000)(self._stems)
        self.refine = lru_cache(50_000)(self._refine)

    def _stems(self, code: str) -> frozenset[str]:
        found = self.tree.get(code)
        return frozenset(essential_stems(found.title)) if found else frozenset()

    def _scope(self, code: str) -> str | None:
        """The widest subcategory in which the code leaves a choice open."""
        found = self.tree.get(code)
        if found is None:
            return None
        scope = code if any(not child.extended for child in self.tree.children(code)) else None
        for ancestor in self.tree.ancestors(code):
            if "unspecified" not in found.title.lower():
                break
            found, scope = ancestor, ancestor.code
        return scope

    def _leaves(self, code: str) -> list[str]:
        children = [child.code for child in self.tree.children(code) if not child.extended]
        return [leaf for child in children for leaf in self._leaves(child)] or [code]

    def _options(self, code: str) -> tuple[frozenset[str], list[tuple[str, frozenset[str], frozenset[str]]]]:
        """The stems that matter to the choice; and each specific code, the stems it needs and those it gives up."""
        scope = self._scope(code)
        if scope is None:
            return frozenset(), []
        own, given = self.stems(code), self.stems(scope)
        options = []
        for leaf in self._leaves(scope):
            stems = self.stems(leaf)
            if needed := stems - own - given - _assumed():
                options.append((leaf, needed, own - stems - given - _assumed()))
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

    def specify(self, code: str, said: frozenset[str]) -> str:
        relevant = self.options(code)[0] & said
        return self.refine(code, relevant) if relevant else code


@lru_cache(20_000)
def sided_procedures(tree: CodeTree, code: str) -> dict[str, str]:
    """The same procedure on each side that ICD-10-PCS tells apart. Empty if the code has no side."""

    def split(part: Code | None) -> tuple[str, frozenset[str]]:
        words = frozenset(part.title.lower().replace(",", "").split()) if part else SIDES
        return "".join(words & SIDES), frozenset(word.removesuffix("s") for word in words - SIDES)

    side, rest = split(tree.get(code[:4]))
    if side not in SIDES:
        return {}
    parts = {part.code + code[4:]: split(part) for part in tree.children(code[:3])}
    return {side: twin for twin, (side, words) in parts.items() if words == rest and side in SIDES and twin in tree}
