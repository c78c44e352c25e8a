"""One test or more for each claim in docs/theory.md."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

import wtgpp
from tests.thresholds.examples import (
    FIGURE_3_3,
    LEMMA_3_10,
    TOP_DOWN_REMARK,
    groups,
    named,
    nests,
    optima,
    plain_margins,
)
from wtgpp import strategies

TRUE_CLAUSES = {
    *("3.5 (i)", "3.5 (ii)", "3.5 (iii)"),
    *("3.9 (i)", "3.9 (ii)"),
    *("3.10 (i) corrected", "3.10 (ii)"),
}
SEARCH = settings(max_examples=20_000, phases=[Phase.generate])


@settings(max_examples=30)
@given(
    strategies.similarities(2, 5, st.integers(0, 6)), strategies.thresholds(2, 3, st.integers(1, 5))
)
def test_the_true_clauses_hold_on_every_optimum_and_every_hierarchy(table, thresholds):
    report = wtgpp.check_lemmas(table, thresholds, every_optimum=True)
    assert {check.clause for check in report if check.guaranteed} == TRUE_CLAUSES
    assert all(report[clause].holds for clause in TRUE_CLAUSES)


@settings(max_examples=200)
@given(strategies.similarities(2, 6), strategies.thresholds(2, 2))
def test_the_true_clauses_hold_by_brute_force_alone(table, thresholds):
    table, (low, high) = table.to_numpy(), thresholds

    def holding(labels, threshold):
        return [min(each, default=0) >= 0 for each in plain_margins(table, labels, threshold)]

    for coarse in optima(table, low)[1]:
        assert all(holding(coarse, low))
        for labels in optima(table, high, lambda labels, c=coarse: nests(labels, c))[1]:
            assert all(holding(labels, high)[:2])
    for fine in optima(table, high)[1]:
        for labels in optima(table, low, lambda labels, f=fine: nests(f, labels))[1]:
            assert all(holding(labels, low)[1:])


@given(strategies.similarities(2, 7), st.integers(1, 8), st.data())
def test_lemma_3_5_needs_only_that_no_move_or_merge_improves(table, threshold, data):
    weights = table.to_numpy() - threshold
    np.fill_diagonal(weights, 0)
    labels = np.array(data.draw(strategies.partitions(len(table))))

    def gain(labels):
        return weights[np.equal.outer(labels, labels)].sum()

    def steps(labels):
        for target in range(labels.max() + 2):
            for u in table.ids:
                yield np.where(np.arange(len(labels)) == u, target, labels)
                yield np.where(labels == labels[u], target, labels)

    while gain(better := max(steps(labels), key=gain)) > gain(labels):
        labels = better
    assert wtgpp.check_lemmas(table, threshold, partition=labels).holds


@pytest.mark.parametrize(
    ("build", "clause"), [(wtgpp.bottom_up, "3.10 (i)"), (wtgpp.top_down, "3.9 remark")]
)
def test_hypothesis_finds_a_counterexample(build, clause):
    def fails(case):
        table, thresholds = case
        hierarchy = build(table, thresholds, threads=1)
        return not wtgpp.check_lemmas(table, partition=hierarchy)[clause].holds

    # Uniform digits fail in under 1% of tables; similar-or-not tables do so more often.
    tables = strategies.similarities(6, 7, st.sampled_from([0, 8, 9]))
    cases = st.tuples(tables, st.tuples(st.integers(1, 4), st.integers(5, 8)))
    table, thresholds = find(cases, fails, settings=SEARCH)
    level = build(table, thresholds)[1]
    objects, _, between = plain_margins(table.to_numpy(), level.labels, level.threshold)
    assert level.status == "optimal" and min(objects if clause == "3.10 (i)" else between) < 0


def test_the_pinned_counterexample_to_3_10_i():
    (first,) = wtgpp.all_optima(LEMMA_3_10, 6)
    (second,) = wtgpp.all_optima(LEMMA_3_10, 3, merging=first)
    assert (groups(first), groups(second)) == ({"ac", "bd"}, {"abcd"})
    (failure,) = wtgpp.check_lemmas(
        LEMMA_3_10, partition=wtgpp.bottom_up(LEMMA_3_10, "6,3")
    ).failures
    assert (failure.clause, failure.threshold) == ("3.10 (i)", 3)
    assert (failure.witness.object, failure.witness.mean) == ("d", Fraction(8, 3))


def test_enforcing_3_10_i_gives_up_3_10_ii():
    enforced = wtgpp.bottom_up(LEMMA_3_10, [6, 3], enforce_mean=True)
    (failure,) = wtgpp.check_lemmas(LEMMA_3_10, partition=enforced).failures
    assert (failure.clause, failure.witness.mean) == ("3.10 (ii)", Fraction(13, 4))


@given(strategies.similarities(2, 8), strategies.thresholds(2, 5))
def test_the_printed_3_10_i_holds_when_enforced(table, thresholds):
    enforced = wtgpp.bottom_up(table, thresholds, enforce_mean=True)
    assert wtgpp.check_lemmas(table, partition=enforced)["3.10 (i)"].holds


def test_the_pinned_counterexample_to_the_top_down_between_bound():
    (first,) = wtgpp.all_optima(TOP_DOWN_REMARK, 4)
    (second,) = wtgpp.all_optima(TOP_DOWN_REMARK, 8, inside=first)
    assert (groups(first), groups(second)) == ({"abc", "d"}, {"ab", "c", "d"})
    check = wtgpp.check_lemmas(TOP_DOWN_REMARK, [4, 8])["3.9 remark"]
    assert (check.holds, str(check.witness)) == (False, "{c} and {d}: mean 9")


def test_the_mean_between_clusters_can_reach_the_threshold():
    report = wtgpp.check_lemmas(named("abc", ab=9, ac=4, bc=2), [5, 3])
    assert report["3.5 (iii)"].margin == report["3.10 (ii)"].margin == 0


def example_3_8(u, w):
    """The objects of U, then those of W, then x."""
    side = np.array([0] * u + [1] * w + [1])
    table = np.equal.outer(side, side).astype(float)
    table[-1, :u] = table[:u, -1] = 0.5
    return table


def homes_of_x(u, w, threshold):
    found = wtgpp.all_optima(example_3_8(u, w), threshold)
    return {
        "U" * int(r.labels[0] == r.labels[-1]) + "W" * int(r.labels[u] == r.labels[-1])
        for r in found
    }


@pytest.mark.parametrize("w", [2, 3])
def test_example_3_8_switches_at_three_times_the_size(w):
    homes = [homes_of_x(u, w, 0.25) for u in (3 * w - 1, 3 * w, 3 * w + 1)]
    assert homes == [{"W"}, {"U", "W"}, {"U"}]


@settings(max_examples=12)
@given(st.integers(1, 9), st.integers(2, 3), st.sampled_from([0.25, 0.3, 0.4, 0.6]))
def test_example_3_8_follows_its_inequality(u, w, threshold):
    t = Fraction(str(threshold))
    pull = u * (Fraction(1, 2) - t) - w * (1 - t)
    assert homes_of_x(u, w, threshold) == ({"U"} if pull > 0 else {"W"} if pull < 0 else {"U", "W"})


def test_example_3_8_with_one_object_in_w_also_joins_everything():
    assert [homes_of_x(u, 1, 0.25) for u in (2, 3, 4)] == [{"W", "UW"}, {"U", "W", "UW"}, {"U"}]


def test_a_table_that_fits_figure_3_3_has_optima_that_do_not_nest():
    (low,), (high,) = wtgpp.all_optima(FIGURE_3_3, 4), wtgpp.all_optima(FIGURE_3_3, 7)
    assert (groups(low), groups(high)) == ({"uvx", "w"}, {"uv", "wx"})


def test_hypothesis_finds_optima_that_do_not_nest():
    def crosses(case):
        table, (low, high) = case[0].to_numpy(), case[1]
        return not any(nests(a, b) for a in optima(table, high)[1] for b in optima(table, low)[1])

    cases = st.tuples(strategies.similarities(4, 5), strategies.thresholds(2, 2))
    assert wtgpp.sweep(*find(cases, crosses, settings=SEARCH)).crossings
