"""Commands work on an empty data folder, and on one from an earlier release."""

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from filelock import FileLock


def migrate() -> None:
    settings.HOME.chmod(0o700)  # The folder may have been made by hand.
    with FileLock(settings.HOME / "migrate.lock"):
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise CommandError(f"Cannot open the database: {error}") from error
        call_command("migrate", interactive=False, verbosity=0)
