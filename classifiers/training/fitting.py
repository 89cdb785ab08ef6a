"""Fits ranking networks with scikit-learn and keeps only their weights."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from classifiers.ranking.features import GROUP_NAMES
from classifiers.ranking.network import Network, TwoPasses, probability
from classifiers.ranking.relations import ALL_NAMES, with_relations
from classifiers.training.table import Table

STEPS = 1500
BATCH = 256
MOST_ROWS = 400_000


def fit_network(
    rows: np.ndarray, right: np.ndarray, members: int = 5, units: int = 32, penalty: float = 0.1
) -> Network:
    """The average of several small networks, each from its own seed."""
    sample = np.random.default_rng(0).permutation(len(rows))[:MOST_ROWS]
    rows, right = rows[sample], right[sample]
    varying = [column for column in np.flatnonzero(np.ptp(rows, axis=0)) if ALL_NAMES[column] not in GROUP_NAMES]
    scaler = StandardScaler().fit(rows[:, varying])
    # Rare flags keep their own scale, or the penalty would hardly touch them.
    scale = np.maximum(scaler.scale_, 0.25)
    scaled = ((rows[:, varying] - scaler.mean_) / scale).astype(np.float32)
    batch = min(BATCH, len(rows))
    epochs = max(4, STEPS * batch // len(rows))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), threadpool_limits(1):
        fitted = [
            MLPClassifier(
                (units,), alpha=penalty, batch_size=batch, learning_rate_init=0.002, max_iter=epochs, random_state=seed
            ).fit(scaled, right)
            for seed in range(members)
        ]
    hidden = np.hstack([member.coefs_[0] for member in fitted]) / scale[:, None]
    return Network(
        features=np.array(ALL_NAMES)[varying],
        hidden=hidden.astype(np.float32),
        hidden_bias=(np.hstack([m.intercepts_[0] for m in fitted]) - scaler.mean_ @ hidden).astype(np.float32),
        output=np.hstack([member.coefs_[1][:, 0] for member in fitted]) / members,
        output_bias=np.array(np.mean([member.intercepts_[1] for member in fitted])),
    )


def fit_two_passes(table: Table, members: int = 5, penalty: float = 0.1) -> TwoPasses:
    first = fit_network(table.rows, table.right, members=2, penalty=penalty)
    widened = with_relations(table.rows, probability(first.logits(table.rows)), table.document)
    return TwoPasses(first, fit_network(widened, table.right, members=members, penalty=penalty))


def fit_lead(table: Table, general: TwoPasses) -> Network:
    """Only among codes that were assigned: the question is which of them comes first."""
    asked = (table.principal >= 0) & table.right
    rows = general.widened(table.rows, table.document)
    return fit_network(rows[asked], table.principal[asked] == 1, units=16, penalty=3.0)


def best_threshold(scores: np.ndarray, right: np.ndarray, expected: int) -> float:
    """Half the best F1 that these scores reach, which is the threshold that maximises F1 for calibrated scores."""
    hits = np.cumsum(right[np.argsort(-scores)])
    return float(np.max(hits / (np.arange(1, len(hits) + 1) + expected)))
