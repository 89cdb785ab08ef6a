"""The reading side of the model-labelled cases: each finding that decides a case gets the right context."""

import json
from pathlib import Path

import pytest

from classifiers.reading import context_of

TEXTS = {
    case["id"]: case["text"]
    for case in map(json.loads, (Path(__file__).parent / "cases.jsonl").read_text(encoding="utf-8").splitlines())
}
EXPECTED = {
    "negation-0": {"Hypothyroidism": "", "goiter": "negated", "dysphagia": "negated"},
    "negation-2": {"Parkinson's disease": ""},
    "negation-4": {"cirrhosis": "negated", "pancreatitis": "negated", "cholecystitis": "negated", "reflux": ""},
    "uncertainty-6": {"Acute pyelonephritis": "uncertain", "Appendicitis": "negated"},
    "negation-7": {"pneumothorax": "negated", "Hyperlipidemia": ""},
    "sentence-9": {"Hypokalemia": "", "cellulitis": "negated", "Gout": ""},
    "sentence-10": {"pleural effusion": "negated", "Iron deficiency anemia": ""},
    "section-12": {"Malignant neoplasm of prostate": ""},
    "abbreviation-14": {"COPD": ""},
}


@pytest.mark.parametrize("name", TEXTS)
def test_case(name):
    text = TEXTS[name]
    for finding, flag in EXPECTED[name].items():
        context = context_of(text, text.index(finding), text.index(finding) + len(finding))
        assert [name for name, value in context._asdict().items() if value is True] == flag.split(), finding
