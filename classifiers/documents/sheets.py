"""The cells of CSV and XLSX files, as text, a row at a time."""

import csv
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time
from functools import partial
from io import BytesIO
from typing import Any

from classifiers.documents.archives import open_archive, unpack
from classifiers.documents.text import check_size
from classifiers.errors import InputError
from classifiers.limits import MAX_COLUMNS, MAX_WORKBOOK_BYTES, MAX_WORKBOOK_TAGS

SEPARATORS = ",;\t|"
PHYSICAL_LINE = re.compile(r"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+")
Sheet = Callable[[], Iterator[list[str]]]
"""Starts at the first row each time that it is called."""


def csv_readings(text: str, name: str) -> list[Sheet]:
    """The file as each separator would cut it. Only its header can tell which is right."""
    separators = [separator for separator in SEPARATORS if separator in text] or [","]
    return [partial(_csv_rows, text, separator, name) for separator in separators]


def _csv_rows(text: str, separator: str, name: str) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        for line in PHYSICAL_LINE.finditer(text):
            if line[0].count(separator) > MAX_COLUMNS * 1000:
                raise InputError(f"{name} has more than the limit of {MAX_COLUMNS:,} columns.")
            yield line[0]
        ended = True

    for count, row in enumerate(csv.reader(lines(), delimiter=separator, skipinitialspace=True), 1):
        if ended:
            raise InputError(
                f"{name}, row {count}: a quotation mark is never closed, so the rows cannot be told apart."
            )
        yield row


def worksheets(data: bytes, name: str) -> list[Sheet]:
    from openpyxl import load_workbook

    _check_workbook(data, name)
    try:
        book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    except Exception:  # openpyxl has no one error for a damaged file.
        raise InputError(f"{name} is damaged and cannot be read. Save it again.") from None
    return [partial(_sheet_rows, sheet, name) for sheet in book.worksheets if sheet.sheet_state == "visible"]


def _check_workbook(data: bytes, name: str) -> None:
    archive = open_archive(data, name)
    check_size(sum(entry.file_size for entry in archive.infolist()), MAX_WORKBOOK_BYTES, f"{name}, unpacked,")
    tags = 0
    for entry in archive.infolist():
        tags += unpack(archive, entry, MAX_WORKBOOK_BYTES, name).count(b"<")
        if tags > MAX_WORKBOOK_TAGS:
            raise InputError(f"{name} has more cells than the limit for a workbook. Save it as CSV, or split it.")


def _sheet_rows(sheet: Any, name: str) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Many programs state the size wrongly.
    try:
        for row in sheet.iter_rows():
            yield [_shown(cell) for cell in row[: MAX_COLUMNS + 1]]
    except Exception:
        raise InputError(f"{name} is damaged and cannot be read. Save it again.") from None


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F])_", lambda escape: chr(int(escape[1], 16)), value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, int | float) and (zeros := re.fullmatch(r"(0+)(?:\.(0+))?", cell.number_format or "")):
        # An account number 00123, or the code 250.00, is a number whose format holds its zeros.
        padded = f"{value:0{len(zeros[0])}.{len(zeros[2] or '')}f}"
        if float(padded) == value:
            return padded
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
