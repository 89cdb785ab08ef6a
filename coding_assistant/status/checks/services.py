"""What the app stands on."""

from functools import partial

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.template.defaultfilters import filesizeformat

from coding_assistant.status import probes
from coding_assistant.status.checks.check import Check, Level

_has_been_migrated = False


def is_migrated() -> bool:
    """Reading the migrations takes a while, and once they are applied they stay so."""
    global _has_been_migrated
    if not _has_been_migrated:
        executor = MigrationExecutor(connection)
        _has_been_migrated = not executor.migration_plan(executor.loader.graph.leaf_nodes())
    return _has_been_migrated


def database() -> Check:
    check = partial(Check, "database", "Database")
    if not is_migrated():
        return check(Level.FAILING, "It is older than this web server.", "Run `coding-assistant migrate`.")
    version = ".".join(map(str, connection.get_database_version()[:2]))
    return check(Level.OK, f"{connection.display_name} {version}, {filesizeformat(database_bytes())}.")


def database_bytes() -> int:
    size = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
    with connection.cursor() as cursor:
        cursor.execute(size if connection.vendor == "sqlite" else "SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0]


def storage() -> Check:
    check = partial(Check, "storage", "File storage")
    if fault := probes.storage.fault():
        return check(
            Level.FAILING,
            f"A test file could not be stored and read back ({fault}). Uploads fail, but pasted charts work.",
            "Check that the storage is reachable and has room, and that the app's account may write to it.",
        )
    return check(Level.OK, "A test file was stored, read back and deleted.")


def broker() -> Check:
    check = partial(Check, "broker", "Message queue")
    is_files = settings.CELERY_BROKER_URL.startswith("filesystem:")
    if fault := probes.broker.fault():
        return check(
            Level.FAILING,
            f"It cannot be reached ({fault}). New charts are kept, and get their suggestions when it is back.",
            "Check that the data folder's `queue` can be written to."
            if is_files
            else "Start the broker, or correct `CELERY_BROKER_URL`.",
        )
    return check(Level.OK, "Files in the data folder." if is_files else "The broker answers.")
