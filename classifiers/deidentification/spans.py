"""A stretch of text that identifies someone."""

import re
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    NAME = "name"
    IDENTIFIER = "id"
    DATE = "date"
    AGE = "age"
    PHONE = "phone"
    ONLINE = "online"
    """An e-mail, web or IP address."""
    ADDRESS = "address"
    INSTITUTION = "institution"


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind


def matches(pattern: re.Pattern[str], text: str, kind: Kind) -> Iterator[Span]:
    """The group called `it` if the pattern has one, else the whole match."""
    return (Span(*match.span("it" if "it" in pattern.groupindex else 0), kind) for match in pattern.finditer(text))


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order and without overlaps. Where two overlap, the earlier, then the longer, gives the kind."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if result and span.start < result[-1].end:
            result[-1] = result[-1]._replace(end=max(span.end, result[-1].end))
        else:
            result.append(span)
    return result
