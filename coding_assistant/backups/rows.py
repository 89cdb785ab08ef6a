"""A table's rows as JSON Lines that either database can take. The first line of each piece names the columns.

It goes around the ORM, which is several times slower, and would set timestamps anew. Times are UTC, to the
microsecond; a JSON column stays its text; bytes are Base64.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import IO, Any
from uuid import UUID

from django.apps.registry import Apps
from django.db import connection
from django.db.models import Model

PIECE_BYTES = 4 << 20
ROWS_AT_ONCE = 200

Tables = dict[str, type[Model]]
_ENCODERS: dict[type, Callable[[Any], Any]] = {
    datetime: lambda value: str(value).removesuffix("+00:00"),  # As SQLite keeps it. Django's connections are in UTC.
    date: str,
    time: str,
    Decimal: str,
    UUID: lambda value: value.hex,
    timedelta: lambda value: value // timedelta(microseconds=1),
    bytes: lambda value: b64encode(value).decode(),
}
_DECODERS: dict[str, Callable[[Any], Any]] = {
    "BinaryField": b64decode,
    "DurationField": lambda value: timedelta(microseconds=value) if connection.vendor == "postgresql" else value,
}
_line = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=lambda v: _ENCODERS[type(v)](v)).encode


def tables_of(apps: Apps) -> Tables:
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def pieces(model: type[Model]) -> Iterator[tuple[int, bytes]]:
    """Each with its number of rows."""
    columns = [str(each.column) for each in model._meta.local_concrete_fields if not each.generated]
    order = _quoted(*(str(each.column) for each in model._meta.pk_fields))
    lines, size = [_line(columns)], 0
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT {_quoted(*columns)} FROM {_quoted(model._meta.db_table)} ORDER BY {order}")
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            for row in rows:
                lines.append(line := _line(row))
                if (size := size + len(line)) > PIECE_BYTES:
                    yield len(lines) - 1, "\n".join(lines).encode()
                    lines, size = lines[:1], 0
    if size:
        yield len(lines) - 1, "\n".join(lines).encode()


def load(model: type[Model], piece: IO[bytes]) -> int:
    """Returns the number of rows."""
    columns, *rows = json.loads(b"[" + piece.read().replace(b"\n", b",") + b"]")
    kinds = {each.column: each.get_internal_type() for each in model._meta.local_concrete_fields}
    for place, column in enumerate(columns):
        if decode := _DECODERS.get(kinds[column]):
            for row in rows:
                row[place] = None if row[place] is None else decode(row[place])
    target = f"{_quoted(model._meta.db_table)} ({_quoted(*columns)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", rows)
    return len(rows)


def sequences(tables: Tables) -> dict[str, int]:
    """The last id that each table gave out. Its row may be gone, but the access log may still name it."""
    last = {}
    with connection.cursor() as cursor:
        for table, column in _counted(tables):
            if connection.vendor == "postgresql":
                cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", [table, column])
            else:
                cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
            last[table] = cursor.fetchone()[0] or 0
    return last


def set_sequences(tables: Tables, last: dict[str, int]) -> None:
    with connection.cursor() as cursor:
        for table, column in _counted(tables):
            cursor.execute(f"SELECT max({_quoted(column)}) FROM {_quoted(table)}")
            used = max(cursor.fetchone()[0] or 0, last.get(table, 0))
            if connection.vendor == "postgresql":  # After a RESTART, a rollback undoes setval too.
                cursor.execute(f"ALTER TABLE {_quoted(table)} ALTER {_quoted(column)} RESTART")
                cursor.execute(
                    "SELECT setval(pg_get_serial_sequence(%s, %s), %s, %s)", [table, column, used or 1, used > 0]
                )
            else:
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
                cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table, used])


def _counted(tables: Tables) -> list[tuple[str, str]]:
    return [(table, str(key.column)) for table, model in tables.items() if (key := model._meta.auto_field)]


def _quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))
