"""The textbook model, strengthened with star rows.

For a centre c and a set T of leaves, c can join k leaves only if those k join each other:

    sum of x(ct) over t in T  -  sum of x(tt') over pairs in T  <=  1

since k - k (k - 1) / 2 <= 1. Two leaves give the textbook's rows. There are exponentially many
stars, so only those that the linear relaxation breaks are added, found greedily.

>>> claw = [[0, 1, 1, 1], [1, 0, -1, -1], [1, -1, 0, -1], [1, -1, -1, 0]]
>>> solve_with_stars(claw).cost
2.0
"""

import time
from itertools import combinations

import pulp

from formulations.solving import run_highs
from formulations.textbook import Model, Pair, Solution, Table, solve_model, textbook_model

ROUNDS = 30


def greedy_star(point: dict[Pair, float], centre: int, size: int) -> tuple[list[int], float]:
    """Leaves for a centre, and the left side of their row at a fractional point."""
    gain = {leaf: point[centre, leaf] for leaf in range(size) if leaf != centre}
    leaves, left_side = [], 0.0
    while gain and gain[best := max(gain, key=gain.__getitem__)] > 1e-6:
        leaves.append(best)
        left_side += gain.pop(best)
        gain = {leaf: gain[leaf] - point[best, leaf] for leaf in gain}
    return leaves, left_side


def add_broken_stars(model: Model) -> bool:
    """Add a star for each centre at which the solved relaxation breaks one."""
    program, x, _, size = model
    point = {pair: x[pair].value() or 0.0 for pair in x}
    added = False
    for centre in range(size):
        leaves, left_side = greedy_star(point, centre, size)
        if left_side > 1.001:
            spokes = pulp.lpSum(x[centre, leaf] for leaf in leaves)
            program += spokes - pulp.lpSum(x[pair] for pair in combinations(leaves, 2)) <= 1
            added = True
    return added


def solve_with_stars(
    similarity: Table, threshold: float = 0, time_limit: float | None = None
) -> Solution:
    model = textbook_model(similarity, threshold)
    began = time.perf_counter()

    def remaining() -> float | None:
        return time_limit and max(time_limit - (time.perf_counter() - began), 0)

    for _ in range(ROUNDS if model.size > 3 else 0):
        relaxation = run_highs(model.program, remaining(), integer=False)
        if relaxation != "optimal" or not add_broken_stars(model):
            break
    return solve_model(model, remaining())
