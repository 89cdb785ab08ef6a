"""Rich Text Format."""

import re

from striprtf.striprtf import rtf_to_text

from classifiers.documents.formats.layout import table_row, tidy
from classifiers.documents.results import Document, Embedded, Format
from classifiers.errors import InputError
from classifiers.limits import MAX_RTF_CHARACTERS

CELL, ROW = "\ue000", "\ue001"
# striprtf drops list numbers, flattens tables and keeps retracted text.
PREPARATIONS = [
    (re.compile(r"\{\\(?:listtext|pntext)(?![a-z])"), r"{\\plain "),
    (re.compile(r"\\(deleted|strike|v)1?(?![a-z0-9])(?:\\[{}\\]|(?!\\(?:\1[0]|plain|par\b|cell\b))[^{}])*+"), ""),
    (re.compile(r"\\(?:nest)?cell(?![a-z]) ?"), CELL),
    (re.compile(r"\\(?:nest)?row(?![a-z]) ?"), ROW + r"\\par "),
]
PICTURE_DATA = re.compile(r"(?:[0-9a-fA-F]{64,}\s*)++")
TABLE_ROW = re.compile(f"^[^\n{CELL}]*+{CELL}[^{ROW}]*+{ROW}", re.M)
SYMBOL_BULLETS = re.compile("[\uf0b7\uf0a7]")


def read(data: bytes, name: str, embedded: Embedded) -> Document:
    # A byte beyond ASCII is in the document's own code page, just as its escape would be.
    source = re.sub(rb"[\x80-\xff]", lambda byte: b"\\'%02x" % byte[0][0], data[data.index(b"{") :]).decode()
    source = PICTURE_DATA.sub("", source)
    if len(source) > MAX_RTF_CHARACTERS:
        raise InputError(f"{name} has more than the limit of {MAX_RTF_CHARACTERS:,} characters of text and formatting.")
    braces = re.sub(r"\\[\\{}]", "", source)
    if braces.count("{") > braces.count("}"):
        raise InputError(f"{name} was cut short. Save it again.")
    for pattern, replacement in PREPARATIONS:
        source = pattern.sub(replacement, source)
    text = rtf_to_text(source, errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = TABLE_ROW.sub(lambda row: table_row(row[0].split(CELL)[:-1]), text)
    return Document(tidy(SYMBOL_BULLETS.sub("-", text).replace(CELL, "\t").replace(ROW, "")), Format.RTF)
