"""CMS's plain-text code lists, and titles for the headings that they leave out."""

import re
from collections.abc import Iterator, Sequence

ORDER_LINE = re.compile(r"\d{5} (?P<code>[\dA-Z]{3,7}) +(?P<billable>[01]) .{60} (?P<title>.*\S)")
PLAIN_LINE = re.compile(r"(?P<code>[\dA-Z]{3,7})\s+(?P<title>.*\S)")
_LINKS = {"of", "with", "to", "from", "into", "in", "on", "using", "and", "or", "at", "by", "due", "without", "-"}


def read_listing(content: bytes) -> Iterator[tuple[str, str, bool]]:
    """Each line's code, title and whether it is billable, from an order file or a list of codes and titles."""
    for line in content.decode("latin-1").split("\n"):
        if found := ORDER_LINE.match(line):
            yield found["code"], found["title"], found["billable"] == "1"
        elif found := PLAIN_LINE.match(line):
            yield found["code"], found["title"], True


def is_listing(content: bytes) -> bool:
    """Whether every line is laid out like the first, as it is not in a file that was cut short."""
    lines = [line for line in content.decode("latin-1").split("\n") if line.strip("\x1a\r ")]
    layout = ORDER_LINE if lines and ORDER_LINE.match(lines[0]) else PLAIN_LINE
    return bool(lines) and all(map(layout.match, lines))


def shared_title(titles: Sequence[str]) -> str:
    """The words that all the titles have, in the order of the shortest."""
    if len(titles) == 1:
        return titles[0]
    shared = set.intersection(*(set(title.replace(",", "").split()) for title in set(titles)))
    return tidy([word for word in min(titles, key=len).split() if word.rstrip(",") in shared])


def tidy(words: list[str]) -> str:
    """Joins what is left of a title, without the linking words that no longer link anything."""
    kept: list[str] = []
    for word in reversed(words):
        if word not in _LINKS or (kept and (kept[-1] not in _LINKS or (word, kept[-1]) == ("due", "to"))):
            kept.append(word)
    while kept and kept[-1] in _LINKS:
        kept.pop()
    return " ".join(reversed(kept)).rstrip(",")
