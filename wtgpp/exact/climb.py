"""A few rounds of finding rows and ascending, then a rounding of the fractional point."""

from typing import NamedTuple

import numpy as np

from wtgpp.exact.ascent import ascend, expand
from wtgpp.exact.grid import Grid
from wtgpp.exact.pool import Pool, priced_rows
from wtgpp.exact.stars import add_stars
from wtgpp.exact.variations import add_variations
from wtgpp.heuristics.descent import descend
from wtgpp.heuristics.rng import shuffled, uniform
from wtgpp.jit import kernel
from wtgpp.model.arrays import Floats, Ints

ROUNDS = 3
MOST_MEMBERS = 14  # of a variation

needed = kernel(Grid.needed)


class Plan(NamedTuple):
    stars: int  # new rows for each node in a round
    leaves: int
    least_gain: float  # that a further leaf must add to the violation
    variations: int = 0  # tries for each node in a round
    sweeps: int = 6
    pace: float = 3.0  # the proximal step of a weightless pair, times the typical weight
    rounding: bool = True


class Table(NamedTuple):
    """The weights between the nodes that are left. Forbidden pairs weigh `-barrier`."""

    weights: Floats
    barrier: float  # more than the cost of the first partition found
    offset: float  # the cost that the decisions so far have forced
    typical: float  # the size of a weight, to scale the steps


@kernel
def climb(
    table: Table,
    x: Floats,
    pool: Pool,
    plan: Plan,
    grid: Grid,
    best_cost: float,
    best_labels: Ints,
    rng: Ints,
    flag: Ints,
) -> tuple[Pool, float]:
    """The new pool and best cost. Updates `x`, and `best_labels` if a partition beats the cost."""
    weights, n = table.weights, len(x)
    for _ in range(ROUNDS):
        spare_length = max(plan.leaves + 1, MOST_MEMBERS if plan.variations else 0)
        pool = priced_rows(pool, n * (plan.stars + plan.variations), min(spare_length, n))
        add_stars(pool, x, plan.stars, plan.leaves, plan.least_gain, rng, flag)
        if plan.variations:
            add_variations(pool, x, n * plan.variations, MOST_MEMBERS, rng, flag)
        matrix = expand(pool, weights, table.barrier, rng)
        target = needed(grid, best_cost) - table.offset
        target += 1e-8 * abs(target)  # the strict bound comes out a little below the estimate
        steps = table.typical, plan.pace, plan.sweeps
        estimate = ascend(matrix, pool.prices, weights, x, *steps, target, flag)
        if estimate >= target or flag[0]:
            return pool, best_cost
    if plan.rounding:
        labels = pivot(x, rng)
        cost = table.offset + descend(weights, labels, rng)
        if cost < best_cost:
            best_cost = cost
            for node in range(n):
                best_labels[node] = labels[node]
    return pool, best_cost


@kernel
def pivot(x: Floats, rng: Ints) -> Ints:
    """Random pivots each take the free nodes that `x` holds close to them."""
    labels = np.full(len(x), -1, np.int32)
    for centre in shuffled(len(x), rng):
        if labels[centre] < 0:
            close = 0.3 + 0.4 * uniform(rng)
            for node in range(len(x)):
                if labels[node] < 0 and x[centre, node] > close:
                    labels[node] = centre
            labels[centre] = centre
    return labels
