"""Scores `context_of` on sentences with one marked phrase each: python tests/benchmarks/context.py FILE.jsonl"""

import json
import sys
from pathlib import Path

from classifiers.reading import context_of

FLAGS = ("negated", "historical", "hypothetical", "family")


def score(path):
    """F1 of each flag, and the number of true cases, on all lines and on the third that no rule was written from."""
    rows = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    pairs = [(row, context_of(row["text"], row["start"], row["end"])) for row in rows]
    return {"all": _figures(pairs), "unread": _figures(pairs[2::3])}


def _figures(pairs):
    figures = {}
    for flag in FLAGS:
        true = sum(row[flag] for row, _ in pairs)
        found = sum(getattr(context, flag) for _, context in pairs)
        right = sum(row[flag] and getattr(context, flag) for row, context in pairs)
        figures[flag] = {"f1": round(2 * right / (true + found), 3) if true + found else None, "cases": true}
    return figures


if __name__ == "__main__":
    print(json.dumps(score(sys.argv[1]), indent=2))
