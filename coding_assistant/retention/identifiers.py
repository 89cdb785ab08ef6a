"""Patient and account numbers as people type them, and as texts mention them."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import Any

SHORTEST_MENTION = 5
"""A shorter number turns up in texts and file names by chance."""
MASK = "[deleted]"
_SEPARATORS = re.compile(r"[\W_]+")
_LEADING_ZEROS = re.compile(r"(?<!\d)0+(?=\d)")


def spelling_of(identifier: str) -> str:
    """The same whatever the letter case and spacing, which never tell two patients apart."""
    return "".join(unicodedata.normalize("NFKC", identifier).casefold().split())


def key_of(identifier: str) -> str:
    """Also whatever the punctuation and leading zeros, which sometimes do."""
    return _LEADING_ZEROS.sub("", _SEPARATORS.sub("", spelling_of(identifier)))


def is_placeholder(identifier: str) -> bool:
    """Such as "0" or "unknown", which many stays share."""
    return not re.search("[1-9]", spelling_of(identifier))


def is_distinctive(identifier: str) -> bool:
    return len(key_of(identifier)) >= SHORTEST_MENTION and not is_placeholder(identifier)


class Mentions:
    """Finds some numbers and full names in free text, but never another patient's number among `rivals`."""

    def __init__(self, numbers: Iterable[str], names: Iterable[str] = (), rivals: Collection[str] = ()) -> None:
        contested, taken = {key_of(rival) for rival in rivals}, {spelling_of(rival) for rival in rivals}
        patterns = [
            re.escape(spelling_of(number)) if key_of(number) in contested else _loose_pattern(key_of(number))
            for number in numbers
            if is_distinctive(number) and spelling_of(number) not in taken
        ]
        for words in (re.findall(r"[^\W_]+", name) for name in names):
            if len(words) > 1:
                patterns += (r"[\W_]{1,2}".join(order) for order in (words, words[-1:] + words[:-1], words[::-1]))
        self._pattern = re.compile(rf"(?<!\d)(?:{'|'.join(sorted(set(patterns)))})(?![^\W_])", re.IGNORECASE)
        self._any = bool(patterns)

    def __bool__(self) -> bool:
        return self._any

    def occur_in(self, text: str) -> bool:
        return self._any and bool(self._pattern.search(text))

    def masked(self, value: Any) -> Any:
        """Takes text, or JSON with text in it."""
        if isinstance(value, list):
            return [self.masked(each) for each in value]
        if isinstance(value, dict):
            return {name: self.masked(each) for name, each in value.items()}
        return self._pattern.sub(MASK, value) if self._any and isinstance(value, str) else value


def _loose_pattern(key: str) -> str:
    runs = re.findall(r"\d+|\D+", key)
    return "[ -]?".join(("0{0,12}" if run.isdigit() else "") + "[ -]?".join(run) for run in runs)
