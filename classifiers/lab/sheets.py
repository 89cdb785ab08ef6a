"""A phenotype sheet: a CSV file with a column of texts and a column for each condition."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from classifiers.documents import checked_text, decode
from classifiers.errors import InputError
from classifiers.limits import MAX_CHARACTERS, MAX_FILE_BYTES

TEXT_COLUMNS = ("text", "note text", "note", "notes", "document", "report", "discharge summary", "summary")
SEPARATORS = ",;\t|"
HEADER_REACH = 30
MOST_CLASSES = 12
ANSWERS = dict.fromkeys(("y", "yes", "true"), "yes") | dict.fromkeys(("n", "no", "false"), "no")
DIGITS = {"1": "yes", "1.0": "yes", "0": "no", "0.0": "no"}
BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "-")


class Sheet(NamedTuple):
    texts: list[str]
    conditions: dict[str, list[str]]
    """Each text's class, which is empty where none was given."""
    skipped: dict[str, str]
    """The other columns, and why each is no condition."""


def read_sheet(data: bytes, name: str, text_column: str | None = None) -> Sheet:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    header, place, rows = _table(decode(data, name), name, (_key(text_column),) if text_column else TEXT_COLUMNS)
    sheet, kept = Sheet([], {}, {}), []
    for line, row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(f"{name}, line {line}, has more cells than the header. Put its text in double quotes.")
        row += [""] * len(header)
        if row[place].strip() and row[: len(header)] != header:
            sheet.texts.append(checked_text(row[place], f"{name}, line {line},"))
            kept.append(row)
    titles = {column: title.strip() for column, title in enumerate(header) if title.strip() and column != place}
    if repeated := [title for title, count in Counter(map(_key, titles.values())).items() if count > 1]:
        raise InputError(f"{name} has two columns called {repeated[0][:40]!r}. Rename one.")
    for column, title in titles.items():
        classes = _classes([row[column] for row in kept])
        if fault := _fault(Counter(filter(None, classes))):
            sheet.skipped[title] = fault
        else:
            sheet.conditions[title] = classes
    if not sheet.conditions:
        raise InputError(f"{name} has no condition: a column with 2 to {MOST_CLASSES} classes, such as yes and no.")
    return sheet


def _table(text: str, name: str, wanted: tuple[str, ...]) -> tuple[list[str], int, Iterator[tuple[int, list[str]]]]:
    """The header, the place of its text column, and the rows below. Titles above the header are passed over."""
    for separator in SEPARATORS:
        rows = _rows(text, separator)
        try:
            for _, row in islice(rows, HEADER_REACH):
                keys = list(map(_key, row))
                if sum(map(bool, keys)) > 1 and (found := [key for key in wanted if key in keys]):
                    return row, keys.index(found[0]), _strictly(rows, name)
        except csv.Error:
            continue
    raise InputError(f"{name} needs a header with a column called {wanted[0]!r}, and a column for each condition.")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    return ((reader.line_num, row) for row in reader)


def _strictly(rows: Iterator[tuple[int, list[str]]], name: str) -> Iterator[tuple[int, list[str]]]:
    line = 1
    try:
        for line, row in rows:
            yield line, row
    except csv.Error:
        raise InputError(f"{name} has a misplaced quote, or too long a cell, after line {line}.") from None


def _key(cell: str) -> str:
    return " ".join(cell.replace("_", " ").casefold().split())


def _classes(cells: list[str]) -> list[str]:
    values = ["" if (value := _key(cell)) in BLANKS else ANSWERS.get(value, value) for cell in cells]
    # 0 and 1 are no and yes, unless they are grades among others.
    return [DIGITS.get(value, value) for value in values] if set(values) <= {"", "yes", "no", *DIGITS} else values


def _fault(counts: Counter[str]) -> str:
    if len(counts) > MOST_CLASSES:
        return f"it has more than {MOST_CLASSES} different values."
    return "" if sum(count > 1 for count in counts.values()) > 1 else "fewer than two of its values occur twice."
