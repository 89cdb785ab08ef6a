"""Turns the code books' phrases into wordings."""

import re
from collections.abc import Iterable, Iterator

from classifiers.terminology.codes import Wording, WordingKind
from classifiers.terminology.compiler.draft import Draft

_BRACKETED = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_RESIDUAL = re.compile(r",? ?\b(?:NOS|NEC|not elsewhere classified|not otherwise specified)\b")
_CODE_REFERENCE = re.compile(r"\b[A-Z]\d\d(?:\.|-[A-Z]\d)|\b(?:in|to|categor\w+) [A-Z]\d\d\b")


def essential(phrase: str) -> tuple[str, str]:
    """A phrase's essential words, and its bracketed ones."""
    optional: list[str] = []
    while "(" in phrase or "[" in phrase:
        inner = [first or second for first, second in _BRACKETED.findall(phrase)]
        if not inner:
            break
        optional += [words for words in inner if len(words) > 2 and not _CODE_REFERENCE.search(words)]
        phrase = _BRACKETED.sub("", phrase)
    return " ".join(_RESIDUAL.sub("", phrase).split()).replace(" ,", ",").strip(" ,:-"), " ".join(optional)


def wordings_of(phrases: Iterable[tuple[str, str]], kind: WordingKind, procedure: bool = False) -> Iterator[Wording]:
    for code, phrase in phrases:
        text, optional = essential(phrase)
        # "Any condition in I50.- due to hypertension" is an instruction; nobody writes it in a note.
        if text and not _CODE_REFERENCE.search(text):
            yield Wording(text, code, kind, procedure, optional)


def tabular_wordings(icd10: Draft) -> Iterator[Wording]:
    yield from wordings_of(((code.code, code.title) for code in icd10.codes.values() if not code.extended), "title")
    yield from wordings_of((inclusion for inclusion in icd10.inclusions if inclusion[0] in icd10.codes), "inclusion")


def icd9_wordings(icd9: Draft, procedure: bool = False) -> Iterator[Wording]:
    """Of complete codes only, since the headings' titles are not official."""
    return wordings_of(((code.code, code.title) for code in icd9.codes.values() if code.billable), "title", procedure)


def pcs_wordings(pcs: Draft) -> Iterator[Wording]:
    return wordings_of(((code.code, code.title) for code in pcs.codes.values() if len(code.code) == 4), "title", True)


def distinct(wordings: Iterable[Wording]) -> Iterable[Wording]:
    """The first of each text for each code."""
    first: dict[tuple[str, str, bool], Wording] = {}
    for wording in wordings:
        first.setdefault((wording.text.lower(), wording.code, wording.procedure), wording)
    return first.values()
