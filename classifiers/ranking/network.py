"""A small neural network over named features. It is plain arrays, so loading one runs no code."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from classifiers.ranking.relations import ALL_NAMES, with_relations

_threads = cache(ThreadpoolController)


@dataclass(frozen=True)
class Network:
    """One hidden layer. An average of several such networks is again one, with their units side by side."""

    features: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    @cached_property
    def _columns(self) -> np.ndarray:
        return np.array([ALL_NAMES.index(name) for name in self.features.tolist()], int)

    def logits(self, rows: np.ndarray) -> np.ndarray:
        # For a product this small, a second BLAS thread only spins, and doubles the processor time.
        with _threads().limit(limits=1, user_api="blas"):
            return (
                np.maximum(rows[:, self._columns] @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias
            )


class TwoPasses(NamedTuple):
    """The first network judges each candidate alone; the second also sees how its competitors fared."""

    first: Network
    second: Network

    def widened(self, rows: np.ndarray, documents: np.ndarray | int = 0) -> np.ndarray:
        return with_relations(rows, probability(self.first.logits(rows)), documents)

    def scores(self, rows: np.ndarray, documents: np.ndarray | int = 0) -> np.ndarray:
        return probability(self.second.logits(self.widened(rows, documents)))


def probability(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def scaled_odds(score: float, factor: float) -> float:
    return score * factor / (score * factor + 1 - score)
