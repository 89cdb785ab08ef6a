"""Fits the document classifier."""

from collections import Counter

import numpy as np

from classifiers.levels import Labels
from classifiers.methods.method import Method
from classifiers.methods.serving import MethodClassifier
from classifiers.ranking.classifier import DocumentClassifier, LinearClassifier
from classifiers.training.examples import Example

LEAST_DOCUMENTS = 4
DEFAULT_METHOD = "glosses+svm:penalty=l2,kept=400"


def fit_classifier(examples: list[Example], method: Method) -> DocumentClassifier | None:
    """None if no code is both present and absent often enough."""
    counts = Counter(code for example in examples for code in example.codes)
    codes = sorted(
        code for code, count in counts.items() if LEAST_DOCUMENTS <= count <= len(examples) - LEAST_DOCUMENTS
    )
    if not codes or not any(example.units.glosses for example in examples):
        return None
    labels = Labels(codes)
    fitted = method.fitted(examples, labels.matrix([example.codes for example in examples]), labels)
    procedures = np.isin(codes, list(frozenset().union(*(example.procedures for example in examples))))
    if (method.features.name, method.model.name) != ("glosses", "svm"):
        return MethodClassifier(fitted, codes, procedures, examples[0].code_set)
    # This pair has a form that serves faster, and without scikit-learn.
    features, model = fitted.features.state(), fitted.model.state()
    return LinearClassifier(
        words=features["terms_"],
        idf=features["idf_"],
        labels=np.array(codes),
        procedures=procedures,
        row_starts=model["weights_.indptr"],
        columns=model["weights_.indices"],
        coefficients=model["weights_.data"],
        intercepts=model["intercepts_"],
    )
