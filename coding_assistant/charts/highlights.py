"""A document as HTML whose text is exactly the stored text, with the evidence marked."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from itertools import pairwise
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe

LONE_RETURN = re.compile(r"\r(?!\n)")
"""An old line ending, at which browsers do not break the line."""


class Highlight(NamedTuple):
    start: int
    end: int
    code: str


def segments(start: int, end: int, highlights: Iterable[Highlight]) -> Iterator[tuple[int, int, list[str]]]:
    """Cuts [start, end) wherever a highlight begins or ends. Each piece lists its codes in the order given."""
    opening: dict[int, list[tuple[int, Highlight]]] = defaultdict(list)
    cuts = {start, end}
    for order, highlight in enumerate(highlights):
        left, right = max(highlight.start, start), min(highlight.end, end)
        if left < right:
            opening[left].append((order, highlight))
            cuts.update((left, right))
    active: list[tuple[int, Highlight]] = []
    for left, right in pairwise(sorted(cuts)):
        active = sorted([entry for entry in active if entry[1].end > left] + opening.get(left, []))
        yield left, right, list(dict.fromkeys(highlight.code for _, highlight in active))


def marked_up(text: str, offset: int, highlights: Iterable[Highlight]) -> SafeString:
    """`offset` is where the text begins in the chart's text, which the highlights refer to."""
    parts = []
    for start, end, codes in segments(offset, offset + len(text), highlights):
        piece = LONE_RETURN.sub("\r<br>", escape(text[start - offset : end - offset]))
        # An HTML parser would drop an unescaped carriage return, and every later offset would be out by one.
        piece = piece.replace("\r", "&#13;")
        if codes:
            piece = f'<mark data-start="{start}" data-end="{end}" data-codes="{escape(" ".join(codes))}">{piece}</mark>'
        parts.append(piece)
    return mark_safe("".join(parts))
