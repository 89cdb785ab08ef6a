"""Times `read` and `facts_of` on fresh documents: python tests/benchmarks/reading.py TIMED.jsonl WARM_UP.jsonl..."""

import json
import sys
import time
from pathlib import Path

from classifiers.reading import facts_of, findings_of, read

SUMMARY = 2700
SHAPES = {
    "prose": "She denies fever, chills or cough. History of gout in 2004.\n",
    "one sentence": "no fever and possible pain or ",
    "one word": "a",
    "punctuation": "-.:(",
    "headings": "PLAN: ",
    "list": "1. Gout\n",
    "numbers": "1,",
    "values": "45 year old g2p1 bmi 31 smoker 1/2/2020 ",
    "blank lines": " \n",
}


def seconds(work, inputs):
    start = time.process_time()
    results = [work(each) for each in inputs]
    return time.process_time() - start, results


def texts_in(path):
    return [json.loads(line)["text"] for line in Path(path).read_text(encoding="utf-8").splitlines()]


def main(timed, *warm_ups):
    for path in warm_ups:
        for text in texts_in(path):
            facts_of(read(text))
    texts = texts_in(timed)
    summaries = sum(map(len, texts)) / SUMMARY
    spent, documents = seconds(read, texts)
    print(f"read: {1000 * spent / summaries:.2f} ms for {SUMMARY} characters")
    for work in (facts_of, findings_of):
        print(f"{work.__name__}: {1000 * seconds(work, documents)[0] / summaries:.2f} ms")
    for name, unit in SHAPES.items():
        small, large = (seconds(read, [unit * (size // len(unit))])[0] for size in (200_000, 2_000_000))
        print(f"{name}: {small:.2f} s for 200,000 characters, {large:.2f} s for 2,000,000")


if __name__ == "__main__":
    main(*sys.argv[1:])
