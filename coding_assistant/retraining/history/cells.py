"""The codes in a cell, as people and spreadsheets write them."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from classifiers.terminology import CodeSet

_SEPARATORS = re.compile(r"[,;|/\r\n\t]")
_CODE = re.compile(r"(?=[A-Z]*\d)[A-Z\d]{2,7}(?:\.[A-Z\d]{0,4})?")
_BRACKETED = re.compile(r"[(\[]\s*([A-Z][\d.A-Z]{2,7})\s*[)\]]\s*$")
_WRAPPING = "'\"[]() *+†"
PCS_LENGTH = 7


def written_codes(cell: str) -> Iterator[str]:
    """From "I10, E11.9", "I10 E119", "I10 - Hypertension; E11.9 (Y)" or "Hypertension (I10)"."""
    for piece in _SEPARATORS.split(cell.upper()):
        words = [word.strip(_WRAPPING) for word in re.split(r"[\s:=-]+", piece.strip())]
        codes = [word for word in words if _CODE.fullmatch(word)]
        if len(codes) == sum(len(word) > 1 for word in words):
            yield from codes
        elif (bracketed := _BRACKETED.search(piece)) and _CODE.fullmatch(bracketed[1]):
            yield bracketed[1]
        elif (words[0] in codes and not words[0].isdigit()) or re.fullmatch(r"[\d.]{3,}", words[0]):
            yield words[0]


@lru_cache(maxsize=1 << 16)
def identify(code_set: CodeSet, written: str, procedure: bool | None, day: date | None) -> tuple[str, bool] | None:
    """The code and whether it is a procedure. Spreadsheets drop leading zeros, so they are put back."""
    readings = []
    for kind in (False, True) if procedure is None else (procedure,):
        whole, dot, rest = written.partition(".")
        padded = written
        if whole.isdigit() and dot:
            padded = whole.zfill(2 if kind else 3) + dot + rest
        elif whole.isdigit() and kind and code_set.name == "icd10cm" and len(whole) > 4:
            padded = whole.zfill(PCS_LENGTH)
        if found := code_set.describe(padded, day, kind):
            readings.append((found.code != written, not found.billable, kind, found.code))
    return (min(readings)[3], min(readings)[2]) if readings else None
