"""Where imported releases are kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from classifiers.home import home

PARTS, LISTS = "v1", "lists-v1"
"""Its two folders. The number is the version of the layout and of the files' content."""
_elsewhere: ContextVar[Path | None] = ContextVar("release_store", default=None)


def store() -> Path:
    return _elsewhere.get() or home() / "code-sets"


@contextmanager
def releases_in(folder: Path) -> Iterator[None]:
    """Meanwhile, this thread imports into and opens from that folder. What it compiles joins the usual cache."""
    token = _elsewhere.set(folder)
    try:
        yield
    finally:
        _elsewhere.reset(token)


def stored_files() -> set[str]:
    """Relative to the store. Each name holds the digest of its content."""
    return {f"{folder}/{path.name}" for folder in (PARTS, LISTS) for path in (store() / folder).glob("*.gz")}


def code_set_of(file: str) -> str:
    return file.split("/")[1].split(".")[0]


def slot_of(file: str) -> str:
    """A file replaces any other with the same slot: a list's name, or a part's code set, release and kind."""
    return ".".join(file.split(".")[: 1 if file.startswith(LISTS) else 3])
