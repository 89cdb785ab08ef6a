"""Trains a model on top of the shipped one. Whatever the ranker learns from was itself learned on other documents."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from classifiers.corpus import Record
from classifiers.errors import InputError
from classifiers.methods.method import Method
from classifiers.model import Model, shipped_model
from classifiers.ranking.features import NAMES
from classifiers.ranking.memory import Memory
from classifiers.ranking.ranker import MET, Ranker
from classifiers.results import Policy
from classifiers.terminology import CodeSet, open_code_set
from classifiers.training.classifier import DEFAULT_METHOD, fit_classifier
from classifiers.training.examples import Example
from classifiers.training.fitting import best_threshold, fit_lead, fit_two_passes
from classifiers.training.phrases import learn_phrases
from classifiers.training.table import Table, count_outcomes, tabulate

FOLDS = 5
LEAST_OUTCOMES = 3
HALF_TRUST = 15
"""The number of telling candidates at which the fitted ranker counts as much as the shipped one."""
LEAST_PRINCIPALS = 500
PROCEDURE = NAMES.index("procedure")
Progress = Callable[[str], None]


def train(
    records: list[Record],
    policy: Policy = Policy.INPATIENT,
    code_set: str = "icd10cm",
    progress: Progress | None = None,
    classifier: str | None = None,
) -> Model:
    """`classifier` is the document classifier's method, such as "vectors+bpmll"."""
    method = Method.parse(classifier or DEFAULT_METHOD)
    report = progress or (lambda stage: None)
    codes = open_code_set(code_set)
    report(f"Reading {len(records):,} documents")
    examples = [example for n, record in enumerate(records) if (example := Example(n, record, codes)).codes]
    _check(examples, codes)
    base = replace(shipped_model(policy), policy=policy, code_set=code_set)

    folds = _folds(examples)
    tables = []
    for fold in sorted(set(folds)):
        report(f"Cross-validating, fold {fold + 1}")
        learned = _remember([e for e, own in zip(examples, folds, strict=True) if own != fold], base, codes, method)
        tables.append(tabulate([e for e, own in zip(examples, folds, strict=True) if own == fold], learned, codes))
    report("Learning phrases and the document classifier")
    model = _remember(examples, base, codes, method)
    report("Fitting the ranker")
    _fit_rankers(model, Table.join(tables), examples, codes)
    model.card = {"documents": len(examples), "codes": len(model.memory.assigned), "release": codes.release}
    model.card["classifier"] = str(method)
    return model


def _check(examples: list[Example], code_set: CodeSet) -> None:
    if not examples:
        raise InputError('No document has codes to learn from. Give each its "diagnoses".')
    diagnoses = frozenset().union(*(example.diagnoses for example in examples))
    unknown = sorted(code for code in diagnoses if code.partition(".")[0] not in code_set.diagnoses)
    if len(unknown) > len(diagnoses) / 2:
        raise InputError(f"Most codes, such as {unknown[0][:10]}, are not in {code_set.name}. Name the right code set.")


def _folds(examples: list[Example]) -> list[int]:
    """Copies of one text share a fold, or each would give the other's answer away."""
    first: dict[str, int] = {}
    return [first.setdefault(example.document.text, len(first)) % FOLDS for example in examples]


def _remember(examples: list[Example], base: Model, code_set: CodeSet, method: Method) -> Model:
    assigned = Counter(code for example in examples for code in example.codes)
    model = replace(base, memory=Memory(0, learn_phrases(examples), dict(assigned)))
    outcomes = count_outcomes(examples, model, code_set)
    memory = replace(model.memory, documents=len(examples), outcomes=outcomes)
    return replace(model, memory=memory, classifier=fit_classifier(examples, method))


def _fit_rankers(model: Model, table: Table, examples: list[Example], code_set: CodeSet) -> None:
    if min(table.right.sum(), (~table.right).sum()) < LEAST_OUTCOMES:
        return
    telling = table.right | (model.general.scores(table.rows, table.document) >= model.thresholds[0])
    met = table.rows[:, MET].any(axis=1)
    unmet_count, met_count = int((telling & ~met).sum()), int((telling & met).sum())
    model.trust = (unmet_count / (unmet_count + HALF_TRUST), met_count / (met_count + HALF_TRUST))
    model.thresholds = _thresholds(model, table, examples, code_set)
    model.fitted = fit_two_passes(table)
    if (table.principal == 1).sum() >= LEAST_PRINCIPALS:
        model.lead = fit_lead(table, model.general)


def _thresholds(model: Model, table: Table, examples: list[Example], code_set: CodeSet) -> tuple[float, float]:
    """Chosen on the scores of rankers that were fitted on the other half of the documents."""
    scores = np.zeros(len(table.rows))
    for half in (0, 1):
        held = table.document % 2 == half
        if len(set(table.right[~held])) < 2:
            return model.thresholds
        trial = replace(model, fitted=fit_two_passes(table.where(~held), members=2))
        scores[held], _ = Ranker(trial, code_set).scores(table.rows[held], table.document[held])
    thresholds = list(model.thresholds)
    for procedure in (False, True):
        kind = table.rows[:, PROCEDURE] == procedure
        expected = sum(len(example.procedures if procedure else example.diagnoses) for example in examples)
        if table.right[kind].any():
            best = best_threshold(scores[kind], table.right[kind], max(expected, int(table.right[kind].sum())))
            thresholds[procedure] += (best - thresholds[procedure]) * expected / (expected + HALF_TRUST)
    return thresholds[0], thresholds[1]
