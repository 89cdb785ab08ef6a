"""Fits the document classifier."""

import warnings
from collections import Counter

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from classifiers.ranking.classifier import LinearClassifier
from classifiers.training.examples import Example

LEAST_DOCUMENTS = 4
MOST_WORDS = 100_000
KEPT_WEIGHTS = 400


def fit_classifier(examples: list[Example]) -> LinearClassifier | None:
    """None if no code is both present and absent often enough."""
    counts = Counter(code for example in examples for code in example.codes)
    labels = sorted(
        code for code, count in counts.items() if LEAST_DOCUMENTS <= count <= len(examples) - LEAST_DOCUMENTS
    )
    shared = Counter(word for example in examples for word in example.bag)
    words = sorted(word for word, count in shared.items() if count > 1)
    words = sorted(words, key=shared.__getitem__, reverse=True)[:MOST_WORDS]
    if not labels or not words:
        return None
    vectorizer = TfidfVectorizer(analyzer=list, vocabulary=words, dtype=np.float32)
    matrix = vectorizer.fit_transform(example.bag for example in examples).astype(np.float64)
    columns, intercepts = [], []
    for code in labels:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            svm = LinearSVC(C=2, dual=True, tol=0.1, max_iter=50, random_state=0)
            svm.fit(matrix, [code in example.codes for example in examples])
        weights = svm.coef_[0]
        weights[np.argsort(-np.abs(weights))[KEPT_WEIGHTS:]] = 0
        columns.append(sparse.csr_array(weights[None, :].astype(np.float32)))
        intercepts.append(svm.intercept_[0])
    table = sparse.vstack(columns).T.tocsr()
    procedures = frozenset().union(*(example.procedures for example in examples))
    return LinearClassifier(
        words=np.array(words),
        idf=vectorizer.idf_,
        labels=np.array(labels),
        procedures=np.array([code in procedures for code in labels]),
        row_starts=table.indptr,
        columns=table.indices,
        coefficients=table.data,
        intercepts=np.array(intercepts),
    )
