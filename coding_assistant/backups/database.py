"""The transactions that a backup and a restore run in, on SQLite and on PostgreSQL."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.color import no_style
from django.db import OperationalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from classifiers.errors import InputError
from coding_assistant.backups.rows import Tables, tables_of

IN_USE = "The database is in use. Stop the web server, the workers and the scheduler, then restore."
_OTHER_SESSIONS = """
    SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
    AND backend_type = 'client backend' AND pid <> pg_backend_pid()"""
# Each query gives a statement that drops something of a table, and one that makes it again.
_INDEXES = {
    "postgresql": """
        WITH own AS (SELECT quote_ident(%s)::regclass AS id)
        SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index, own
        WHERE indrelid = own.id AND NOT indisunique
        UNION ALL
        SELECT 'ALTER TABLE ' || own.id || ' DROP CONSTRAINT ' || quote_ident(conname),
            'ALTER TABLE ' || own.id || ' ADD CONSTRAINT ' || quote_ident(conname) || ' ' || pg_get_constraintdef(oid)
        FROM pg_constraint, own WHERE conrelid = own.id AND contype = 'f'""",
    "sqlite": """
        SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
        WHERE type = 'index' AND tbl_name = %s AND sql IS NOT NULL ORDER BY rowid""",
}


def _run(statement: str, *values: str) -> list[tuple]:
    with connection.cursor() as cursor:
        cursor.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []


@contextmanager
def snapshot() -> Iterator[list[list[str]]]:
    """Every query sees the database as it was at the start, and no writer waits. Gives the applied migrations."""
    # Not `atomic`, which on SQLite takes the write lock.
    _run("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" if connection.vendor == "postgresql" else "BEGIN DEFERRED")
    try:
        loader = MigrationLoader(connection)
        yield sorted(map(list, loader.applied_migrations.keys() & loader.graph.nodes.keys()))
    finally:
        _run("ROLLBACK")


def refuse_unknown(migrations: list[list[str]]) -> None:
    known = MigrationLoader(None).graph.nodes
    for app, name in migrations:
        if (app, name) not in known:
            raise InputError(f"The backup was made by a newer release ({app} {name}). Install that one to restore it.")


@contextmanager
def to_ourselves() -> Iterator[None]:
    """One transaction, in which tables can be made too. A running app would go on with the old key and rows."""
    if connection.vendor == "postgresql":
        if _run(_OTHER_SESSIONS):
            raise InputError(IN_USE)
    else:
        try:
            _run("PRAGMA journal_mode = DELETE")  # Only the sole connection can. It also saves writing all twice.
        except OperationalError:
            raise InputError(IN_USE) from None
    try:
        with connection.constraint_checks_disabled(), transaction.atomic():
            yield
    finally:
        connection.close()  # The next connection has the usual settings.


def empty_tables(migrations: list[list[str]]) -> Tables:
    """Leaves the tables that those migrations make, with no rows. Tables that are not ours stay as they are."""
    wanted = [(app, name) for app, name in migrations]
    applied = MigrationLoader(connection).applied_migrations.keys()
    if applied != set(wanted):
        ours = ("django_", *(f"{app}_" for app, _ in applied))
        cascade = " CASCADE" if connection.vendor == "postgresql" else ""
        for table in connection.introspection.table_names():
            if table.startswith(ours):
                _run(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")
    executor = MigrationExecutor(connection)
    nodes, done = executor.loader.graph.nodes, executor.loader.applied_migrations
    tables = tables_of(executor.migrate(wanted, plan=[(nodes[key], False) for key in wanted if key not in done]).apps)
    for statement in connection.ops.sql_flush(no_style(), list(tables)):
        _run(statement)
    return tables


@contextmanager
def loading(tables: Tables) -> Iterator[None]:
    """Indexes are built, and references checked, once at the end. That is much quicker than row by row."""
    statements = [pair for table in tables for pair in _run(_INDEXES[connection.vendor], table)]
    for drop, _ in statements:
        _run(drop)
    yield
    for _, make in statements:
        _run(make)
    connection.check_constraints()
    if connection.vendor == "postgresql":  # Or the first pages would be planned for empty tables.
        _run(f"ANALYZE {', '.join(map(connection.ops.quote_name, tables))}")
