"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from classifiers.documents.formats.layout import table_row, tidy
from classifiers.documents.results import Document, Embedded, Format
from classifiers.errors import InputError

CELL, ROW = "\ue000", "\ue001"
# striprtf drops list numbers, flattens tables, keeps retracted text and is slow on pictures.
PREPARATIONS = [
    (re.compile(r"(?:[0-9a-f]{64,}\s*)++"), ""),
    (re.compile(r"\{\\(?:listtext|pntext)(?![a-z])"), r"{\\plain "),
    (re.compile(r"\\(deleted|strike|v)1?(?![a-z0-9])(?:\\[{}\\]|(?!\\(?:\1[0]|plain|par\b|cell\b))[^{}])*+"), ""),
    (re.compile(r"\\(?:nest)?cell(?![a-z]) ?"), CELL),
    (re.compile(r"\\(?:nest)?row(?![a-z]) ?"), ROW + r"\\par "),
]
TABLE_ROW = re.compile(f"^[^\n{CELL}]*+{CELL}[^{ROW}]*+{ROW}", re.M)
SYMBOL_BULLETS = re.compile("[\uf0b7\uf0a7]")


def read(data: bytes, name: str, embedded: Embedded) -> Document:
    # A byte beyond ASCII is in the document's own code page, just as its escape would be.
    source = re.sub(rb"[\x80-\xff]", lambda byte: b"\\'%02x" % byte[0][0], data[data.index(b"{") :]).decode()
    braces = re.sub(r"\\[\\{}]", "", source)
    if braces.count("{") > braces.count("}"):
        raise InputError(f"{name} was cut short. Save it again.")
    for pattern, replacement in PREPARATIONS:
        source = pattern.sub(replacement, source)
    text = rtf_to_text(source, errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = TABLE_ROW.sub(lambda row: table_row(row[0].split(CELL)[:-1]), text)
    return Document(tidy(SYMBOL_BULLETS.sub("-", text).replace(CELL, "\t").replace(ROW, "")), Format.RTF)
