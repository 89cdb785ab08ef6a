"""The corpus file: JSON Lines, one coded or uncoded document a line."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from classifiers.documents import checked_text, decode, read_document
from classifiers.errors import InputError

CORPUS_OPENING = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:id|text)"')
Parts = list[tuple[int, int]]


@dataclass
class Record:
    id: str | int
    text: str
    language: str | None = None
    principal: str | None = None
    diagnoses: list[str] = field(default_factory=list)
    procedures: list[str] = field(default_factory=list)
    evidence: dict[str, list[Parts]] = field(default_factory=dict)
    """Each code's mentions; a mention is one or more (start, end) parts."""
    absent: list[str] = field(default_factory=list)
    """Categories that are mentioned but must not be coded."""


def read_records(path: Path) -> list[Record]:
    """The documents of a corpus file, or a plain file as one document."""
    data = read_file(path)
    if path.suffix.lower() in (".jsonl", ".ndjson") or CORPUS_OPENING.match(data):
        return _records(data, path.name)
    return [Record(path.name, read_document(data, path.name))]


def read_corpus(path: Path) -> list[Record]:
    return _records(read_file(path), path.name)


def _records(data: bytes, name: str) -> list[Record]:
    records = []
    # Not splitlines(): a JSON string may hold a bare U+2028.
    for number, line in enumerate(decode(data, name).split("\n"), 1):
        if line.strip():
            records.append(_record(line, f"{name}, line {number}"))
    if not records:
        raise InputError(f"{name} holds no documents.")
    return records


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _record(line: str, where: str) -> Record:
    try:
        fields = json.loads(line)
    except (json.JSONDecodeError, RecursionError):
        raise InputError(f"{where} is not valid JSON. A corpus has one JSON object a line.") from None
    if not isinstance(fields, dict):
        raise InputError(f"{where} is not a JSON object. A corpus has one JSON object a line.")
    fields = {key.strip().lower(): value for key, value in fields.items() if value is not None}
    if not isinstance(fields.get("id"), str | int) or not isinstance(fields.get("text"), str):
        raise InputError(f'{where} needs an "id" and a "text".')
    for key in ("language", "principal"):
        if not isinstance(fields.get(key, ""), str):
            raise InputError(f'{where}: "{key}" must be a string.')
    # One blank document must not fail a whole corpus; it simply has no codes.
    text = checked_text(fields["text"], where) if fields["text"].strip() else fields["text"]
    return Record(
        id=fields["id"],
        text=text,
        language=fields.get("language", "").strip().lower()[:2] or None,
        principal=fields.get("principal", "").strip() or None,
        diagnoses=_codes(fields, "diagnoses", where),
        procedures=_codes(fields, "procedures", where),
        evidence=_evidence(fields.get("evidence", {}), len(text), where),
        absent=_codes(fields, "absent", where),
    )


def _codes(fields: dict[str, Any], key: str, where: str) -> list[str]:
    codes = fields.get(key, [])
    if not isinstance(codes, list) or not all(isinstance(code, str) for code in codes):
        raise InputError(f'{where}: "{key}" must be a list of codes in quotes.')
    return [code.strip() for code in codes if code.strip()]


def _evidence(given: Any, length: int, where: str) -> dict[str, list[Parts]]:
    try:
        evidence = {
            code: [[(int(start), int(end)) for start, end in parts] for parts in mentions if parts]
            for code, mentions in given.items()
        }
    except (AttributeError, TypeError, ValueError):
        raise InputError(f'{where}: "evidence" must map each code to mentions such as [[[10, 16]]].') from None
    for code, mentions in evidence.items():
        if any(not 0 <= start <= end <= length for parts in mentions for start, end in parts):
            raise InputError(f"{where}: the evidence for {code[:10]} lies outside the text.")
    return evidence
