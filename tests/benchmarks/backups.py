"""Times `backup` and `restore`, and checks that every table survives the way to PostgreSQL and back.

    python -m tests.benchmarks.backups DATA_FOLDER [EMPTY_POSTGRES_URL]

The folder is one that hospital_year.py filled. It is migrated, and gains a row for each backup.
"""

import hashlib
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections import defaultdict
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


def digests(backup):
    """Of each table's rows, in any order. PostgreSQL reorders the keys in a JSON column."""
    sums = defaultdict(int)
    with tarfile.open(backup, "r|gz") as tar:
        for entry in tar:
            if entry.name.startswith("tables/"):
                for line in tar.extractfile(entry).read().splitlines()[1:]:
                    row = json.dumps([_parsed(value) for value in json.loads(line)], sort_keys=True)
                    sums[entry.name.split("/")[1]] += int.from_bytes(hashlib.md5(row.encode()).digest())
    sums.pop("jobs_job", None)
    return sums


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
        before, after = digests(first), digests(second)
        assert before == after, [table for table in before | after if before[table] != after[table]]
        print(f"All {len(before)} tables with rows are the same.")


if __name__ == "__main__":
    main(*sys.argv[1:])
