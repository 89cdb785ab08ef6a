"""Compiled SQLite files under the data folder. Each can be deleted at any time, and is then built again."""

import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from classifiers.home import home

_BATCH = 5000
_MAPPED_BYTES = 1 << 28
_KEPT_UNUSED_SECONDS = 30 * 24 * 3600
_building: dict[Path, threading.Lock] = {}


class Database:
    """A read-only cache file that threads can share."""

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self._connection.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
        self._lock = threading.Lock()

    def rows(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def scan(self, table: str, columns: str) -> Iterator[Any]:
        """Every row, in order, without holding the table in memory or keeping other threads waiting."""
        done = 0
        while rows := self.rows(f"SELECT {columns} FROM {table} WHERE rowid > ? LIMIT ?", done, _BATCH):
            yield from rows
            done += _BATCH


def open_cache(name: str, fill: Callable[[sqlite3.Connection], None]) -> Database:
    """The cache of that name, which must change whenever its content would. `fill` writes it if it is missing."""
    path = home() / "cache" / "terminology" / f"{name}.sqlite"
    # Threads that want the same cache wait for one build; those that want another do not wait.
    with _building.setdefault(path, threading.Lock()):
        if path.exists():
            with suppress(sqlite3.DatabaseError):  # Cut short by a partial copy: build it again.
                database = Database(path)
                database.rows("SELECT count(*) FROM sqlite_master")
                path.touch()
                return database
        _build(path, fill)
        return Database(path)


def _build(path: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
    # Two processes may build at once: both write the same content, and the rename is atomic.
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        with closing(sqlite3.connect(draft)) as connection, connection:
            connection.execute("PRAGMA journal_mode = OFF")
            fill(connection)
        draft.replace(path)
    for other in path.parent.glob("*.sqlite"):
        with suppress(OSError):
            if other.stat().st_mtime < time.time() - _KEPT_UNUSED_SECONDS:
                other.unlink()
