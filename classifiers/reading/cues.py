"""A language's context cues, and the words that end their scope."""

from functools import cache
from typing import Any, NamedTuple

from classifiers.reading.context import BITS
from classifiers.reading.language import rules_of, word_set
from classifiers.reading.phrases import Phrases, WordClasses


class Cue(NamedTuple):
    """One group of `cues.toml`; docs/reading.md describes the keys."""

    bits: int
    direction: str = "forward"
    reach: str = "list"
    inside: bool = False
    newborn: bool = False


class Cues:
    def __init__(self, language: str) -> None:
        rules = rules_of(language, "cues")
        self.classes = WordClasses(rules["classes"])
        self.cues: Phrases[Cue] = Phrases(self.classes)
        for group in rules["cue"]:
            options = {key: value for key, value in group.items() if key not in ("means", "phrases")}
            _add(self.cues, group["phrases"], Cue(_bits(group["means"]), **options))
        self.ends_forward, self.ends_backward = self._ends(rules, "backward"), self._ends(rules, "forward")
        self.newborn: Phrases[bool] = Phrases(self.classes)
        _add(self.newborn, rules["newborn"], True)
        _add(self.newborn, rules["not_newborn"], False)
        self.conjunctions = word_set(rules["conjunctions"])
        self.alternatives = word_set(rules["alternatives"])
        self.plural = word_set(rules["plural"])
        self.copulas = self.plural | word_set(rules["singular"])
        self.observed = word_set(rules["observed"])
        self.onsets = word_set(rules["onsets"])
        self.adverbs = word_set(rules["adverbs"])
        self.subordinators = word_set(rules["subordinators"])
        self.closing = self.conjunctions | self.subordinators | word_set(rules["prepositions"])
        self.opening = self.closing | word_set(rules["determiners"])
        self.notable = self.closing.union(self.copulas, self.ends_forward.root, "(),", ["<n>"])
        """The only words at which a forward scope can end."""

    def _ends(self, rules: dict[str, Any], other_direction: str) -> Phrases[int]:
        ends: Phrases[int] = Phrases(self.classes)
        for group in rules["end"]:
            if group.get("direction") != other_direction:
                for pattern in group["phrases"].strip().splitlines():
                    ends.add(pattern, _bits(group["of"]), merge=int.__or__)
        return ends


def _add(phrases: Phrases[Any], patterns: str, meaning: object) -> None:
    for pattern in patterns.strip().splitlines():
        phrases.add(pattern, meaning)


def _bits(names: str) -> int:
    return sum(BITS.values()) if names == "all" else sum(BITS[name] for name in names.split())


@cache
def cues_of(language: str) -> Cues:
    return Cues(language)
