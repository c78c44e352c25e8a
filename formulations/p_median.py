"""The best K medoids as the textbook p-median integer program.

With c(ij) = d(ij) ** power, y(j) = 1 when j is a medoid, and x(ij) = 1 when j serves i:

    minimise    sum of c(ij) x(ij)
    subject to  sum over j of x(ij) = 1        for each i
                x(ij) <= y(j)                  for each i and j
                sum of y(j) = K
                y(j) in {0, 1},  x(ij) >= 0

>>> solve_p_median([[0, 1, 2, 9], [1, 0, 1, 8], [2, 1, 0, 7], [9, 8, 7, 0]], k=2)
Medoids(status='optimal', cost=2.0, medoids=[1, 3])
"""

import math
from typing import Any, NamedTuple

import pulp

from formulations.solving import has_solution, run_highs


class Medoids(NamedTuple):
    status: str  # "optimal", "time_limit" or "infeasible"
    cost: float  # inf without medoids
    medoids: list[int] | None


def solve_p_median(
    distance: Any, k: int, power: float = 2, time_limit: float | None = None
) -> Medoids:
    """The time limit is HiGHS's; building the model comes on top."""
    objects = range(len(distance))
    c = {(i, j): float(distance[i][j]) ** power for i in objects for j in objects}
    program = pulp.LpProblem("p_median", pulp.LpMinimize)
    y = [program.add_variable(f"y_{j}", 0, 1, cat="Integer") for j in objects]
    x = {(i, j): program.add_variable(f"x_{i}_{j}", 0, 1) for i, j in c}

    # HiGHS's tolerances are absolute, so the costs get a fixed scale.
    unit = max(c.values()) / 1e4 or 1
    program += pulp.lpSum(c[pair] / unit * x[pair] for pair in c)
    for i in objects:
        program += pulp.lpSum(x[i, j] for j in objects) == 1
    for i, j in c:
        program += x[i, j] <= y[j]
    program += pulp.lpSum(y) == k

    status = run_highs(program, time_limit)
    if not has_solution(program):
        return Medoids(status, math.inf, None)
    medoids = [j for j in objects if (y[j].value() or 0) > 0.5]
    return Medoids(status, math.fsum(min(c[i, j] for j in medoids) for i in objects), medoids)
