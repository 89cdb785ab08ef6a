"""Array helpers for the hot path, where importing SciPy would cost more than it saves."""

import numpy as np


def gather_rows(starts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of all cells in these rows of a compressed sparse table, and how many each row has."""
    counts = starts[rows + 1] - starts[rows]
    shift = np.repeat(starts[rows] - (np.cumsum(counts) - counts), counts)
    return shift + np.arange(len(shift)), counts
