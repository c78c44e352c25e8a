import numpy as np
import pytest

from wtgpp import InputError
from wtgpp.thresholds.ranges import as_thresholds


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("6,3", [3, 6]),
        (" 6, 3 ;6 ", [3, 6]),
        ("5:20:5", [5, 10, 15, 20]),
        ("5 : 19 : 5", [5, 10, 15]),
        ("20:5:-5", [5, 10, 15, 20]),
        ("20:5:5", [5, 10, 15, 20]),
        ("3:3:1", [3]),
        ("-1:1:1,1e1", [-1, 0, 1, 10]),
        ("1e-9:3e-9:1e-9", [1e-9, 2e-9, 3e-9]),
        (range(3, 0, -1), [1, 2, 3]),
        (np.array([2.5, 1]), [1, 2.5]),
        (4, [4]),
    ],
)
def test_forms(written, expected):
    assert as_thresholds(written) == expected


def test_a_range_does_not_drift():
    assert as_thresholds("0:1:0.001") == [count / 1000 for count in range(1001)]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("", "no thresholds"),
        ("1:2", "start:stop:step"),
        ("1:2:0", "never reaches"),
        ("1:2:-1", "never reaches"),
        ("1,two", "not 'two'"),
        ("nan", "finite"),
        ("1:inf:1", "finite"),
        (None, "finite"),
        ("0:1e300:1e-300", "at most 10,000"),
    ],
)
def test_bad_lists_are_refused(written, message):
    with pytest.raises(InputError, match=message):
        as_thresholds(written)
