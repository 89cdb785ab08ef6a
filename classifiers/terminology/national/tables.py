"""Reads a code list from a table. The columns are known by what they hold, so the header may be anything or absent."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from classifiers.documents.sheets import Sheet
from classifiers.errors import InputError
from classifiers.reading import fold
from classifiers.terminology.national.lists import CODE, RANGE, Entry

_ROWS_SAMPLED = 300
_TITLE_HEADER = re.compile(r"tit(?:le|re|ulo|el)|descri|libelle|intitule|label|name|nombre|disease|long|名称")
_ATIH_HEADER = {"type", "ssr", "psy"}
_ATIH_FORBIDDEN = 3
_WITHDRAWN = re.compile(r"\*\*\* ?SU\d\d ?\*\*\*")
"""How ATIH marks the title of a code that no longer exists."""
_Row = tuple[int, list[str]]


def read_table(readings: list[Sheet], name: str) -> list[Entry]:
    """From the best of a file's sheets, or of the ways to cut it. Empty if none is a table of codes and titles."""
    rows = list(_rows(max(readings, key=_merit))) if readings else []
    if not _coded_rows(rows):
        return []
    column = _code_column(rows)
    first = next(at for at, (_, cells) in enumerate(rows) if _is_code(_cell(cells, column)))
    above = ([fold(cell) for cell in cells] for _, cells in rows[:first] if len(cells) > 1)
    header = max(above, key=lambda cells: sum(bool(_TITLE_HEADER.search(cell)) for cell in cells), default=[])
    body = [(line, cells) for line, cells in rows[first:] if _is_code(_cell(cells, column))]
    if 2 * len(body) < len(rows) - first:
        return []
    title = _title_column(body, header, column)
    if 10 * len({_cell(cells, title) for _, cells in body}) < len(body):
        raise InputError(f"{name} has codes, but no column of titles.")
    flag = header.index("type") if _ATIH_HEADER.issubset(header) else None
    width = max(len(header), Counter(len(cells) for _, cells in body).most_common(1)[0][0])
    entries = []
    for line, cells in body:
        code, words = cells[column], _cell(cells, title)
        if not words:
            raise InputError(f"{name}, row {line}: {code} has no title.")
        if len(cells) > width and title == width - 1:
            raise InputError(f"{name}, row {line}: the title of {code} holds the separator. Put it in quotation marks.")
        if not _WITHDRAWN.match(words):
            entries.append(Entry(code, words, None if flag is None else _is_allowed(_cell(cells, flag))))
    return entries


def _rows(sheet: Sheet) -> Iterator[_Row]:
    """Each row that holds anything, with its number, and without the empty cells at its end."""
    for number, row in enumerate(sheet(), 1):
        cells = [" ".join(cell.split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _merit(sheet: Sheet) -> int:
    opening: list[_Row] = []
    with suppress(InputError):  # Reported when the rows are read, if this separator is the right one.
        opening.extend(islice(_rows(sheet), _ROWS_SAMPLED))
    return _coded_rows(opening)


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _is_allowed(atih_type: str) -> bool | None:
    try:
        return float(atih_type.replace(",", ".")) != _ATIH_FORBIDDEN
    except ValueError:
        return None


def _is_code(cell: str) -> bool:
    return bool(CODE.fullmatch(cell) or RANGE.fullmatch(cell))


def _coded_rows(rows: list[_Row]) -> int:
    return sum(len(cells) > 1 and any(map(_is_code, cells)) for _, cells in rows)


def _code_column(rows: list[_Row]) -> int:
    """The one with the most different codes: a column of parents repeats itself."""
    distinct = {(column, cell) for _, cells in rows for column, cell in enumerate(cells) if _is_code(cell)}
    counts = Counter(column for column, _ in distinct)
    return max(sorted(counts), key=counts.__getitem__)


def _title_column(body: list[_Row], header: list[str], code_column: int) -> int:
    """Of the columns that the header calls titles, or else of all, the one with the most to say in different words."""
    letters: Counter[int] = Counter()
    for column, cell in {(column, cell) for _, cells in body for column, cell in enumerate(cells)}:
        if column != code_column and not _is_code(cell):
            letters[column] += sum(map(str.isalpha, cell))
    named = [column for column in letters if _TITLE_HEADER.search(_cell(header, column))]
    return max(sorted(named or letters), key=letters.__getitem__, default=code_column + 1)
