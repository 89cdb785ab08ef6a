import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn import metrics

from classifiers.evaluation.multilabel import METRICS, confusion_matrices, multilabel_metrics

FLAGS = arrays(bool, (6, 3), fill=st.nothing())


def test_a_worked_example():
    truth = np.array([[1, 0, 1], [0, 1, 0]])
    scores = np.array([[0.9, 0.6, 0.1], [0.7, 0.6, 0.2]])
    found = multilabel_metrics(truth, scores, scores > 0.5)
    assert tuple(found) == METRICS
    assert [found[name] for name in METRICS[:5]] == pytest.approx([3 / 6, 1 / 2, 3 / 2, 1 / 2, (5 / 6 + 1 / 2) / 2])


@given(FLAGS, FLAGS, arrays(float, (6, 3), elements=st.sampled_from([0, 0.5, 1, 2])))
def test_it_agrees_with_scikit_learn(truth, predicted, scores):
    assume((truth.any(axis=0) & ~truth.all(axis=0)).all())
    found = multilabel_metrics(truth, scores, predicted)
    for average in ("micro", "macro"):
        expected = metrics.precision_recall_fscore_support(truth, predicted, average=average, zero_division=0)[:3]
        assert [found[f"{average}_{name}"] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
        assert found[f"{average}_auc"] == pytest.approx(metrics.roc_auc_score(truth, scores, average=average))
    assert (confusion_matrices(truth, predicted) == metrics.multilabel_confusion_matrix(truth, predicted)).all()


def test_a_tie_earns_no_credit_from_the_order_of_labels():
    truth = np.array([[1, 0, 0, 0]])
    assert multilabel_metrics(truth, np.zeros((1, 4)), truth)["one_error"] == 0.75


def test_undefined_metrics_are_left_out():
    nothing = np.zeros((2, 3))
    assert multilabel_metrics(nothing, nothing, nothing) == {"hamming_loss": 0}
