"""Times a supervisor's pages over a whole year, in a folder that tests.benchmarks.hospital_year has filled.

CODING_ASSISTANT_HOME=/that/folder python -m tests.benchmarks.reports
"""

import time
from datetime import date, timedelta
from statistics import median

from tests.benchmarks import hospital_year  # It sets Django up.

# isort: split
from django.db import transaction
from django.test import Client

from coding_assistant.accounts import log
from coding_assistant.accounts.models import User
from coding_assistant.audits.models import Target
from coding_assistant.audits.reports import REPORTS

REPEATS = 5
PAGES = [
    *(f"/reports/{name}/?start=" for name in REPORTS),
    *(
        "/reports/productivity/?start=&export=xlsx",
        "/audits/",
        "/audits/?kind=missed&code=I10",
        "/audits/final-charts/",
    ),
    *("/assignments/", "/access-log/", "/access-log/?chart=500", "/access-log/?user=7&action=view"),
    f"/access-log/?end={date.today() - timedelta(200)}",
]


def timed(name, request, repeats=REPEATS):
    times = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        answer = request()
        assert answer is None or answer.status_code in (200, 302)
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    wall, cpu = (1000 * median(column) for column in zip(*times, strict=True))
    print(f"{name:<50}{wall:>8.1f} ms{cpu:>8.1f} ms of CPU", flush=True)


def main():
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username="supervisor"))
    for page in PAGES:
        timed(page, lambda page=page: client.get(page))
    period = {"start": date.today() - timedelta(hospital_year.DAYS), "end": date.today(), "size": 10, "form": "sample"}
    with transaction.atomic():
        for target in ["", Target.REJECTED, Target.ONE_CC, Target.FAST]:
            draw = period | {"target": target, "seed": "benchmark"}
            timed(f"Draw 500, {target or 'random'}", lambda draw=draw: client.post("/audits/new/", draw), 1)
        timed("Assign 500", lambda: client.post("/assignments/", {"step": "all", "coders": [1, 2, 3]}), 1)
        transaction.set_rollback(True)
    timed("One log record", lambda: log.record(user=None, action="view"), 200)
    timed("Check the log's newest records", lambda: client.post("/access-log/check/"), 1)


if __name__ == "__main__":
    main()
