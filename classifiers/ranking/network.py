"""A small neural network over named features. It is plain arrays, so loading one runs no code."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from classifiers.ranking.features import NAMES


@dataclass(frozen=True)
class Network:
    """One hidden layer. An average of several such networks is again one, with their units side by side."""

    features: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    @cached_property
    def _columns(self) -> list[int]:
        return [NAMES.index(name) for name in self.features.tolist()]

    def logits(self, rows: np.ndarray) -> np.ndarray:
        return np.maximum(rows[:, self._columns] @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias


def probability(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)
