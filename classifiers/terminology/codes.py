"""The values that a code set is made of, and how codes are written."""

import re
from typing import Literal, NamedTuple

WordingKind = Literal["title", "inclusion", "index", "gem"]
_NOT_PART_OF_A_CODE = re.compile(r"[\s.]+")


class Code(NamedTuple):
    code: str
    title: str
    parent: str | None
    billable: bool
    extended: bool = False
    """A seventh-character form of its parent."""


class Group(NamedTuple):
    """A chapter ("9") or a block ("I20-I25")."""

    name: str
    title: str


class Axis(NamedTuple):
    """The next position of a procedure code: what it is called, and what each character there means."""

    label: str
    options: dict[str, str]


class Wording(NamedTuple):
    text: str
    code: str
    kind: WordingKind
    procedure: bool = False
    optional: str = ""
    """Nonessential modifiers: words that may be present without changing the code."""


def bare(code: str) -> str:
    """Upper case, without dot or spaces: the form in CMS's files, and the form of ICD-10-PCS."""
    return _NOT_PART_OF_A_CODE.sub("", code).upper()


def _dotted(code: str, at: int) -> str:
    return f"{code[:at]}.{code[at:]}" if len(code) > at else code


def icd10_diagnosis(code: str) -> str:
    return _dotted(bare(code), 3)


def icd9_diagnosis(code: str) -> str:
    code = bare(code)
    return _dotted(code, 4 if code.startswith("E") else 3)


def icd9_procedure(code: str) -> str:
    return _dotted(bare(code), 2)


def add_seventh(code: str, character: str) -> str:
    return icd10_diagnosis(bare(code).ljust(6, "X") + character)
