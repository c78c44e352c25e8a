"""A few rounds of: find rows, ascend, round the fractional point to a partition."""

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

needed = kernel(Grid.needed)


class Plan(NamedTuple):
    rounds: int = 3
    stars: int = 8  # new rows for each node in a round
    leaves: int = 8
    least_gain: float = 0.03  # that a further leaf must add to the violation
    variations: int = 0  # tries for each node in a round
    members: int = 40  # in a variation
    sweeps: int = 6
    pace: float = 3.0
    round_every: int = 1  # 0 for no rounding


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
    for done in range(plan.rounds):
        spare_length = max(plan.leaves + 1, plan.members if plan.variations else 0)
        pool = priced_rows(pool, n * (plan.stars + plan.variations), min(spare_length, n))
        add_stars(pool, x, plan.stars, plan.leaves, plan.least_gain, rng)
        if plan.variations:
            add_variations(pool, x, n * plan.variations, plan.members, rng)
        matrix = expand(pool, weights, table.barrier, rng)
        target = needed(grid, best_cost) - table.offset
        target += 1e-8 * abs(target)  # the strict bound comes out a little below the estimate
        steps = table.typical, plan.pace, plan.sweeps
        estimate = ascend(matrix, pool.prices, weights, x, *steps, target, flag)
        if estimate >= target or flag[0]:
            break
        if plan.round_every and (done + 1) % plan.round_every == 0:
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
