"""Sends a corpus through a real server and worker, and checks every offset. In Chromium it is timed too.

    python -m tests.benchmarks.web_corpus CORPUS.jsonl --out SUGGESTIONS.jsonl [--browser]

The output has the format of `suggest --json`, for scoring. No document text is printed.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from classifiers.home import home
from tests.benchmarks.tables import duration, percentile, print_table
from tests.browser import steps
from tests.coding_assistant.running_app import RunningApp


def through_api(app, token, document):
    chart = app.finished(token, app.submit(token, document["text"]))
    assert chart["status"] == "ready", f"{document['id']}: {chart['failure']}"
    assert chart["text"] == document["text"], f"{document['id']}: the stored text differs"
    for found in chart["diagnoses"] + chart["procedures"]:
        for span in found["evidence"]:
            assert document["text"][span["start"] : span["end"]] == span["text"] != "", f"{document['id']}: bad offsets"
    for found in chart["diagnoses"][:1]:
        body = {"code": found["code"], "action": "accept"}
        assert app.call("POST", f"/api/v1/charts/{chart['id']}/decisions/", token, body)[0] == 201
    return chart


def through_browser(app, token, documents):
    from playwright.sync_api import sync_playwright

    name, times = f"coder-{time.time_ns()}", []
    app.run("adduser", name, "--role", "coder", stdin=steps.PASSWORD)
    with sync_playwright() as playwright:
        page = steps.launch(playwright).new_page(base_url=app.url)
        steps.sign_in(page, name)
        for document in documents:
            steps.fill_in(page, document["text"])
            started = time.perf_counter()
            chart_id = steps.suggest(page)
            times.append(time.perf_counter() - started)
            inexact = steps.inexact_highlights(page, app.finished(token, chart_id))
            assert not inexact, f"{document['id']}: inexact highlights for {inexact}"
    spread = [duration(percentile(times, share)) for share in (0.5, 0.95)]
    print_table(["Step", "Median", "p95"], [["From submit to visible suggestions, in Chromium", *spread]])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--browser", action="store_true", help="paste each document in Chromium as well")
    arguments = parser.parse_args()
    with arguments.corpus.open(encoding="utf-8") as lines:
        documents = [json.loads(line) for line in lines if line.strip()]

    with tempfile.TemporaryDirectory() as folder, RunningApp(Path(folder) / "home", cache_from=home()) as app:
        token = app.new_token()
        charts = [through_api(app, token, document) for document in documents]
        if arguments.browser:
            through_browser(app, token, documents)
        app.stop()
        app.start()
        kept = [len(app.finished(token, chart["id"])["decisions"]) for chart in charts]
        assert kept == [len(chart["diagnoses"][:1]) for chart in charts], "A decision did not survive the restart"

    with arguments.out.open("w", encoding="utf-8") as out:
        for document, chart in zip(documents, charts, strict=True):
            suggestions = {key: chart[key] for key in ("principal", "diagnoses", "procedures")}
            print(json.dumps({"id": document["id"], **suggestions}), file=out)
    print(f"{len(charts)} charts ready, every offset exact, {sum(kept)} decisions kept over a restart")


if __name__ == "__main__":
    main()
