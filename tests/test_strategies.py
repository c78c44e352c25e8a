from hypothesis import find, given, settings

import wtgpp
from wtgpp import strategies


@given(strategies.similarities(2, 4), strategies.thresholds(1, 2), strategies.partitions(3))
def test_draws_keep_their_limits(table, thresholds, labels):
    assert 2 <= len(table) <= 4 and not table.unlisted_count
    assert thresholds == sorted(set(thresholds)) and 1 <= len(thresholds) <= 2
    assert len(labels) == 3


def test_a_counterexample_shrinks_to_the_least_table_and_prints_in_full():
    def needs_an_edit(table):
        return wtgpp.solve(table, 1, threads=1).cost > 0

    table = find(strategies.similarities(), needs_an_edit, settings=settings(max_examples=500))
    assert sorted(table.values) == [0, 2, 2]
    assert repr(table) == str(table.to_numpy().astype(int).tolist())
