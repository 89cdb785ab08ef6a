import json
from itertools import combinations

import pytest

from classifiers.corpus import Record

WORDINGS = {"I10": "hypertension", "I48.91": "atrial fibrillation", "J45.909": "asthma", "M10.9": "gout"}


@pytest.fixture(scope="session")
def records():
    """Two conditions each. A made-up word stands for E03.9, which only a classifier or a learned phrase can know."""
    pairs = list(combinations((WORDINGS | {"E03.9": "zorbic state"}).items(), 2)) * 4
    return [
        Record(number, f"She has {first}. She was treated for {second} on day {number}.", diagnoses=[one, other])
        for number, ((one, first), (other, second)) in enumerate(pairs)
    ]


@pytest.fixture
def corpus(records, tmp_path):
    path = tmp_path / "corpus.jsonl"
    path.write_text("".join(json.dumps(vars(record)) + "\n" for record in records))
    return path
