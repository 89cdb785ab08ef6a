"""ICD-10-CM from the tabular XML or an order file."""

import re
from dataclasses import replace
from xml.etree.ElementTree import Element, fromstring

from classifiers.terminology.codes import Code, add_seventh, icd10_diagnosis
from classifiers.terminology.compiler.draft import Draft
from classifiers.terminology.compiler.listings import read_listing

_NOTE_KINDS = {
    "includes": "includes",
    "inclusionTerm": "includes",
    "excludes1": "excludes1",
    "excludes2": "excludes2",
    "codeFirst": "code_first",
    "useAdditionalCode": "use_additional",
    "codeAlso": "code_also",
    "notes": "note",
    "sevenChrNote": "note",
}
# The tabular says only in prose that a patient who died has no later encounter and no sequela.
_NO_SUCH_CODE = re.compile(r"S06\...[78][DS]")
_RANGE_IN_TITLE = re.compile(r"\s*\([A-Z]\w\w(\s*-\s*[A-Z]\w\w)?\)$")


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def read_tabular(content: bytes) -> Draft:
    draft = Draft()
    for chapter in fromstring(content).iter("chapter"):
        number = text_of(chapter.find("name"))
        _read_notes(draft, chapter, f"Chapter {number}", "chapter")
        headings: list[Element] = []
        for block in chapter.iter("section"):
            name = block.get("id", "")
            categories = block.findall("diag")
            if not categories:
                # A heading over several blocks, such as T20-T32: its notes hold for each of them.
                headings.append(block)
                continue
            for source in [block, *(heading for heading in reversed(headings) if _spans(heading, name))]:
                _read_notes(draft, source, name, "block")
            for category in categories:
                draft.categories[text_of(category.find("name"))] = (number, _heading(chapter), name, _heading(block))
                _read_code(draft, category, None, {})
    return draft


def read_order_file(content: bytes, tabular: Draft) -> Draft:
    """An order file has codes and titles only, so it borrows notes, chapters and inclusion terms from a tabular."""
    draft = replace(tabular, codes={}, categories={})
    groups = next(iter(tabular.categories.values()))
    for key, title, billable in read_listing(content):
        code = icd10_diagnosis(key)
        above = [icd10_diagnosis(key[:length]) for length in range(len(key) - 1, 2, -1)]
        parent = next((prefix for prefix in above if prefix in draft.codes), None)
        extended = len(key) == 7 and (key[6].isalpha() or any(prefix in tabular.sevenths for prefix in above))
        draft.codes[code] = Code(code, title, parent, billable, extended and parent is not None)
        if parent is None:
            # The file is in tabular order, so an unknown category is taken to lie in the block of the one before.
            groups = draft.categories[code] = tabular.categories.get(code, groups)
    return draft


def _heading(group: Element) -> str:
    return _RANGE_IN_TITLE.sub("", text_of(group.find("desc")))


def _spans(heading: Element, block: str) -> bool:
    name = heading.get("id", "")
    return name[:3] <= block[:3] <= name[-3:]


def _read_code(draft: Draft, element: Element, parent: str | None, sevenths: dict[str, str]) -> None:
    code, title = icd10_diagnosis(text_of(element.find("name"))), text_of(element.find("desc"))
    if (definition := element.find("sevenChrDef")) is not None:
        sevenths = {extension.get("char", ""): text_of(extension) for extension in definition.iter("extension")}
        draft.sevenths[code] = sevenths
    children = element.findall("diag")
    draft.codes[code] = Code(code, title, parent, billable=not children and not sevenths)
    _read_notes(draft, element, code, "code")
    for child in children:
        _read_code(draft, child, code, sevenths)
    if not children:
        for character, meaning in sevenths.items():
            extended = add_seventh(code, character)
            if not _NO_SUCH_CODE.match(extended):
                draft.codes[extended] = Code(extended, f"{title}, {meaning}", code, billable=True, extended=True)


def _read_notes(draft: Draft, element: Element, place: str, level: str) -> None:
    for group in element:
        if (kind := _NOTE_KINDS.get(group.tag)) is None:
            continue
        lines = [text for note in group.iter("note") if (text := text_of(note))]
        lead_in = ""
        for line in lines:
            # "any associated:" opens a list, and belongs to each of its items.
            if line.endswith(":") and line is not lines[-1]:
                lead_in = f"{line} "
                continue
            draft.notes.append((place, level, kind, lead_in + line))
            if kind == "includes" and level == "code":
                draft.inclusions.append((place, line))
