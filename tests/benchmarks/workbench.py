"""Times the workbench's pages in one process: python -m tests.benchmarks.workbench CORPUS.jsonl

It makes charts, so give it an empty data folder.
"""

# ruff: noqa: E402
import json
import os
import statistics
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import date
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "coding_assistant.settings"
django.setup()

from django.test import Client

from classifiers.limits import MAX_CHARACTERS
from coding_assistant.accounts.actions import create_user
from coding_assistant.charts import actions, runs
from coding_assistant.database import migrate
from coding_assistant.intake.documents import read_submission

STAY = {"age": 70, "sex": "U", "discharge_date": date(2026, 5, 4), "disposition": "01"}
QUERIES = ["ch", "chf", "heart fail", "pnuemonia", "s72141a", "left hip fracture", "0DTJ"]
times = defaultdict(list)


@contextmanager
def timed(step):
    """Processor time too, which other jobs on the machine disturb less."""
    wall, processor = time.perf_counter(), time.process_time()
    yield
    times[step].append((time.perf_counter() - wall, time.process_time() - processor))


def code(client, user, text, label=""):
    chart = actions.create_chart(user=user, document=read_submission(text, None), **STAY)
    with timed(f"Worker{label}"):
        runs.perform(chart.runs.get().pk)
    chart.refresh_from_db()
    with timed(f"Chart page{label}"):
        bench = client.get(chart.get_absolute_url()).content.decode()
    url, edition = f"/charts/{chart.pk}/sheets/{chart.sheet.pk}/", bench.split('data-edition="')[1].split('"')[0]
    for found in chart.run.suggestions.filter(recommended=True)[:25]:
        with timed(f"Decision{label}"):
            assert client.post(f"{url}changes/accept/", {"code": found.code, "edition": edition}).status_code == 200
    for query in QUERIES:
        with timed("Search"):
            assert client.get(f"{url}search/", {"q": query}).status_code == 200


def main():
    texts = [json.loads(line)["text"] for line in Path(sys.argv[1]).read_text(encoding="utf-8").splitlines()]
    migrate()
    user = create_user(username=f"benchmark-{time.time_ns()}", role="coder", password=None)
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    code(client, user, texts[0])
    times.clear()
    for text in texts:
        code(client, user, text)
    if "--long" in sys.argv:
        joined = "\n\n".join(texts)
        code(client, user, (joined * (MAX_CHARACTERS // len(joined) + 1))[:MAX_CHARACTERS], ", longest chart")
    for step, taken in times.items():
        for clock, values in zip(("elapsed", "processor"), map(sorted, zip(*taken, strict=True)), strict=True):
            median, p95 = statistics.median(values), values[int(0.95 * len(values))]
            print(f"{step}, {clock}: median {1000 * median:.0f} ms, p95 {1000 * p95:.0f} ms ({len(values)})")


if __name__ == "__main__":
    main()
