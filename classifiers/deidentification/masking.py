"""The whole way from a note to its masked text."""

import re
from collections.abc import Iterable, Iterator

from classifiers.deidentification.names import name_spans, repeats
from classifiers.deidentification.numbers import number_spans
from classifiers.deidentification.places import place_spans
from classifiers.deidentification.spans import Kind, Span, matches, merged
from classifiers.deidentification.vocabulary import WORD, words_of

SHORTEST_IDENTIFIER, LONGEST_IDENTIFIER = 4, 80
MOST_IDENTIFIERS = 100
"""Of those found in the text, how many are also sought in other spellings."""


def find_identifiers(text: str, names: Iterable[str] = (), identifiers: Iterable[str] = ()) -> list[Span]:
    """Spans in order, without overlaps. `names` and `identifiers` are those that the chart is known to have."""
    found = [*number_spans(text), *place_spans(text)]
    people = list(name_spans(text))
    numbers = [text[start:end] for start, end, kind in found if kind is Kind.IDENTIFIER]
    known = {word.lower() for name in names for word in WORD.findall(name) if len(word) > 1}
    worded = [span for span in people + found if span.kind in (Kind.NAME, Kind.ADDRESS, Kind.INSTITUTION)]
    seen = {word.lower(): kind for start, end, kind in worded[::-1] for word in WORD.findall(text[start:end])}
    found += [
        *people,
        *repeats(text, seen, known - words_of("titles")),
        *_known(text, [*identifiers, *list(dict.fromkeys(numbers))[:MOST_IDENTIFIERS]]),
    ]
    return _joined(text, merged(found))


def _known(text: str, identifiers: list[str]) -> Iterator[Span]:
    """However they are punctuated, and with or without leading zeros."""
    bare = {"".join(re.findall(r"[^\W_]", identifier)) for identifier in identifiers}
    bare = {value.lstrip("0") if len(value.lstrip("0")) >= SHORTEST_IDENTIFIER else value for value in bare}
    forms = [
        r"[-–.()/ ]{0,2}".join(value)
        for value in sorted(bare, key=len)[::-1]
        if SHORTEST_IDENTIFIER <= len(value) <= LONGEST_IDENTIFIER
    ]
    if forms:
        yield from matches(re.compile(rf"(?<!\d)0*(?:{'|'.join(forms)})(?!\w)", re.I), text, Kind.IDENTIFIER)


def _joined(text: str, spans: list[Span]) -> list[Span]:
    """A first name and a surname are one span to a reviewer."""
    result: list[Span] = []
    for span in spans:
        if result and result[-1].kind is span.kind and text[result[-1].end : span.start] in (" ", "-"):
            result[-1] = result[-1]._replace(end=span.end)
        else:
            result.append(span)
    return result


def mask(text: str, spans: Iterable[Span]) -> str:
    """Text of the same length and lines, so that every offset into it still holds."""
    parts, reached = [], 0
    for start, end, kind in merged(spans):
        if not 0 <= start <= end <= len(text):
            raise ValueError("A span lies outside the text.")
        parts.append(text[reached:start])
        parts += [run if run in "\r\n" else _label(kind, len(run)) for run in re.split(r"([\r\n])", text[start:end])]
        reached = end
    return "".join([*parts, text[reached:]])


def _label(kind: Kind, width: int) -> str:
    return f"[{kind.upper():*<{width - 2}}]" if width >= len(kind) + 2 else "*" * width
