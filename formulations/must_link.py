"""The textbook model with hard constraints, written out as rows.

With an upper bound U, must-linked pairs M and cannot-linked pairs N, add

    x(uv) = 1    if sim(uv) > U, or uv is in M
    x(uv) = 0    if uv is in N

Nothing is contracted and no weight is made large, so the cost is that of the original table.

>>> table = [[0, 9, 0], [9, 0, 8], [0, 8, 0]]
>>> solve_must_link(table, threshold=5).labels
[0, 0, 2]
>>> solve_must_link(table, threshold=5, upper_bound=7)
Solution(status='optimal', cost=5.0, labels=[0, 0, 0])
"""

import math
from collections.abc import Iterable

from formulations.textbook import Model, Pair, Solution, Table, solve_model, textbook_model


def must_link_model(
    similarity: Table,
    threshold: float,
    upper_bound: float = math.inf,
    must_link: Iterable[Pair] = (),
    cannot_link: Iterable[Pair] = (),
) -> Model:
    model = textbook_model(similarity, threshold)
    program, x, w, _ = model
    above_bound = [(u, v) for u, v in w if similarity[u][v] > upper_bound]
    for pair in [*above_bound, *must_link]:
        program += x[pair] == 1
    for pair in cannot_link:
        program += x[pair] == 0
    return model


def solve_must_link(
    similarity: Table,
    threshold: float = 0,
    upper_bound: float = math.inf,
    must_link: Iterable[Pair] = (),
    cannot_link: Iterable[Pair] = (),
    time_limit: float | None = None,
) -> Solution:
    model = must_link_model(similarity, threshold, upper_bound, must_link, cannot_link)
    return solve_model(model, time_limit)
