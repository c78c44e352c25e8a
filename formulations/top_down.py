"""The top-down hierarchy: thresholds t1 < t2 < ..., and what is apart stays apart.

Level i is the textbook model at t(i), with the optimum x' of the level before as a ceiling:

    x(uv) = 0    if x'(uv) = 0

This is the same as one model for each cluster of the level before.

>>> table = [[0, 7, 7, 0], [7, 0, 6, 8], [7, 6, 0, 0], [0, 8, 0, 0]]
>>> [level.labels for level in solve_top_down(table, [3, 6.25]).values()]
[[0, 0, 0, 3], [0, 0, 0, 3]]
"""

from collections.abc import Iterable
from itertools import combinations

from formulations.must_link import solve_must_link
from formulations.textbook import Pair, Solution, Table


def solve_top_down(
    similarity: Table, thresholds: Iterable[float], time_limit: float | None = None
) -> dict[float, Solution]:
    """The time limit is for each level. A level without a partition is the last."""
    levels = {}
    apart: list[Pair] = []
    for t in sorted(thresholds):
        levels[t] = solve_must_link(similarity, t, cannot_link=apart, time_limit=time_limit)
        if (labels := levels[t].labels) is None:
            break
        apart = [(u, v) for u, v in combinations(range(len(labels)), 2) if labels[u] != labels[v]]
    return levels
