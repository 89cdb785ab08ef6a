import shutil
import signal
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand
from django.db import DatabaseError

from classifiers.errors import InputError
from classifiers.home import home
from coding_assistant.backups.restoring import checked, restore


class Command(BaseCommand):
    help = "Restores a backup, made on either kind of database, by this release or an earlier one. Stop the app first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", metavar="FILE", help="or - for standard input")
        mode = parser.add_mutually_exclusive_group()
        mode.add_argument("--replace", action="store_true", help="discard all that this installation holds")
        mode.add_argument("--check", action="store_true", help="only check that the backup is whole")

    def handle(self, *_: Any, source: str, replace: bool, check: bool, **__: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it is undone in order.
        try:
            with _opened(source) as file:
                if check:
                    self.stdout.write(f"The backup of {checked(file).header.made_at} is whole, and can be restored.")
                else:
                    totals = restore(file, lambda stage: self.stderr.write(stage, style_func=str), replace)
                    self.stdout.write(f"Restored {totals}.")
        except OSError as error:
            raise InputError(f"Cannot restore {source}: {error.strerror}.") from None
        except DatabaseError as error:
            raise InputError(f"Cannot use the database: {error}") from None


@contextmanager
def _opened(source: str) -> Iterator[IO[bytes]]:
    """A backup is read more than once, so what comes through a pipe is first put in a nameless file."""
    if source == "-" and sys.stdin.isatty():
        raise InputError("Send the backup to standard input; with Docker, add -T.")
    with sys.stdin.buffer if source == "-" else Path(source).expanduser().open("rb") as given:
        if given.seekable():
            yield given
        else:
            with tempfile.TemporaryFile(dir=home()) as copy:
                shutil.copyfileobj(given, copy)
                yield copy
