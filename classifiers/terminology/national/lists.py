"""A national list as it is imported, and how it is stored."""

import gzip
import json
import re
from pathlib import Path
from typing import NamedTuple

from classifiers.errors import InputError
from classifiers.terminology.parts import write_whole
from classifiers.terminology.store import LISTS, store

CODE = re.compile(r"[A-Z]\d[\dA][\dA-Z.+*†/!-]{0,17}", re.IGNORECASE)
RANGE = re.compile(r"\(?([A-Z]\d[\dA])\s*[-–]\s*([A-Z]\d[\dA])\)?", re.IGNORECASE)
NAME = re.compile(r"[a-z\d][a-z\d_-]{0,19}")
_SUFFIX = ".json.gz"


class Entry(NamedTuple):
    code: str
    """As the list writes it. A range ("A00-B99") is a chapter or a block."""
    title: str
    complete: bool | None = None
    """None where the list does not say."""
    inclusions: tuple[str, ...] = ()


class NationalList(NamedTuple):
    name: str
    language: str
    release: str
    """The month of its import."""
    entries: list[Entry]


class Stored(NamedTuple):
    """What a stored list's file name says: NAME.RELEASE.LANGUAGE.DIGEST.json.gz."""

    name: str
    release: str
    language: str
    path: Path

    def entries(self) -> list[Entry]:
        try:
            rows = json.loads(gzip.decompress(self.path.read_bytes()))
        except (OSError, EOFError, ValueError) as error:
            raise InputError(f"The stored code list {self.name} is damaged. Import it again.") from error
        return [Entry(code, title, complete, tuple(inclusions)) for code, title, complete, inclusions in rows]


def stored_lists() -> dict[str, Stored]:
    paths = sorted((store() / LISTS).glob(f"*.*.*.*{_SUFFIX}"))
    found = (Stored._make([*path.name.split(".")[:3], path]) for path in paths)
    return {stored.name: stored for stored in found}


def store_list(national: NationalList) -> None:
    """Takes the place of any earlier list of that name."""
    content = json.dumps(national.entries, ensure_ascii=False).encode()
    stem = f"{national.name}.{national.release}.{national.language}"
    write_whole(store() / LISTS, stem, _SUFFIX, content, replacing=f"{national.name}.*{_SUFFIX}")


def remove_list(name: str, release: str) -> None:
    if (stored := stored_lists().get(name)) and stored.release == release:
        stored.path.unlink(missing_ok=True)
