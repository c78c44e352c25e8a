"""Transitivity Clustering as the textbook integer program (Grötschel and Wakabayashi's).

With weights w(uv) = sim(uv) - t, and x(uv) = 1 when u and v share a cluster:

    minimise    sum of max(w(uv), 0)  -  sum of w(uv) x(uv)        the cost of the edits
    subject to  x(uv) + x(vw) - x(uw) <= 1                         for all distinct u, v, w
                x(uv) in {0, 1}

>>> solve_textbook([[0, 9, 4], [9, 0, 7], [4, 7, 0]], threshold=5)
Solution(status='optimal', cost=1.0, labels=[0, 0, 0])
"""

import math
from itertools import combinations
from typing import Any, NamedTuple

import pulp

from formulations.solving import has_solution, run_highs

Table = Any  # a square, symmetric table of numbers: nested lists or an array
Pair = tuple[int, int]


class Solution(NamedTuple):
    status: str  # "optimal", "time_limit" or "infeasible"
    cost: float  # inf without a partition
    labels: list[int] | None  # for each object, the first object of its cluster


class Model(NamedTuple):
    program: pulp.LpProblem
    x: dict[Pair, pulp.LpVariable]  # under both (u, v) and (v, u)
    w: dict[Pair, float]  # under (u, v) with u < v
    size: int


def textbook_model(similarity: Table, threshold: float) -> Model:
    objects = range(len(similarity))
    w = {(u, v): float(similarity[u][v] - threshold) for u, v in combinations(objects, 2)}
    program = pulp.LpProblem("transitivity_clustering", pulp.LpMinimize)
    x = {}
    for u, v in w:
        x[u, v] = x[v, u] = program.add_variable(f"x_{u}_{v}", 0, 1, cat="Integer")

    # The constant is left out. HiGHS's tolerances are absolute, so the weights get a fixed scale.
    unit = max(map(abs, w.values()), default=0) / 1e4 or 1
    program += pulp.lpSum(-w[pair] / unit * x[pair] for pair in w)
    for a, b, c in combinations(objects, 3):
        program += x[a, b] + x[b, c] - x[a, c] <= 1
        program += x[a, b] + x[a, c] - x[b, c] <= 1
        program += x[a, c] + x[b, c] - x[a, b] <= 1
    return Model(program, x, w, len(objects))


def solve_model(model: Model, time_limit: float | None = None) -> Solution:
    """The time limit is HiGHS's; building the model comes on top."""
    program, x, w, size = model
    if size < 2:
        return Solution("optimal", 0.0, [0] * size)
    status = run_highs(program, time_limit)
    if not has_solution(program):
        return Solution(status, math.inf, None)
    # A variable that appears nowhere has the value None.
    joined = {pair: (x[pair].value() or 0) > 0.5 for pair in w}
    labels = [next((u for u in range(v) if joined[u, v]), v) for v in range(size)]
    cost = math.fsum(abs(w[pair]) for pair in w if joined[pair] != (w[pair] > 0))
    return Solution(status, cost, labels)


def solve_textbook(
    similarity: Table, threshold: float = 0, time_limit: float | None = None
) -> Solution:
    return solve_model(textbook_model(similarity, threshold), time_limit)
