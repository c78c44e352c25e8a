import numpy as np
import pytest

import wtgpp


@pytest.mark.parametrize("strays", [None, 0, 4])
def test_a_planted_partition_with_little_noise_is_the_optimum(strays):
    table = wtgpp.planted_partition(31, 4, 0.1, strays=strays, seed=1)
    assert wtgpp.corrected_rand(wtgpp.solve(table), table.gold) == 1
    keys = table.first.astype(int) * 31 + table.second
    assert (table.first < table.second).all()
    assert (np.diff(keys) > 0).all()


def test_the_seed_decides():
    for make in (
        (lambda s: wtgpp.planted_partition(9, 2, seed=s)),
        (lambda s: wtgpp.uniform_random(9, seed=s)),
    ):
        assert np.array_equal(make(1).values, make(1).values)
        assert not np.array_equal(make(1).values, make(2).values)


def test_uniform_values_fill_their_range():
    assert set(wtgpp.uniform_random(30, 2).values) == {-2, -1, 0, 1, 2}


@pytest.mark.parametrize(("u", "joins_u"), [(5, False), (7, True)])
def test_the_torn_object_changes_sides_at_three_times_the_size(u, joins_u):
    labels = wtgpp.solve(wtgpp.torn_object(u, 2)).labels
    assert (labels[-1] == labels[0]) == joins_u


@pytest.mark.parametrize(
    "request_",
    [
        lambda: wtgpp.planted_partition(3, 4),
        lambda: wtgpp.planted_partition(3, 1, float("nan")),
        lambda: wtgpp.planted_partition(10**6, 10**5, strays=1e9),
        lambda: wtgpp.uniform_random(10**6),
        lambda: wtgpp.uniform_random(5, seed=-1),
        lambda: wtgpp.torn_object(0, 1),
    ],
)
def test_bad_requests(request_):
    with pytest.raises(wtgpp.InputError):
        request_()
