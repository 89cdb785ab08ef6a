"""The engine's speed, start-up time and memory. Run through `engine.py`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter, process_time

from classifiers import Engine
from classifiers.corpus import read_corpus

ROOT = Path(__file__).parents[2]
MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def _seconds(engine, texts):
    started = process_time()
    for text in texts:
        engine.suggest(text)
    return process_time() - started


def _command(*arguments):
    started = perf_counter()
    command = [sys.executable, "-c", MEASURED, sys.executable, ROOT / "manage.py", *arguments]
    megabytes = subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()
    return f"{perf_counter() - started:.1f} s, {megabytes} MB"


def speed(data: Path, peer_python: str | None):
    """Must run before anything else has used the engine, or the summaries would not be new to it."""
    texts = [record.text for record in read_corpus(data / "discharge" / "dev.jsonl")]
    warm_up = [record.text for path in sorted(ROOT.glob("fixtures/training/*")) for record in read_corpus(path)]
    engine = Engine.default()
    engine.suggest("Gout.")
    print(f"First 50 documents after start: {50 / _seconds(engine, warm_up[:50]):.0f} a second")
    _seconds(engine, warm_up[50:])
    rate = len(texts) / _seconds(engine, texts)
    again = len(texts) / _seconds(engine, texts)
    print(f"New summaries, after {len(warm_up)} others: {rate:.0f} a second; the same again: {again:.0f}")
    with tempfile.TemporaryDirectory() as folder:
        if peer_python:
            wordings = engine.code_set.wordings()
            terms = [(w.text, w.code) for w in wordings if w.kind in ("title", "inclusion") and not w.procedure]
            files = [Path(folder, f"{name}.json") for name in ("terms", "warm-up", "texts")]
            for path, content in zip(files, (terms, warm_up, texts), strict=True):
                path.write_text(json.dumps(content))
            peer = [peer_python, Path(__file__).with_name("medspacy_peer.py"), *files]
            theirs = float(subprocess.run(peer, capture_output=True, text=True, check=True).stdout.split()[-1])
            print(f"medspaCy, the same way: {theirs:.1f} a second; the engine is {rate / theirs:.1f} times as fast")
        note = Path(folder, "note.txt")
        note.write_text(texts[0])
        print("`suggest` on one summary:", _command("suggest", note))
    print("`suggest` on all the summaries:", _command("suggest", data / "discharge" / "dev.jsonl", "--json"))
    joined = "\n\n".join(warm_up)
    for size in (10_000, 100_000, 1_000_000):
        print(f"One document of {size:,} characters: {_seconds(engine, [(joined * 2)[:size]]):.2f} s")
