"""Compiles a release's source files into the tables that a CodeSet reads."""

import sqlite3
from collections.abc import Iterator
from functools import cache

from classifiers.terminology.codes import Wording
from classifiers.terminology.compiler.draft import SCHEMA, Draft
from classifiers.terminology.compiler.gem import Gem
from classifiers.terminology.compiler.icd9 import read_icd9_diagnoses, read_icd9_procedures
from classifiers.terminology.compiler.pcs import read_pcs
from classifiers.terminology.compiler.tabular import read_order_file, read_tabular
from classifiers.terminology.compiler.wordings import distinct, icd9_wordings, pcs_wordings, tabular_wordings
from classifiers.terminology.parts import Kind, Part


def compile_code_set(connection: sqlite3.Connection, name: str, parts: dict[Kind, Part]) -> None:
    connection.executescript(SCHEMA)
    icd10 = read_tabular(parts[Kind.TABULAR].read())
    if Kind.ORDER in parts:
        icd10 = read_order_file(parts[Kind.ORDER].read(), icd10)
    icd9 = read_icd9_diagnoses(parts[Kind.ICD9_DIAGNOSES].read())
    write = _write_icd9cm if name == "icd9cm" else _write_icd10cm
    wordings = distinct(write(connection, parts, icd10, icd9))
    connection.executemany("INSERT INTO wordings VALUES (?, ?, ?, ?, ?)", wordings)


def _write_icd10cm(
    connection: sqlite3.Connection, parts: dict[Kind, Part], icd10: Draft, icd9: Draft
) -> Iterator[Wording]:
    icd10.write(connection, "diagnoses")
    yield from tabular_wordings(icd10)
    gem = Gem(icd10, icd9)
    for wording in icd9_wordings(icd9):
        if code := gem.only_icd10(wording.code):
            yield wording._replace(code=code, kind="gem")
    tables = parts.get(Kind.PCS_TABLES)
    pcs = read_pcs(parts[Kind.PCS_TITLES].read(), tables.read() if tables else None)
    pcs.write(connection, "procedures")
    yield from pcs_wordings(pcs)


def _write_icd9cm(
    connection: sqlite3.Connection, parts: dict[Kind, Part], icd10: Draft, icd9: Draft
) -> Iterator[Wording]:
    icd9.write(connection, "diagnoses")
    yield from icd9_wordings(icd9)
    gem = Gem(icd10, icd9)
    connection.executemany("INSERT INTO conversions VALUES (?, ?, ?)", gem.conversions())
    only_icd9 = cache(gem.only_icd9)
    for wording in tabular_wordings(icd10):
        if code := only_icd9(wording.code):
            yield wording._replace(code=code, kind="gem")
    procedures = read_icd9_procedures(parts[Kind.ICD9_PROCEDURES].read())
    procedures.write(connection, "procedures")
    yield from icd9_wordings(procedures, procedure=True)
