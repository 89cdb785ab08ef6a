"""From a file as it is handed in to a national list."""

import gzip
import io
import re
import zipfile
import zlib
from datetime import date
from pathlib import Path

from classifiers.documents import decode
from classifiers.documents.sheets import csv_readings, worksheets
from classifiers.errors import InputError
from classifiers.reading import read
from classifiers.reading.language import languages
from classifiers.terminology.archives import MAX_FILE_BYTES
from classifiers.terminology.national.claml import read_claml
from classifiers.terminology.national.lists import NAME, RANGE, Entry, NationalList
from classifiers.terminology.national.tables import read_table
from classifiers.terminology.parts import BUILT_IN

_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_TITLES_SAMPLED = 200


def read_list(path: Path, name: str | None, language: str | None) -> NationalList | None:
    """None if the file is no national list. Its name comes from the file's, its language from its titles."""
    entries = _entries(_content(path), path.name) if path.is_file() else []
    if all(RANGE.fullmatch(entry.code) for entry in entries):
        return None
    language = _language(language, entries)
    return NationalList(_name(name, path, language), language, f"{date.today():%Y-%m}", entries)


def _entries(content: bytes, name: str) -> list[Entry]:
    if b"<ClaML" in content[:2000].replace(b"\x00", b""):
        return read_claml(content, name)
    if content.startswith(_ZIP):
        return read_table(worksheets(content, name), name)
    return read_table(csv_readings(decode(content, name), name), name) if content else []


def _content(path: Path) -> bytes:
    content = path.read_bytes()
    try:
        if content.startswith(_GZIP):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_FILE_BYTES + 1)
        elif content.startswith(_ZIP) and b"xl/workbook.xml" not in content:
            content = _member(zipfile.ZipFile(io.BytesIO(content)))
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
        raise InputError(f"{path.name} is damaged. Download it again.") from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is too large for a code list (the limit is {MAX_FILE_BYTES >> 20} MB).")
    return content


def _member(archive: zipfile.ZipFile) -> bytes:
    """The largest table or XML file: publishers pack notes and schemas beside the list."""
    members = [each for each in archive.infolist() if each.filename.lower().endswith((".xml", ".csv", ".tsv"))]
    if not members:
        return b""
    with archive.open(max(members, key=lambda each: each.file_size)) as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _language(given: str | None, entries: list[Entry]) -> str:
    if not given:
        return read("\n".join(entry.title for entry in entries[:: len(entries) // _TITLES_SAMPLED + 1])).language
    if given.lower() not in languages():
        raise InputError(f"There is no language called {given!r}. Choose from: {', '.join(languages())}.")
    return given.lower()


def _name(given: str | None, path: Path, language: str) -> str:
    from_file = re.sub(r"[^a-z\d_]+", "-", path.name.partition(".")[0].lower()).strip("-_")[:20]
    name = given.lower() if given else from_file or f"icd10-{language}"
    if name in BUILT_IN:
        raise InputError(f"{name} is a built-in code set. Give the list another name.")
    if not NAME.fullmatch(name):
        raise InputError("A list's name takes up to 20 letters a to z, digits, hyphens and underscores.")
    return name
