"""Similarities from the objects that Python users already have."""

from typing import Any

import numpy as np

from wtgpp.model.similarities import Similarities


def as_similarities(data: Any) -> Similarities:
    if isinstance(data, Similarities):
        return data
    table = np.asarray(data, float)
    first, second = (side.astype(np.int32) for side in np.triu_indices(len(table), 1))
    return Similarities(tuple(range(len(table))), first, second, table[first, second])
