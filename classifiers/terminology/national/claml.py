"""Reads a code list from ClaML (ISO 13120), the XML in which WHO and national centres publish ICD-10."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, fromstring

from classifiers.errors import InputError
from classifiers.terminology.codes import icd10_diagnosis
from classifiers.terminology.national.lists import CODE, RANGE, Entry

MOST_MODIFIERS = 3
MOST_ENTRIES = 500_000


def read_claml(content: bytes, name: str) -> list[Entry]:
    try:
        root = fromstring(content)
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"{name} is not well-formed XML ({error}). Download it again.") from error
    entries: list[Entry] = []
    for entry in _Classification(root).entries():
        entries.append(entry)
        if len(entries) > MOST_ENTRIES:
            raise InputError(f"{name} has more than {MOST_ENTRIES:,} codes.")
    return entries


class _Classification:
    def __init__(self, root: Element) -> None:
        self.classes = {element.get("code", ""): element for element in root.iterfind("Class")}
        self.modifiers: dict[str, list[Element]] = {}
        for element in root.iterfind("ModifierClass"):
            self.modifiers.setdefault(element.get("modifier", ""), []).append(element)

    def entries(self) -> Iterator[Entry]:
        for code, element in self.classes.items():
            title = next(_labels(element, "preferredLong"), None) or next(_labels(element, "preferred"), "")
            if title and RANGE.fullmatch(code):
                yield Entry(code, title)
            elif title and CODE.fullmatch(code):
                entry = Entry(code, title, None, tuple(_labels(element, "inclusion")))
                is_leaf = element.find("SubClass") is None
                yield from self._modified(entry, self._modifiers_of(element)) if is_leaf else [_heading(entry)]

    def _modifiers_of(self, element: Element) -> list[Element]:
        """Those of the class and of all above it, outermost first, less any that a nearer class excludes."""
        lineage = [element]
        while (above := lineage[-1].find("SuperClass")) is not None:
            parent = self.classes.get(above.get("code", ""))
            if parent is None or parent in lineage:
                break
            lineage.append(parent)
        applying: dict[str | None, Element] = {}
        for each in reversed(lineage):
            applying |= {used.get("code"): used for used in each.iterfind("ModifiedBy")}
            for excluded in each.iterfind("ExcludeModifier"):
                applying.pop(excluded.get("code"), None)
        return list(applying.values())[:MOST_MODIFIERS]

    def _modified(self, entry: Entry, modifiers: list[Element]) -> Iterator[Entry]:
        """The code, and the subdivisions that it shares with others: ".9 without complications" under E10 to E14."""
        if not modifiers:
            yield entry._replace(complete=True)
            return
        used, *later = modifiers
        valid = {element.get("code") for element in used.iterfind("ValidModifierClass")}
        choices = [
            each for each in self.modifiers.get(used.get("code", ""), []) if not valid or each.get("code") in valid
        ]
        if not choices:
            yield from self._modified(entry, later)
            return
        # Fifth characters, such as the site of a joint disease, are optional in WHO's ICD-10.
        yield _heading(entry) if len(entry.code) == 3 else entry
        for choice in choices:
            code = icd10_diagnosis(entry.code + choice.get("code", ""))
            yield from self._modified(Entry(code, f"{entry.title}, {next(_labels(choice, 'preferred'), '')}"), later)


def _heading(entry: Entry) -> Entry:
    return entry._replace(complete=False)


def _labels(element: Element, kind: str) -> Iterator[str]:
    for label in element.iterfind(f"Rubric[@kind='{kind}']/Label[1]"):
        if words := " ".join(_text(label).split()):
            yield words


def _text(element: Element) -> str:
    """Without the references to other codes."""
    parts = [element.text or ""]
    for child in element:
        inner = "" if child.tag == "Reference" else _text(child)
        parts += [f" {inner.rstrip(': ')} " if child.tag == "Fragment" else inner, child.tail or ""]
    return "".join(parts)
