"""Keeps each code set's term index and outline on disk, since building them takes seconds and loading them does not."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from classifiers import lexicon
from classifiers.candidates.index import TermIndex
from classifiers.candidates.outline import Outline
from classifiers.candidates.terms import terms_of
from classifiers.candidates.titles import national_terms
from classifiers.home import home
from classifiers.terminology import CodeSet

Arrays = TypeVar("Arrays", TermIndex, Outline)


@cache
def _recipe(national: bool) -> str:
    """Changes with the tables and the code that an index is built from."""
    package = Path(__file__).parent.parent
    modules = (
        "candidates/terms.py",
        "candidates/index.py",
        "candidates/outline.py",
        "lexicon/words.py",
        "lexicon/forms.py",
    )
    readers = ("candidates/titles.py", "candidates/glosses.py", "candidates/units.py", "lexicon/cognates.py")
    source = b"".join((package / module).read_bytes() for module in (*modules, *(readers if national else ())))
    return hashlib.sha256(source + lexicon.fingerprint().encode()).hexdigest()[:12]


def term_index(code_set: CodeSet) -> TermIndex:
    terms = national_terms if code_set.national else terms_of
    return _cached(TermIndex, code_set, lambda: TermIndex.build(terms(code_set)))


def outline(code_set: CodeSet) -> Outline:
    return _cached(Outline, code_set, lambda: Outline.build(code_set.diagnoses))


def _cached(kind: type[Arrays], code_set: CodeSet, build: Callable[[], Arrays]) -> Arrays:
    stem = f"{kind.__name__.lower()}-{code_set.name}-{code_set.fingerprint}"
    path = home() / "cache" / f"{stem}-{_recipe(code_set.national)}.npz"
    with suppress(OSError, EOFError, ValueError, BadZipFile), np.load(path) as stored:
        return kind(**stored)
    built = build()
    path.parent.mkdir(exist_ok=True)
    for outdated in path.parent.glob(f"{stem}-*.npz"):
        if outdated != path:
            outdated.unlink(missing_ok=True)
    arrays: dict[str, Any] = {field.name: getattr(built, field.name) for field in fields(built)}
    draft = path.with_suffix(f".{uuid4().hex}")
    with draft.open("wb") as file:
        np.savez(file, **arrays)
    draft.replace(path)
    return built
