"""The search for dense instances."""

import numpy as np

from wtgpp.heuristics.annealing import NOISE_LENGTH, anneal, whole_numbers
from wtgpp.heuristics.descent import descend
from wtgpp.heuristics.rng import seeded
from wtgpp.model.arrays import Floats, Ints
from wtgpp.model.limits import Stop


def improve(weights: Floats, labels: Ints, effort: float, seed: int, stop: Stop) -> Ints:
    """A partition no worse than `labels`, for a table such as `descend` takes."""
    rng = seeded(seed)
    best = labels.astype(np.int32)
    least = descend(weights, best, rng)
    table = whole_numbers(weights)
    noise = np.random.default_rng(seed).standard_exponential(NOISE_LENGTH + len(best), np.float32)
    temperature = 2.0**22
    for _ in range(int(8 * effort)):
        if stop.reached():
            break
        trial = best.copy()
        temperature = anneal(table, trial, 300, 0.2, 0.01, temperature, noise, rng, stop.flag)
        if (cost := descend(weights, trial, rng)) < least:
            best, least = trial, cost
    return best
