"""Word documents, as they print once tracked changes are accepted."""

import posixpath
import re

from classifiers.documents.archives import open_archive, unpack
from classifiers.documents.formats.layout import table_row, tidy
from classifiers.documents.formats.markup import Element, parse_xml, tag_of
from classifiers.documents.formats.numbering import Numbering, attribute, setting
from classifiers.documents.results import Document, Embedded, Format
from classifiers.limits import MAX_FILE_BYTES

UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
RETRACTIONS = {"vanish", "strike", "dstrike"}


def read(data: bytes, name: str, embedded: Embedded) -> Document:
    word = _Word(data, name, embedded)
    main = word.parts(r"document\d*")[0]
    headers = dict.fromkeys(word.text(part) for part in word.parts(r"header\d*"))
    notes = [word.text(part) for part in word.parts("footnotes|endnotes")]
    body = word.text(main)
    pictured = any(part.startswith("word/media/") for part in word.archive.namelist())
    warnings = ["Pictures in the document were not read."] if pictured else []
    # A letterhead above a pasted scan is not a summary.
    return Document(tidy("\n".join([*headers, body, *notes])) if body.strip() else "", Format.DOCX, warnings)


class _Word:
    def __init__(self, data: bytes, name: str, embedded: Embedded) -> None:
        self.archive, self.name, self.embedded = open_archive(data, name), name, embedded
        self.numbering = Numbering(self.parts("numbering"), self.parts("styles"))

    def parts(self, pattern: str) -> list[Element]:
        paths = [path for path in self.archive.namelist() if re.fullmatch(rf"word/(?:{pattern})\.xml(?:\.rels)?", path)]
        return [parse_xml(self._unpack(path), self.name) for path in sorted(paths)]

    def _unpack(self, path: str) -> bytes:
        return unpack(self.archive, self.archive.getinfo(path), MAX_FILE_BYTES, f"{self.name}, unpacked,")

    def text(self, element: Element) -> str:
        tag = tag_of(element)
        if tag == "t":
            return element.text or ""
        if tag in UNSEEN or (tag == "r" and _is_retracted(element)):
            return ""
        if tag in CHARACTERS:
            return CHARACTERS[tag]
        if tag == "altChunk":
            return self._inserted_file(element)
        if tag == "tr":
            cells = [self.text(cell) for cell in element if tag_of(cell) in ("tc", "sdt", "customXml")]
            return table_row(cells, element.find("{*}trPr/{*}tblHeader") is not None) + "\n"
        text = "".join(map(self.text, element))
        if tag == "p":
            heading = setting(element, "pPr/pStyle").lower().startswith(("heading", "title"))
            marker = self.numbering.marker(element) if text.strip() else ""
            return "\n" * heading + marker + text + "\n"
        return "\n" + text if tag == "txbxContent" else text

    def _inserted_file(self, chunk: Element) -> str:
        """Report generators often put the whole note in as HTML or RTF."""
        links = {link.get("Id"): link.get("Target") for link in self.parts(r"_rels/document\d*")[0]}
        path = posixpath.normpath(posixpath.join("/word", links[attribute(chunk, "id")]))
        return self.embedded(self._unpack(path.lstrip("/"))).text + "\n"


def _is_retracted(run: Element) -> bool:
    properties = run[0] if len(run) and tag_of(run[0]) == "rPr" else ()
    return any(tag_of(mark) in RETRACTIONS and attribute(mark) not in ("0", "false", "off") for mark in properties)
