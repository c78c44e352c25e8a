"""Prices for the nodes from the set-partitioning LP, by column generation on HiGHS.

A cluster's value is the weight inside it. The LP's dual asks for the least total price such that
no cluster is worth more than its nodes. Clusters are found heuristically, so these prices prove
nothing until `cluster_walk.py` has checked them.
"""

import numpy as np

from wtgpp.heuristics.rng import uniform
from wtgpp.highs import Program, Rows
from wtgpp.jit import fast_kernel
from wtgpp.model.arrays import Bools, Floats, Ints
from wtgpp.model.limits import Stop

STEPS = 100
RESTARTS = (1, 10, 40)  # for each node; more only when fewer find nothing
MOST_ROUNDS = 300
PRIMAL_SIMPLEX = 4


def node_prices(weights: Floats, rng: Ints, stop: Stop) -> Floats:
    """Positive prices. `weights` must have a positive entry."""
    count, unit = len(weights), weights.max()
    weights = weights / unit
    program = Program(np.zeros(0))
    program.configure(presolve="off", simplex_strategy=PRIMAL_SIMPLEX)
    program.add_rows(Rows(np.zeros(count + 1, int), np.zeros(0, int), np.zeros(0), np.ones(count)))
    prices = np.zeros(count)
    for _ in range(MOST_ROUNDS):
        attempts = (_underpriced(weights, prices, count * tries, rng) for tries in RESTARTS)
        found = next((found for found in attempts if found.any()), None)
        if found is None:
            break
        clusters = np.unique(found[found.any(axis=1)], axis=0)
        values = np.einsum("cu,uv,cv->c", clusters, weights, clusters) / 2
        start = np.concatenate([[0], np.cumsum(clusters.sum(axis=1))])
        program.add_columns(-values, start, np.nonzero(clusters)[1], 1.0, upper=np.inf)
        multipliers = program.solve(stop).multipliers
        if multipliers is None:
            break
        prices = np.maximum(multipliers, 0)
    return (prices + 1e-6) * unit


@fast_kernel
def _underpriced(weights: Floats, prices: Floats, restarts: int, rng: Ints) -> Bools:
    """For each restart of a tabu search, its best cluster if that is worth more than its price."""
    n = len(weights)
    found = np.zeros((restarts, n), np.bool_)
    gain, sign, free_at = np.empty(n), np.empty(n), np.empty(n, np.int64)
    for restart in range(restarts):
        for node in range(n):
            gain[node], sign[node], free_at[node] = -prices[node], 1.0, 0  # sign: 1 if outside
        surplus, best, size = 0.0, 1e-6, 0.0
        # Small clusters may only grow, or the search would fall into the empty one.
        least_size = 1 + uniform(rng) ** 2 * n / 2
        for step in range(STEPS):
            flipped, largest = restart % n if step == 0 else int(uniform(rng) * n), -1e300
            for node in range(n if step > 1 else 0):
                allowed = free_at[node] <= step and (sign[node] > 0 or size > least_size)
                if allowed and sign[node] * gain[node] > largest:
                    flipped, largest = node, sign[node] * gain[node]
            direction = sign[flipped]
            surplus += direction * gain[flipped]
            size += direction
            for node in range(n):
                gain[node] += direction * weights[flipped, node]
            sign[flipped], free_at[flipped] = -direction, step + 2 + int(uniform(rng) * 5)
            if surplus > best:
                best = surplus
                for node in range(n):
                    found[restart, node] = sign[node] < 0
    return found
