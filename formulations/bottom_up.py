"""The bottom-up hierarchy: thresholds t1 > t2 > ..., and what is together stays together.

Level i is the textbook model at t(i), with the optimum x' of the level before as a floor:

    x(uv) = 1    if x'(uv) = 1

An object's mean similarity to its cluster can then fall below t(i). One row for each object u
forbids that:

    sum over v of w(uv) x(uv) >= 0

>>> table = [[0, 7, 7, 0], [7, 0, 6, 8], [7, 6, 0, 0], [0, 8, 0, 0]]
>>> [level.labels for level in solve_bottom_up(table, [6, 3]).values()]
[[0, 1, 0, 1], [0, 0, 0, 0]]
>>> solve_bottom_up(table, [6, 3], enforce_mean=True)[3].labels
[0, 1, 0, 1]
"""

from collections.abc import Iterable

import pulp

from formulations.must_link import must_link_model
from formulations.textbook import Model, Pair, Solution, Table, solve_model


def add_mean_rows(model: Model) -> None:
    program, x, w, size = model
    for u in range(size):
        pairs = [pair for pair in w if u in pair and w[pair]]
        if pairs:
            unit = max(abs(w[pair]) for pair in pairs)
            program += pulp.lpSum(w[pair] / unit * x[pair] for pair in pairs) >= 0


def solve_bottom_up(
    similarity: Table,
    thresholds: Iterable[float],
    enforce_mean: bool = False,
    time_limit: float | None = None,
) -> dict[float, Solution]:
    """The time limit is for each level. A level without a partition is the last."""
    levels = {}
    together: list[Pair] = []
    for t in sorted(thresholds, reverse=True):
        model = must_link_model(similarity, t, must_link=together)
        if enforce_mean:
            add_mean_rows(model)
        levels[t] = solve_model(model, time_limit)
        if (labels := levels[t].labels) is None:
            break
        together = [(first, v) for v, first in enumerate(labels) if first != v]
    return levels
