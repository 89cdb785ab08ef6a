"""Tables for download. Whatever a cell's text starts with, a spreadsheet never runs it."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from io import BytesIO, StringIO
from itertools import chain

from classifiers.errors import InputError
from classifiers.limits import MAX_ROWS

Cell = str | int | float | date | None
MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
FORMULA_OPENINGS = ("=", "+", "-", "@")
LONGEST_XLSX_CELL = 32_767


def write_csv(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """Streams UTF-8 with the mark by which Excel knows it."""
    yield "\ufeff".encode()
    for row in chain([headers], rows):
        line = StringIO()
        # All text is quoted, or a spreadsheet that splits at semicolons would start a new cell inside it.
        csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_inert, row))
        yield line.getvalue().encode(errors="replace")


def _inert(cell: Cell) -> Cell:
    if isinstance(cell, str) and (cell.lstrip().startswith(FORMULA_OPENINGS) or cell.startswith(("\t", "\r"))):
        return "'" + cell
    return cell


def write_xlsx(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    from xlsxwriter import Workbook

    file = BytesIO()
    # In memory, so that no patient data is left in temporary files.
    with Workbook(file, {"in_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold, day, moment = map(
            book.add_format, ({"bold": True}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm"})
        )
        for column, header in enumerate(headers):
            sheet.set_column(column, column, max(len(header) + 2, 17))
            sheet.write_string(0, column, header, bold)
        for number, row in enumerate(rows, 1):
            if number >= MAX_ROWS or any(isinstance(cell, str) and len(cell) > LONGEST_XLSX_CELL for cell in row):
                raise InputError(f"Row {number + 1:,} does not fit in an Excel sheet. Export it as CSV.")
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell)
                elif isinstance(cell, date):
                    sheet.write_datetime(number, column, cell, moment if isinstance(cell, datetime) else day)
                else:
                    sheet.write(number, column, cell)
    return file.getvalue()
