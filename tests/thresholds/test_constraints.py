"""Contraction against the PuLP model, in which every constraint is a row."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wtgpp
from formulations.must_link import solve_must_link
from tests.thresholds.examples import named
from wtgpp import strategies


@given(strategies.similarities(2, 7), st.integers(1, 8), st.integers(4, 9), st.data())
def test_contraction_costs_what_explicit_constraints_cost(table, threshold, upper_bound, data):
    pair = st.lists(st.sampled_from(table.ids), min_size=2, max_size=2, unique=True).map(tuple)
    must, cannot = (data.draw(st.lists(pair, max_size=2)) for _ in range(2))
    expected = solve_must_link(table.to_numpy(), threshold, upper_bound, must, cannot)
    constraints = {"upper_bound": upper_bound, "known": wtgpp.Known(must, cannot)}
    if expected.status == "infeasible":
        with pytest.raises(wtgpp.InputError, match="contradiction"):
            wtgpp.solve(table, threshold, **constraints)
    else:
        result = wtgpp.solve(table, threshold, **constraints)
        assert (result.status, result.cost) == ("optimal", expected.cost)


@pytest.mark.parametrize("run", [wtgpp.sweep, wtgpp.top_down, wtgpp.bottom_up])
def test_every_level_keeps_hard_constraints(run):
    table = named("abcdef", ab=np.inf, bc=1e12, ac=-np.inf, cd=9, de=1, ef=2)
    known = wtgpp.Known(must_link=[("e", "f")], cannot_link=[("c", "d")])
    for level in run(table, [0.5, 5, 1e13], known=known):
        a, b, c, d, e, f = level.labels
        assert a == b != c != d and e == f and level.status == "optimal"


@pytest.mark.parametrize("run", [wtgpp.sweep, wtgpp.top_down, wtgpp.bottom_up, wtgpp.check_lemmas])
def test_contradictions_are_refused_by_name(run):
    with pytest.raises(wtgpp.InputError, match="a - b - c"):
        run(named("abc", ab=9, bc=9), [1, 2], upper_bound=8, known={"a": 1, "c": 2})
