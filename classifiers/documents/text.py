"""Plain text: decoded, and fit to store."""

import re

from charset_normalizer import from_bytes

from classifiers.documents.results import EmptyDocumentError
from classifiers.errors import InputError
from classifiers.limits import MAX_CHARACTERS

ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
# GB18030 is offered only for three Chinese characters in a row: it also fits a curly apostrophe in Windows-1252.
CHINESE_ENCODING = re.compile(rb"[\xb0-\xf7][\xa1-\xfe]{5}")
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b]")
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
SOURCE_OF_A_FILE = re.compile(
    r"\s*(?:%PDF-|\{\\rtf|<\?xml|<!doctype|<([a-z][\w:]*+)[^<>]*>\s*<.*</\1>\s*$)", re.I | re.S
)


def decode(data: bytes, name: str) -> str:
    # Any share of odd characters is allowed here: a stray NUL does not make a note unreadable.
    encodings = [*ENCODINGS, "gb18030"] if CHINESE_ENCODING.search(data) else ENCODINGS
    match = from_bytes(data, cp_isolation=encodings, threshold=100.0, preemptive_behaviour=False).best()
    if match is None:
        raise InputError(f"{name} is not in a format that can be read. Save it as PDF, DOCX or UTF-8 text.")
    return str(match).removeprefix("\ufeff")


def check_size(size: int, limit: int, name: str) -> None:
    if size > limit:
        raise InputError(f"{name} is larger than the limit of {limit // 2**20:,} MB.")


def check_length(text: str, name: str = "The document") -> None:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")


def checked_text(text: str, name: str = "The document") -> str:
    """The text, fit to store, with every offset unchanged."""
    check_length(text, name)
    if SOURCE_OF_A_FILE.match(text):
        raise InputError(f"{name} is not plain text but the source of a file. Upload the file itself.")
    if len(CONTROLS.findall(text)) > 2 + len(text) // 100:
        raise InputError(f"{name} is not in a format that can be read. Save it as PDF, DOCX or UTF-8 text.")
    text = UNSTORABLE.sub(" ", text)
    if not text.strip():
        raise EmptyDocumentError(f"{name} is empty.")
    return text


def text_warnings(text: str) -> list[str]:
    """What a coder should know about text that is about to pass through `checked_text`."""
    warnings = []
    if count := len(UNSTORABLE.findall(text)):
        warnings.append(f"NUL or other invalid characters were replaced by spaces ({count:,}).")
    if "\ufffd" in text:
        warnings.append("Some characters were already lost in the file; they show as \ufffd.")
    return warnings
