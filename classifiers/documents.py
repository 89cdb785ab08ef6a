"""Turns what a user hands in into the text that is stored and coded."""

import re

from charset_normalizer import from_bytes

from classifiers.errors import InputError
from classifiers.limits import MAX_CHARACTERS, MAX_FILE_BYTES

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b]")
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
MARKUP = re.compile(r"\s*(%PDF-|\{\\rtf|<[?!]?[a-zA-Z][^<>]*>\s*<)")


def decode(data: bytes, name: str) -> str:
    # Any share of odd characters is allowed here: a stray NUL does not make a note unreadable.
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=100.0, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{name} is not a text file. Save it as plain text (.txt) and try again.")
    return str(match)


def read_document(data: bytes, name: str) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return checked_text(decode(data, name), name)


def check_length(text: str, name: str = "The document") -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")


def checked_text(text: str, name: str = "The document") -> str:
    """The text, fit to store, with every offset unchanged."""
    check_length(text, name)
    if MARKUP.match(text) or len(CONTROLS.findall(text)) > 2 + len(text) // 100:
        raise InputError(f"{name} is not plain text. Save it as plain text (.txt) and try again.")
    text = UNSTORABLE.sub(" ", text)
    if not text.strip():
        raise InputError(f"{name} is empty.")
    return text
