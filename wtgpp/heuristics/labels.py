"""Label arrays as the kernels want them: int32, and below the number of nodes."""

import numpy as np

from wtgpp.model.arrays import Ints


def compact(labels: Ints) -> Ints:
    """The same partition, with labels from 0 without gaps."""
    return (np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - 1).take(labels)


def projected(labels: Ints, pieces: Ints) -> Ints:
    """The partition of `pieces` that `labels` makes. No piece may cross a cluster."""
    coarse = np.empty(pieces.max() + 1, np.int32)
    coarse[pieces] = labels
    return compact(coarse)


def singletons(count: int) -> Ints:
    return np.arange(count, dtype=np.int32)
