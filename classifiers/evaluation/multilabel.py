"""The usual multilabel metrics, over arrays of documents by labels."""

import numpy as np
from sklearn import metrics

from classifiers.evaluation.figures import Pairs
from classifiers.terminology.codes import bare


def multilabel_metrics(truth: np.ndarray, scores: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    """Ranking metrics are over the documents that have a label. Coverage counts from 0, as in the literature."""
    labelled = truth.any(axis=1)
    gold, ranked = truth[labelled], scores[labelled]
    found = {
        "hamming_loss": (truth != predicted).mean(),
        "one_error": 1 - gold[np.arange(len(gold)), ranked.argmax(axis=1)].mean(),
        "coverage": metrics.coverage_error(gold, ranked) - 1,
        "ranking_loss": metrics.label_ranking_loss(gold, ranked),
        "average_precision": metrics.label_ranking_average_precision_score(gold, ranked),
    }
    for average in ("micro", "macro"):
        values = metrics.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)
        found |= {
            f"{average}_{name}": value for name, value in zip(("precision", "recall", "f1"), values, strict=False)
        }
    return {name: float(value) for name, value in found.items()}


def diagnosis_metrics(pairs: Pairs) -> dict[str, float]:
    """The labels are the diagnoses that some document has or is recommended."""
    gold = [set(map(bare, record.diagnoses)) for record, _ in pairs]
    recommended = {bare(s.code) for _, coding in pairs for s in coding.diagnoses if s.recommended}
    column = {code: number for number, code in enumerate(sorted(recommended.union(*gold)))}
    if len(column) < 2 or not any(gold):
        return {}
    truth, predicted = np.zeros((2, len(pairs), len(column)), bool)
    scores = np.zeros(truth.shape, np.float32)
    for row, (codes, (_, coding)) in enumerate(zip(gold, pairs, strict=True)):
        truth[row, [column[code] for code in codes]] = True
        for rank, suggestion in enumerate(coding.diagnoses, 1):
            if (place := column.get(bare(suggestion.code))) is not None:
                scores[row, place], predicted[row, place] = 1 / rank, suggestion.recommended
    return multilabel_metrics(truth, scores, predicted)
