import highspy
import numpy as np
import pytest

from formulations.bottom_up import solve_bottom_up
from formulations.must_link import solve_must_link
from formulations.solving import run_highs
from formulations.stars import add_broken_stars, solve_with_stars
from formulations.textbook import solve_textbook, textbook_model
from formulations.top_down import solve_top_down
from tests.support import all_partitions


def random_table(seed, size):
    upper = np.triu(np.random.default_rng(seed).integers(0, 10, (size, size)), 1)
    return upper + upper.T


def joined(labels):
    return np.equal.outer(labels, labels) & ~np.eye(len(labels), dtype=bool)


def least_cost(table, threshold, allowed=lambda _: True):
    weights = table - threshold
    np.fill_diagonal(weights, 0)
    return min(
        np.abs(weights)[together != (weights > 0)].sum() / 2
        for together in map(joined, all_partitions(len(table)))
        if allowed(together)
    )


@pytest.mark.parametrize("solve", [solve_textbook, solve_with_stars, solve_must_link])
@pytest.mark.parametrize("size", range(1, 8))
@pytest.mark.parametrize("unit", [1, 1e-9])
def test_free_models_equal_brute_force(solve, size, unit):
    table = random_table(size, size) * unit
    solution = solve(table, 5 * unit)
    assert solution.status == "optimal"
    assert solution.cost == pytest.approx(least_cost(table, 5 * unit), rel=1e-9, abs=0)


@pytest.mark.parametrize("size", [2, 4])
def test_a_table_of_ties_costs_nothing(size):
    assert solve_with_stars(np.zeros((size, size)))[:2] == ("optimal", 0)


def test_a_star_cuts_off_the_half_integral_point_of_a_claw():
    model = textbook_model([[0, 1, 1, 1], [1, 0, -1, -1], [1, -1, 0, -1], [1, -1, -1, 0]], 0)

    def spokes():
        run_highs(model.program, integer=False)
        return sum(model.x[0, leaf].value() for leaf in (1, 2, 3))

    assert spokes() == pytest.approx(1.5)
    assert add_broken_stars(model)
    spokes()
    assert sum(w * model.x[pair].value() for pair, w in model.w.items()) == pytest.approx(1)


def test_contradictory_constraints_are_infeasible():
    links = {"must_link": [(0, 1), (1, 2)], "cannot_link": [(0, 2)]}
    assert solve_must_link(random_table(0, 4), 5, **links) == ("infeasible", np.inf, None)


@pytest.mark.parametrize("solve", [solve_textbook, solve_with_stars])
def test_a_time_out_is_not_called_optimal(solve):
    assert solve(random_table(0, 22), 4.5, time_limit=0.01).status == "time_limit"


@pytest.mark.parametrize("seed", range(4))
def test_each_level_is_the_best_that_nests(seed):
    table = random_table(seed, 6)
    low, high = solve_top_down(table, [6, 3]).values()
    assert high.cost == least_cost(table, 6, lambda x: (x <= joined(low.labels)).all())
    high, low = solve_bottom_up(table, [3, 6]).values()
    assert low.cost == least_cost(table, 3, lambda x: (x >= joined(high.labels)).all())
    high, low = solve_bottom_up(table, [3, 6], enforce_mean=True).values()
    assert low.cost == least_cost(
        table, 3, lambda x: (x >= joined(high.labels)).all() and ((table - 3) * x).sum(1).min() >= 0
    )


def test_an_earlier_run_with_more_threads_does_no_harm():
    highspy.Highs.resetGlobalScheduler(True)
    earlier = highspy.Highs()
    earlier.silent()
    earlier.setOptionValue("threads", 2)
    earlier.minimize(earlier.addBinary())
    assert solve_textbook(random_table(0, 4), 5).status == "optimal"
