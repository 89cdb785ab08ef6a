"""Times `backup` and `restore`, and checks that every table survives the way to PostgreSQL and back.

    python -m tests.benchmarks.backups DATA_FOLDER [EMPTY_POSTGRES_URL]

The folder is one that hospital_year.py filled. It is migrated, and gains a row for each backup.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

from tests.coding_assistant.running_app import CHECKOUT_COMMAND


def timed(label, home, database_url, *arguments):
    environment = os.environ | {"CODING_ASSISTANT_HOME": str(home), "DATABASE_URL": database_url}
    environment["CODING_ASSISTANT_STORAGE_URL"] = ""
    start = time.monotonic()
    process = subprocess.Popen([*CHECKOUT_COMMAND, *map(str, arguments)], env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, label
    processor, elapsed = usage.ru_utime + usage.ru_stime, time.monotonic() - start
    print(f"| {label} | {elapsed:.0f} s | {processor:.0f} s | {usage.ru_maxrss / 1024:.0f} MB |", flush=True)


def rows_in(backup):
    """Without the jobs, which each backup adds to."""
    with tarfile.open(backup, "r|gz") as tar:
        for entry in tar:
            if entry.name.startswith("tables/") and not entry.name.startswith("tables/jobs_job/"):
                yield from tar.extractfile(entry).read().splitlines()[1:]


def same_rows(first, second):
    """How many there are. PostgreSQL reorders the keys in a JSON column."""
    count = 0
    for count, pair in enumerate(zip(rows_in(first), rows_in(second), strict=True), 1):
        if pair[0] != pair[1]:
            before, after = ([_parsed(value) for value in json.loads(line)] for line in pair)
            assert before == after, f"Row {count} differs"
    return count


def _parsed(value):
    try:
        return json.loads(value) if isinstance(value, str) and value[:1] in ("[", "{") else value
    except ValueError:
        return value


def main(folder, postgres=""):
    with tempfile.TemporaryDirectory() as scratch:
        first, second = Path(scratch, "first.tar.gz"), Path(scratch, "second.tar.gz")
        timed("Migrate", folder, "", "models")
        timed("Back up SQLite", folder, "", "backup", first)
        if postgres:
            timed("Restore to PostgreSQL", Path(scratch, "postgres"), postgres, "restore", first)
            timed("Back up PostgreSQL", Path(scratch, "postgres"), postgres, "backup", second)
        timed("Restore to SQLite", Path(scratch, "sqlite"), "", "restore", second if postgres else first)
        timed("Check the log", Path(scratch, "sqlite"), "", "checklog")
        timed("Back up again", Path(scratch, "sqlite"), "", "backup", second)
        print(f"All {same_rows(first, second):,} rows are the same.")


if __name__ == "__main__":
    main(*sys.argv[1:])
