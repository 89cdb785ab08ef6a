"""The backup file: a gzipped tar, written and read as a stream, that opens with its header and ends with a checksum."""

import gzip
import hashlib
import json
import shutil
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from io import BytesIO
from typing import IO

from classifiers.errors import InputError
from coding_assistant.storage.files import AREAS

FORMAT = 1
HEADER, KEY, SEQUENCES, CHECKSUM = "backup.json", "secret-key", "sequences.json", "checksum"
FILES, TABLES = "files/", "tables/"
"""The entries come in this order: header, key, files, tables, sequences, checksum."""
BLOCK = 1 << 16
_UNREADABLE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, KeyError, TypeError)


@dataclass
class Header:
    made_at: str
    migrations: list[list[str]]
    """The [app, name] pairs that the database had, which say what its tables are."""
    format: int = FORMAT


@dataclass
class Contents:
    header: Header
    key: str = ""
    sequences: dict[str, int] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar, self.digest = tar, hashlib.sha256()

    def add(self, name: str, content: bytes) -> None:
        self.add_file(name, BytesIO(content), len(content))

    def add_file(self, name: str, content: IO[bytes], size: int) -> None:
        self.digest.update(_summary(name, content))
        content.seek(0)
        entry = tarfile.TarInfo(name)
        entry.size, entry.mode = size, 0o600
        self._tar.addfile(entry, content)
        _forget_entries(self._tar)


@contextmanager
def writing(stream: IO[bytes], header: Header) -> Iterator[Writer]:
    """After an error there is no checksum, so what was written never passes for a backup."""
    with (
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=stream) as packed,
        tarfile.open(fileobj=packed, mode="w|", bufsize=BLOCK) as tar,
    ):
        writer = Writer(tar)
        writer.add(HEADER, json.dumps(asdict(header)).encode())
        yield writer
        writer.add(CHECKSUM, writer.digest.hexdigest().encode())


def entries(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each can be read once, until the next is taken. Nothing is unpacked by its name."""
    file.seek(0)
    with (
        gzip.GzipFile(fileobj=file, mode="rb") as packed,
        tarfile.open(fileobj=packed, mode="r|", bufsize=BLOCK) as tar,
    ):
        while entry := tar.next():
            if not entry.isfile() or (content := tar.extractfile(entry)) is None:
                raise ValueError("Not a plain file")
            yield entry.name, content
            _forget_entries(tar)
        shutil.copyfileobj(packed, BytesIO())  # At its end, gzip checks its own sum.


def header_of(file: IO[bytes]) -> Header:
    try:
        name, content = next(entries(file))
        values = json.load(content) if name == HEADER else {}
        if values["format"] > FORMAT:
            raise InputError("The backup was made by a newer release. Install that release to restore it.")
        return Header(**values)
    except InputError:
        raise
    except (*_UNREADABLE, StopIteration):
        raise InputError("This is not a backup of Coding Assistant, or it is damaged or cut short.") from None


def verified(file: IO[bytes]) -> Contents:
    """Reads all of it."""
    found, digest, is_whole = Contents(header_of(file)), hashlib.sha256(), False
    try:
        for name, content in entries(file):
            if name in (KEY, SEQUENCES, CHECKSUM):
                text = content.read().decode()
                content = BytesIO(text.encode())
            is_whole = name == CHECKSUM and text == digest.hexdigest()
            digest.update(_summary(name, content))
            if name == KEY:
                found.key = text
            elif name == SEQUENCES:
                found.sequences = json.loads(text)
            elif name.startswith(FILES):
                found.files.add(_stored_name(name))
    except _UNREADABLE:
        is_whole = False
    if not (is_whole and found.key):
        raise InputError("The backup is damaged or cut short.")
    return found


def _stored_name(entry: str) -> str:
    name = entry.removeprefix(FILES)
    area, *rest = name.replace("\\", "/").split("/")
    if area not in AREAS or not rest or {"", ".", ".."} & set(rest):
        raise ValueError("Outside its place")
    return name


def _summary(name: str, content: IO[bytes]) -> bytes:
    digest = hashlib.sha256()
    while block := content.read(BLOCK):
        digest.update(block)
    return f"{digest.hexdigest()}  {name}\n".encode()


def _forget_entries(tar: tarfile.TarFile) -> None:
    tar.members.clear()  # type: ignore[attr-defined]  # It would keep one for every file.
