"""Phrase patterns, as the rule files write them, and their longest match in a run of tokens.

A pattern is words separated by spaces. `a|b` is a choice, `a_b` joins two words into one choice, and a final `?`
makes a choice optional. `<name>` stands for any word of that class. Hyphens in the text are skipped.
"""

from collections.abc import Callable, Iterator
from itertools import compress, count, product
from typing import Any, Generic, TypeVar

from classifiers.reading.memo import Memo
from classifiers.reading.tokens import split

T = TypeVar("T")
_END = ""


class WordClasses:
    """Gives each word the key under which patterns know it: its class, or else itself."""

    def __init__(self, classes: dict[str, str]) -> None:
        self._classes = {word: f"<{name}>" for name, words in classes.items() for word in split(words)}
        self.keys = Memo(self._key)

    def _key(self, word: str) -> str:
        if not word[0].isdigit():
            return self._classes.get(word, word)
        if len(word) == 4 and word.isdigit() and word[:2] in ("19", "20"):
            return "<year>"
        return "<n>" if word[-1].isdigit() else word


class Phrases(Generic[T]):
    """A trie from phrases to what they mean."""

    def __init__(self, classes: WordClasses) -> None:
        self._classes = classes
        self.root: dict[str, Any] = {}

    def add(self, pattern: str, meaning: T, merge: Callable[[T, T], T] | None = None) -> None:
        """A phrase that is already there takes the new meaning, or the `merge` of both."""
        for keys in self._expand(pattern):
            node = self.root
            for key in keys:
                node = node.setdefault(key, {})
            node[_END] = merge(node[_END], meaning) if merge and _END in node else meaning

    def openings(self, keys: list[str]) -> list[int]:
        """The places where a phrase may start, judged by two tokens: far fewer than `match` would have to try."""
        root, following = self.root, [*keys[1:], _END]
        return [
            at
            for at in compress(count(), map(root.__contains__, keys))
            if following[at] in (node := root[keys[at]]) or _END in node or following[at] == "-"
        ]

    def match(self, keys: list[str], first: int, limit: int) -> tuple[T, int] | None:
        """The meaning and the stop of the longest phrase that starts at `first` and ends by `limit`."""
        node, found = self.root, None
        for index in range(first, limit):
            key = keys[index]
            if key in node:
                node = node[key]
                if _END in node:
                    found = node[_END], index + 1
            elif key != "-" or index == first or keys[index - 1] == "-":
                break
        return found

    def _expand(self, pattern: str) -> Iterator[list[str]]:
        slots = []
        for slot in pattern.split():
            optional = len(slot) > 1 and slot.endswith("?")
            choices = [self._keys(choice) for choice in (slot[:-1] if optional else slot).split("|")]
            slots.append([*choices, []] if optional else choices)
        for choice in product(*slots):
            yield [key for keys in choice for key in keys]

    def _keys(self, choice: str) -> list[str]:
        keys: list[str] = []
        for part in choice.split("_"):
            keys += [part] if part.startswith("<") else self._classes.keys.of_each(split(part))
        return keys
