"""Hints in the words around a mention: that it was treated, brought the patient in, or was merely seen."""

from collections import defaultdict
from functools import cache
from pathlib import Path

from classifiers.candidates.mentions import Mention
from classifiers.lexicon.tables import listed, rows
from classifiers.reading import Document

FOLDER = Path(__file__).parent / "cues"
HINTS = tuple(kind for kind, _, _ in rows(FOLDER / "en.txt"))
REACH = 3


@cache
def _tables(language: str) -> dict[str, dict[str, int]]:
    """By where they are looked for, each word's hints as bits. A language without a table has no hints."""
    tables: dict[str, dict[str, int]] = {place: defaultdict(int) for place in ("sentence", "before", "after")}
    path = FOLDER / f"{language}.txt"
    for kind, place, words in rows(path) if path.exists() else ():
        for word in listed(words):
            tables[place][word] |= 1 << HINTS.index(kind)
    return tables


def _bits(table: dict[str, int], words: list[str]) -> int:
    bits = 0
    for word in table.keys() & words:
        bits |= table[word]
    return bits


class Hints:
    def __init__(self, document: Document) -> None:
        self.lower, self.tables = document.lower, _tables(document.language)
        self._of_sentence: dict[int, int] = {}
        self._of_place: dict[tuple[int, int], int] = {}

    def around(self, mention: Mention) -> int:
        place = first, stop = mention.first, mention.stop
        if place not in self._of_place:
            sentence, lower, tables = mention.sentence, self.lower, self.tables
            if sentence.index not in self._of_sentence:
                self._of_sentence[sentence.index] = _bits(tables["sentence"], lower[sentence.first : sentence.stop])
            self._of_place[place] = (
                self._of_sentence[sentence.index]
                | _bits(tables["before"], lower[max(sentence.first, first - REACH) : first + 1])
                | _bits(tables["after"], lower[stop : min(sentence.stop, stop + REACH)])
            )
        return self._of_place[place]
