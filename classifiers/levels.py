"""Label levels: a diagnosis as its chapter, its category or its full code."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from classifiers.results import Suggestion
from classifiers.terminology import CodeSet, Group

SHORTEST_CODE = 3


class Level(StrEnum):
    CHAPTER = auto()
    CATEGORY = auto()
    CODE = auto()

    def of(self, code: str, code_set: CodeSet) -> str | None:
        """A diagnosis's label. A code of another release still has its category's chapter."""
        code = code_set.diagnoses.canonical(code)
        category = code.partition(".")[0]
        if self is Level.CHAPTER:
            chapter = code_set.diagnoses.chapter(category)
            return chapter.name if chapter else None
        return category if self is Level.CATEGORY else code


class Labels:
    """The columns of a label matrix."""

    def __init__(self, names: Sequence[str], level: Level = Level.CODE) -> None:
        self.names, self.level = list(names), level
        self._columns = {name: column for column, name in enumerate(names)}

    @classmethod
    def frequent(cls, documents: Sequence[Collection[str]], level: Level, min_frequency: int) -> "Labels":
        counts = Counter(label for labels in documents for label in labels)
        return cls(sorted(label for label, count in counts.items() if count >= min_frequency), level)

    def matrix(self, documents: Sequence[Collection[str]]) -> np.ndarray:
        truth = np.zeros((len(documents), len(self.names)), bool)
        for row, labels in zip(truth, documents, strict=True):
            row[[self._columns[label] for label in labels if label in self._columns]] = True
        return truth

    def column(self, code: str, code_set: CodeSet, procedure: bool = False) -> int | None:
        """The column that a code counts for. A code that is no label counts for the nearest one above it."""
        if self.level is not Level.CODE:
            return None if procedure else self._columns.get(self.level.of(code, code_set) or "")
        shortest = len(code) if procedure else SHORTEST_CODE
        above = (code[:length] for length in range(len(code), shortest - 1, -1))
        return next((self._columns[label] for label in above if label in self._columns), None)


class LikelyChapter(NamedTuple):
    chapter: Group
    score: float


def likely_chapters(diagnoses: Sequence[Suggestion], code_set: CodeSet, least: float = 0.2) -> list[LikelyChapter]:
    """The chapters of a document's suggestions, likeliest first, each with the chance that one of its codes is right.

    Codes of one category are rivals, so only the best counts.
    """
    best: dict[str, float] = defaultdict(float)
    for suggestion in diagnoses:
        if not suggestion.set_aside:
            category = suggestion.code.partition(".")[0]
            best[category] = max(best[category], suggestion.score)
    chances: dict[Group, float] = defaultdict(float)
    for category, score in best.items():
        if chapter := code_set.diagnoses.chapter(category):
            chances[chapter] += (1 - chances[chapter]) * score
    likely = (LikelyChapter(chapter, chance) for chapter, chance in chances.items() if chance >= least)
    return sorted(likely, key=lambda found: -found.score)
