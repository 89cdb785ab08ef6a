"""Word's automatic list numbers, which are not in the text but counted while it is laid out."""

import re
from collections.abc import Callable, Iterator

from classifiers.documents.formats.layout import letters, roman
from classifiers.documents.formats.markup import Element

STYLES: dict[str, Callable[[int], str]] = {
    "lowerLetter": letters,
    "upperLetter": lambda number: letters(number).upper(),
    "lowerRoman": roman,
    "upperRoman": lambda number: roman(number).upper(),
}
LEVELS = 9


def attribute(element: Element, name: str = "val") -> str:
    # By local name: strict and transitional files have different namespaces.
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")


def setting(element: Element | None, path: str) -> str:
    found = None if element is None else element.find("{*}" + path.replace("/", "/{*}"))
    return "" if found is None else attribute(found)


def _by_id(parents: list[Element], tag: str, key: str) -> dict[str, Element]:
    return {attribute(child, key): child for parent in parents for child in parent.iterfind("{*}" + tag)}


class Numbering:
    def __init__(self, numbering: list[Element], styles: list[Element]) -> None:
        self.lists = _by_id(numbering, "num", "numId")
        self.levels = {
            key: _by_id([definition], "lvl", "ilvl")
            for key, definition in _by_id(numbering, "abstractNum", "abstractNumId").items()
        }
        self.styles = _by_id(styles, "style", "styleId")
        self.counts: dict[str, dict[int, int]] = {}
        self.begun: set[tuple[str, int]] = set()

    def marker(self, paragraph: Element) -> str:
        """Counts the paragraph, and returns what is printed before it."""
        list_id, depth = self._inherited(paragraph, "numId"), int(self._inherited(paragraph, "ilvl") or 0)
        definition = setting(self.lists.get(list_id), "abstractNumId")
        levels = self.levels.get(definition, {})
        if (level := levels.get(str(depth))) is None or setting(level, "numFmt") == "none":
            return ""
        indent = "  " * min(depth, LEVELS)
        if setting(level, "numFmt") == "bullet":
            return f"{indent}- "
        counts = {above: count for above, count in self.counts.get(definition, {}).items() if above <= depth}
        counts[depth] = counts[depth] + 1 if depth in counts else int(setting(level, "start") or 1)
        if (list_id, depth) not in self.begun:
            self.begun.add((list_id, depth))
            override = _by_id([self.lists[list_id]], "lvlOverride", "ilvl").get(str(depth))
            counts[depth] = int(setting(override, "startOverride") or counts[depth])
        self.counts[definition] = counts

        def written(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            return STYLES.get(setting(levels.get(str(at)), "numFmt"), str)(counts.get(at, 1))

        return indent + re.sub(r"%(\d)", written, setting(level, "lvlText")) + " "

    def _inherited(self, paragraph: Element, key: str) -> str:
        return next(filter(None, (setting(holder, f"pPr/numPr/{key}") for holder in self._lineage(paragraph))), "")

    def _lineage(self, paragraph: Element) -> Iterator[Element]:
        yield paragraph
        style = self.styles.get(setting(paragraph, "pPr/pStyle"))
        for _ in range(LEVELS):  # Styles may be based on each other in a circle.
            if style is None:
                return
            yield style
            style = self.styles.get(setting(style, "basedOn"))
