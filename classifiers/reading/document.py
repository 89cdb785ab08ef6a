"""A text, read once."""

from bisect import bisect_left, bisect_right

from classifiers.errors import InputError
from classifiers.reading.context import Context, context_from
from classifiers.reading.language import recognise
from classifiers.reading.layout import lay_out
from classifiers.reading.painting import Painting
from classifiers.reading.segmentation import is_chinese, segmenter
from classifiers.reading.tokens import Tokens, tokenize


class Document:
    """Tokens as parallel lists, with their sentences, sections and context. Offsets count code points of `text`."""

    def __init__(self, text: str, language: str | None = None, terms: frozenset[str] = frozenset()) -> None:
        language = language or ("zh" if is_chinese(text) else None)
        tokens = tokens_of(text, language, terms)
        self.text = text
        self.words, self.lower, self.starts, self.ends = tokens
        self.language = language or recognise(self.lower)
        self.sections, self.sentences = lay_out(text, tokens, self.language)
        self.sentence_of: list[int] = []
        for sentence in self.sentences:
            self.sentence_of += [sentence.index] * (sentence.stop - sentence.first)
        self._painting = painting = Painting(self.lower, self.sentences, self.sentence_of, self.language)
        self._bits, self._cues, self._inner = painting.bits, painting.cues, painting.inner

    @property
    def newborn(self) -> range | None:
        """The tokens which show that the patient is a newborn, if any do."""
        return self._painting.newborn

    def context(self, first: int, stop: int) -> Context:
        """The context of the tokens from `first` up to `stop`.

        The first token decides, so a cue among the finding's own words ("migraine without aura") leaves it alone.
        Only a cue that splits subject from predicate ("the valve is not stenotic") governs from inside.
        """
        inner = self._inner.get(stop - 1)
        if inner and inner[0] > first:
            return context_from(self._bits[first] | inner[1], inner[2])
        return context_from(self._bits[first], self._cues[first])

    def token_range(self, start: int, end: int) -> tuple[int, int]:
        """The first token and the stop of the tokens that overlap the characters from `start` to `end`."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)


def tokens_of(text: str, language: str | None, terms: frozenset[str]) -> Tokens:
    return segmenter(terms).tokenize(text) if language == "zh" else tokenize(text)


def read(text: str, language: str | None = None, terms: frozenset[str] = frozenset()) -> Document:
    """Reads a text. Without a `language`, it is recognised from the text. Chinese keeps a code set's `terms` whole."""
    return Document(text, language, terms)


def context_of(text: str, start: int, end: int, language: str | None = "en") -> Context:
    """The context of the finding at `text[start:end]`."""
    if not 0 <= start < end <= len(text):
        raise InputError(f"The span {start} to {end} is empty or lies outside the text of {len(text)} characters.")
    document = read(text, language)
    first, stop = document.token_range(start, end)
    return document.context(first, stop) if first < stop else Context()
