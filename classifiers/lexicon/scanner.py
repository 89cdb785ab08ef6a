"""Finds fixed phrases in a document, word for word."""

from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from classifiers.reading import Document
from classifiers.reading.phrases import Phrases, WordClasses

T = TypeVar("T")


class _Verbatim(WordClasses):
    """Keeps numbers apart, since "type 1" is not "type 2"."""

    def _key(self, word: str) -> str:
        return word


class Scanner(Generic[T]):
    def __init__(self, meanings: Mapping[str, T]) -> None:
        self._phrases: Phrases[T] = Phrases(_Verbatim({}))
        for phrase, meaning in meanings.items():
            self._phrases.add(phrase, meaning)

    def scan(self, document: Document) -> Iterator[tuple[T, int, int]]:
        """The meaning, first token and stop of each longest phrase, in order. None overlaps another."""
        lower, openers, reached = document.lower, self._phrases.root, 0
        for first in [index for index, word in enumerate(lower) if word in openers]:
            sentence = document.sentences[document.sentence_of[first]]
            if first >= reached and (found := self._phrases.match(lower, first, sentence.stop)):
                meaning, reached = found
                if not sentence.heading:
                    yield meaning, first, reached
