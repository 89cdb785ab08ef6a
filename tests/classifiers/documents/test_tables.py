from datetime import date
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from classifiers.documents.dates import parse_date
from classifiers.documents.export import write_csv, write_xlsx
from classifiers.documents.tables import read_tables
from classifiers.errors import InputError
from tests.classifiers.documents import files

COLUMNS = {"account": ["account"], "code": ["code", "dx"]}
SPELLINGS = ["%Y-%m-%d", "%Y%m%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%Y 10:30", "%A, %B %d, %Y", "%d%b%Y"]


@given(st.dates(date(1900, 1, 1), date(2099, 1, 1)), st.sampled_from(SPELLINGS))
def test_dates_in_any_spelling(day, spelling):
    assert parse_date(day.strftime(spelling), day_first=True) == day


@pytest.mark.parametrize("written", ["03/04/2026", "2026-02-30", "soon", "2026"])
def test_a_doubtful_date_is_quoted_back(written):
    with pytest.raises(InputError, match=written):
        parse_date(written)


def test_unknown_headers_can_be_mapped_by_hand():
    (table,) = read_tables(b"Stays\nKonto;Diagnose\n7;M10.9\n", "a.csv", COLUMNS)
    assert (table.headers, table.columns) == (["Konto", "Diagnose"], {})
    table.columns = {"code": 1}
    assert [(row.number, row.fields) for row in table.rows()] == [(3, {"code": "M10.9"})]


def test_numbers_keep_the_zeros_that_excel_shows():
    book = Workbook()
    book.active.append(["Account", "DX"])
    book.active.append([123, 250])
    book.active["A2"].number_format, book.active["B2"].number_format = "00000", "0.00"
    (table,) = read_tables(files.saved(book), "a.xlsx", COLUMNS)
    assert next(table.rows()).fields == {"account": "00123", "code": "250.00"}


@given(st.text("ab,;|\"' \n\té", min_size=1).map("x{}x".format))
def test_what_is_written_is_read_back(text):
    for data in (b"".join(write_csv(list(COLUMNS), [[7, text]])), write_xlsx(list(COLUMNS), [[7, text]])):
        (table,) = read_tables(data, "export", COLUMNS)
        assert [row.fields for row in table.rows()] == [{"account": "7", "code": text}]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"])
def test_a_formula_stays_text(text):
    assert b"".join(write_csv([text], [[text, -1]])).decode("utf-8-sig") == f'"\'{text}"\r\n"\'{text}",-1\r\n'
    sheet = load_workbook(BytesIO(write_xlsx([text], [[text]]))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(text, "s")] * 2


def test_text_too_long_for_excel_is_refused_rather_than_cut():
    with pytest.raises(InputError, match="Export it as CSV"):
        write_xlsx(["text"], [["a" * 40_000]])
