"""Times one ZIP of summaries from upload to ready, while others are pasted.

python -m tests.benchmarks.uploads CORPUS [--count 1000]
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from classifiers.home import home
from tests.classifiers.documents.files import zipped
from tests.coding_assistant.running_app import RunningApp

PASTE_EVERY_SECONDS = 1


def processor_seconds(app):
    server = psutil.Process(app.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children(recursive=True)])


def measure(app, texts, count):
    token = app.new_token()
    app.finished(token, app.submit(token, "Gout."))
    # Numbered, or all but the corpus's own would be duplicates and go uncoded.
    notes = {f"{number}.txt": f"{text}\nNote {number}" for number, text in enumerate(islice(cycle(texts), count))}
    form = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("summaries.zip", zipped(notes))})
    started, used, pasted = time.monotonic(), processor_seconds(app), []
    _, upload = app.call("POST", "/api/v1/uploads/", token, form, MULTIPART_CONTENT)
    while upload["status"] != "done":
        time.sleep(PASTE_EVERY_SECONDS)
        before = time.monotonic()
        assert app.finished(token, app.submit(token, texts[len(pasted) % len(texts)]))["status"] == "ready"
        pasted.append(time.monotonic() - before)
        _, upload = app.call("GET", f"/api/v1/uploads/{upload['id']}/", token)
    wall, processor = time.monotonic() - started, processor_seconds(app) - used
    assert upload["coded"] == count, upload
    assert app.call("GET", "/api/v1/charts/?status=failed", token)[1]["results"] == []
    print(f"{count:,} summaries ready in {wall:.1f} s, using {processor:.1f} s of processor time")
    print(f"{len(pasted)} pasted meanwhile: median {statistics.median(pasted):.2f} s, slowest {max(pasted):.2f} s")
    print(f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    options = parser.parse_args()
    settings.configure()
    corpus = [json.loads(line)["text"] for line in options.corpus.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder, RunningApp(Path(folder) / "home", cache_from=home()) as running:
        measure(running, corpus, options.count)
