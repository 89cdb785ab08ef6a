import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from classifiers.commands import main
from classifiers.errors import InputError
from classifiers.lab import export
from classifiers.lab.arff import Benchmark
from classifiers.lab.comparison import compare
from classifiers.lab.datasets import Corpus, folds_of
from classifiers.lab.plan import Plan


def test_features_by_models_by_levels(records):
    steps = []
    plan = Plan(["tfidf", "phrases"], ["svm", "binary+tree", "patterns", "shipped"], ["code", "chapter"], folds=2)
    result = compare(records, plan, lambda *step: steps.append(step))
    methods = ["tfidf+svm", "phrases+svm", "binary+tree", "matches+patterns", "shipped"]
    assert [(row["method"], row["labels"]) for row in result["rows"]] == [(m, n) for n in (5, 4) for m in methods]
    assert json.loads(json.dumps(result, allow_nan=False)) == result
    assert [step[:2] for step in steps] == [(done, 20) for done in range(21)]
    best, *_, untrained = result["rows"][:5]
    assert result["winner"] == "tfidf+svm" and best["metrics"]["average_precision"] == {"mean": 1, "sd": 0}
    assert best["confusion"]["E03.9"] == [[24, 0], [0, 16]] and untrained["confusion"]["E03.9"] == [[24, 0], [16, 0]]


def test_sweeps_vary_one_option_of_the_methods_that_have_it(records):
    rare = [replace(records[0], text="Gout and anemia.", diagnoses=["M10.9", "D64.9"])]
    plan = Plan(["lda:topics=3", "tfidf"], ["svm"], sweeps={"topics": [2, 3], "Min-Frequency": [1, 2]}, folds=2)
    result = compare(records + rare, plan)
    lines = [(line["option"], line["method"], [p["value"] for p in line["points"]]) for line in result["sweeps"]]
    assert lines == [
        ("topics", "lda:topics=3+svm", ["2", "3"]),
        ("min_frequency", "lda:topics=3+svm", ["1", "2"]),
        ("min_frequency", "tfidf+svm", ["1", "2"]),
    ]
    assert [row["labels"] for row in result["rows"]] == [6, 6, 6, 5, 5]


def test_no_text_is_on_both_sides(records):
    keys = list("abcdef") * 3
    for learning, testing in folds_of(keys, 3, 0):
        assert {keys[row] for row in learning}.isdisjoint(keys[row] for row in testing)
    ((learning, testing),) = Corpus(records, Plan(), records[:5], []).splits
    assert (learning.tolist(), len(testing)) == (list(range(5, 40)), 5)


def test_the_engine_is_trained_in_the_lab(records):
    result = compare(records[:30], Plan(models=["engine"]), test=records[30:])
    assert result["rows"][0]["metrics"]["average_precision"] == {"mean": 1, "sd": None}
    assert result["winner"] is None


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (Plan(models=["svn"]), "no model called 'svn'"),
        (Plan(features=["words"]), "no features called"),
        (Plan(features=["matches"]), "None of these models reads"),
        (Plan(levels=["block"]), "no level called"),
        (Plan(metric="luck"), "no metric called"),
        (Plan(folds=1), "folds must be"),
        (Plan(folds=41), "there are 40"),
        (Plan(min_frequency=17), "Fewer than two"),
        (Plan(sweeps={"topics": ["5"]}), "Nothing to sweep"),
        (Plan(sweeps={"k": ["many"]}), "whole number"),
        (Plan(code_set="icd9cm"), "right code set"),
    ],
)
def test_mistakes_are_named_before_any_work(records, plan, message):
    with pytest.raises(InputError, match=message):
        compare(records, plan, lambda *step: pytest.fail("work began"))


def test_a_label_cannot_become_a_formula():
    truth = np.eye(2, dtype=bool).repeat(5, axis=0)
    result = compare(Benchmark(truth * 1.0, truth, ["=1+1", "b"]), Plan(models=["svm"], folds=2))
    assert list(csv.reader(export.confusion_csv(result).decode().splitlines()))[1][3:] == ["'=1+1", *"5005"]


def test_the_command(corpus, tmp_path, capsys):
    arguments = f"--models svm mlknn:k=2 --folds 2 --sweep k=3,4 --csv {tmp_path / 'out.csv'}".split()
    assert main(["compare", str(corpus), *arguments]) == 0
    printed = capsys.readouterr()
    assert "1.000 ± 0.000" in printed.out and "[8/8]" in printed.err
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["method"] for row in rows] == ["tfidf+svm", "tfidf+mlknn:k=2", "tfidf+mlknn:k=3", "tfidf+mlknn:k=4"]
    assert (rows[0]["average_precision"], rows[0]["average_precision_sd"]) == ("1.0", "0.0")


def test_the_command_never_writes_over_its_input(corpus, capsys):
    assert main(["compare", str(corpus), "--csv", str(corpus)]) == 1
    assert "already uses that file" in capsys.readouterr().err
