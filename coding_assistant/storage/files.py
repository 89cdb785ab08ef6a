"""The one way to put, list, fetch and remove stored files."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from classifiers.errors import InputError
from classifiers.home import home

log = logging.getLogger(__name__)

AREAS = ("seals", "jobs", "history-uploads", "code-sets", "models", "deletions", "originals")
"""Our top folders, the short-lived first. Backups hold these, and nothing else in the storage is ever touched."""


class StorageError(InputError):
    pass


def is_shared() -> bool:
    """False while the storage is the data folder's own `files/`."""
    return "OPTIONS" in settings.STORAGES["default"]


@contextmanager
def reaching(purpose: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each backend has exceptions of its own.
        log.exception("The storage failed")
        cause = getattr(error, "strerror", None) or _answer(error) or type(error).__name__
        raise StorageError(f"The file could not be {purpose}: {cause}. Tell your admin.") from None


def _answer(error: Exception) -> str:
    code = (getattr(error, "response", None) or {}).get("Error", {}).get("Code")
    return f"the storage answered {code}" if code else ""


def put(name: str, content: IO[bytes]) -> None:
    """Whole or not at all, in place of any file of that name."""
    if name.split("/")[0] not in AREAS:
        raise ValueError("Add the folder to AREAS, or backups would miss it.")
    with reaching("stored"):
        default_storage.save(name, File(content))


def put_folder(folder: str, source: Path) -> None:
    for name in names_in(source):
        with (source / name).open("rb") as content:
            put(f"{folder}/{name}", content)


def opened(name: str) -> File | None:
    """None if there is no such file."""
    with reaching("read"), suppress(FileNotFoundError):
        return default_storage.open(name)
    return None


def read(name: str) -> bytes | None:
    if (file := opened(name)) is None:
        return None
    with file, reaching("read"):
        return file.read()


def written_at(name: str) -> datetime:
    with reaching("read"):
        return default_storage.get_modified_time(name)


def names(folder: str) -> list[str]:
    """Of every file below it, in full."""
    folders: list[str] = []
    own: list[str] = []
    with reaching("read"), suppress(FileNotFoundError):
        folders, own = default_storage.listdir(folder)
    return sorted([f"{folder}/{name}" for name in own] + [name for sub in folders for name in names(f"{folder}/{sub}")])


def names_in(local: Path) -> list[str]:
    """The same for a local folder, relative to it."""
    return sorted(path.relative_to(local).as_posix() for path in local.rglob("*") if path.is_file())


def delete(name: str) -> None:
    with reaching("deleted"):
        default_storage.delete(name)


def remove(folder: str) -> None:
    """All that is below it, and this machine's copy."""
    shutil.rmtree(copies() / folder, ignore_errors=True)
    for name in names(folder):
        delete(name)
    if isinstance(default_storage, FileSystemStorage):
        shutil.rmtree(default_storage.path(folder), ignore_errors=True)


def copies() -> Path:
    return home() / "copies"


def local(folder: str, copy: Path | None = None) -> Path:
    """A folder on this machine with those files, which must not change any more.

    From a shared storage they are fetched once, into `copy` or else among the data folder's copies.
    """
    if not is_shared():
        return Path(default_storage.path(folder))
    copy = copy or copies() / folder
    if not copy.exists():
        copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=copy.parent, prefix=".") as scratch:
            (draft := Path(scratch, "draft")).mkdir(mode=0o700)
            for name in names(folder):
                fetch(name, draft / name.removeprefix(f"{folder}/"))
            with suppress(OSError):  # Another process was quicker.
                draft.rename(copy)
    return copy


def fetch(name: str, path: Path) -> None:
    with reaching("read"), default_storage.open(name) as stored:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
