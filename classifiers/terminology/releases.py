"""Importing, listing, removing and comparing releases."""

import gzip
import hashlib
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from classifiers.errors import InputError
from classifiers.terminology.archives import Finder, Found
from classifiers.terminology.code_set import CodeSet, open_code_set
from classifiers.terminology.codes import Code
from classifiers.terminology.compiler import holds_codes
from classifiers.terminology.parts import Kind, all_parts, first_day, store_folder

_PART_NAMES = {
    Kind.TABULAR: "tabular list",
    Kind.ORDER: "order file",
    Kind.INDEX: "Alphabetic Index",
    Kind.NEOPLASMS: "neoplasm table",
    Kind.DRUGS: "drug table",
    Kind.EXTERNAL_CAUSES: "external-cause index",
    Kind.PCS_TABLES: "PCS tables",
    Kind.PCS_TITLES: "PCS titles",
    Kind.PCS_INDEX: "PCS index",
    Kind.PCS_DEFINITIONS: "PCS definitions",
    Kind.ICD9_DIAGNOSES: "diagnoses",
    Kind.ICD9_PROCEDURES: "procedures",
}


class Release(NamedTuple):
    name: str
    release: str
    parts: tuple[str, ...]
    """What it has of its own, in words for people."""
    built_in: bool
    """Nothing of it was imported."""

    @property
    def starts(self) -> date:
        return first_day(self.release)


class Changes(NamedTuple):
    """Among complete codes, diagnoses first."""

    added: list[Code]
    retired: list[Code]
    retitled: list[tuple[Code, Code]]
    """Old and new."""


def list_releases() -> list[Release]:
    """By code set, oldest first."""
    parts = defaultdict(list)
    for part in sorted(all_parts(), key=lambda part: list(Kind).index(part.kind)):
        parts[part.kind.code_set, part.release].append(part)
    return [
        Release(*key, tuple(_PART_NAMES[part.kind] for part in own), not any(part.imported for part in own))
        for key, own in sorted(parts.items())
    ]


def import_release(paths: Iterable[Path | str] | Path | str) -> list[Release]:
    """Stores the code-set files found in these archives, folders or files, and returns the releases they belong to.

    Nothing is stored unless all of them can be used.
    """
    finder = Finder()
    files: list[Found] = []
    for path in map(Path, [paths] if isinstance(paths, Path | str) else paths):
        found = list(finder.find(path.expanduser().absolute()))
        if not found:
            raise InputError(
                f"{path.name} holds no code-set file. Expected ICD-10-CM or ICD-10-PCS XML, an order file, "
                "or ICD-9-CM's long descriptions, as CDC and CMS publish them."
            )
        files += found
    for file in files:
        if not holds_codes(file.kind, file.content):
            raise InputError(f"{file.name} is incomplete: it is no usable {_PART_NAMES[file.kind]}. Download it again.")
    for file in files:
        _store(file)
    touched = {(file.kind.code_set, file.release) for file in files}
    return [release for release in list_releases() if (release.name, release.release) in touched]


def remove_release(name: str, release: str) -> None:
    """Forgets what was imported for a release. Built-in parts stay."""
    for path in store_folder().glob("*.gz"):
        if path.name.split(".")[:2] == [name, release]:
            path.unlink(missing_ok=True)


def compare_releases(old: Release | CodeSet, new: Release | CodeSet) -> Changes:
    before, after = _complete_codes(old), _complete_codes(new)
    return Changes(
        added=[code for key, code in after.items() if key not in before],
        retired=[code for key, code in before.items() if key not in after],
        retitled=[(code, after[key]) for key, code in before.items() if after.get(key, code).title != code.title],
    )


def _complete_codes(release: Release | CodeSet) -> dict[str, Code]:
    code_set = release if isinstance(release, CodeSet) else open_code_set(release.name, release.starts)
    return {code.code: code for tree in (code_set.diagnoses, code_set.procedures) for code in tree if code.billable}


def _store(file: Found) -> None:
    folder = store_folder()
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{file.kind.code_set}.{file.release}.{file.kind}"
    path = folder / f"{stem}.{hashlib.sha256(file.content).hexdigest()[:16]}.gz"
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".draft", delete=False) as draft:
        draft.write(gzip.compress(file.content, compresslevel=3))
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
    for earlier in folder.glob(f"{stem}.*.gz"):
        if earlier != path:
            earlier.unlink(missing_ok=True)
