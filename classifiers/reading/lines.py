"""Lines, and which of them only continue a hard-wrapped one."""

import re
from bisect import bisect_left
from typing import NamedTuple

from classifiers.reading.language import Words
from classifiers.reading.tokens import Tokens

_BREAK = re.compile(r"[\n\r\x0b\x0c\x85\u2028\u2029]\s*")
_NARROWEST, _WIDEST = 38, 135
_RAGGED = 8


class Line(NamedTuple):
    first: int
    stop: int
    width: int
    paragraph: bool
    """It follows a blank line, or opens the text."""
    indented: bool


def lines_of(text: str, tokens: Tokens) -> list[Line]:
    _, _, starts, ends = tokens
    lines = []
    first, paragraph, indented = 0, True, False
    for match in _BREAK.finditer(text):
        stop = bisect_left(starts, match.start(), first)
        if stop > first:
            lines.append(Line(first, stop, ends[stop - 1] - starts[first], paragraph, indented))
        gap = match.group()
        indented = gap[-1] in " \t"
        paragraph = stop == first or len(gap.splitlines()) - indented > 1
        first = stop
    if first < len(starts):
        lines.append(Line(first, len(starts), ends[-1] - starts[first], paragraph, indented))
    return lines


def wrap_width(lines: list[Line], lower: list[str]) -> int | None:
    """The column at which the text was hard-wrapped, if it was."""
    widths = sorted((line.width for line in lines[:-1] if lower[line.stop - 1] not in ".:"), reverse=True)
    if not widths:
        return None
    width = widths[len(widths) // 10]
    longer = sum(line.width > width + 2 * _RAGGED for line in lines)
    return width if _NARROWEST <= width <= _WIDEST and longer <= len(lines) // 10 else None


def continues(tokens: Tokens, above: Line, line: Line, width: int | None, entries: bool, rules: Words) -> bool:
    """Whether a line carries on the one above. `entries` says that an unnumbered list is likely here."""
    words, lower = tokens.words, tokens.lower
    last, opening = lower[above.stop - 1], words[line.first]
    if line.paragraph:
        return False
    if last in rules.dangling and not (last == "a" and words[above.stop - 1] == "A" and entries):
        return True
    if lower[line.first] in rules.continuing and not opening.istitle():
        return True
    full = width is not None and above.width + len(opening) + _RAGGED > width
    if opening[0].islower() and opening.islower():
        short_entry = words[above.first].islower() and (entries or above.width < _NARROWEST)
        return full or not short_entry
    if entries:
        return line.indented and not above.indented and above.width >= _NARROWEST
    return full and not (opening.istitle() and lower[line.first] in rules.openers)
