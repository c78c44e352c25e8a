import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import wtgpp
from wtgpp import Visits
from wtgpp.prototypes.choices import MEASURES

PATHS = [np.random.default_rng(seed).integers(0, 12, 1 + seed % 7).tolist() for seed in range(60)]
COUNTS = np.array([np.bincount(path, minlength=12) for path in PATHS]).T


@pytest.mark.parametrize(
    ("measure", "profiles", "metric"),
    [
        ("jaccard", COUNTS > 0, "jaccard"),
        ("cosine", COUNTS, "cosine"),
        ("tfidf", COUNTS * np.log(12 / (COUNTS > 0).sum(axis=0)), "cosine"),
    ],
)
def test_tables_follow_their_definitions(measure, profiles, metric):
    visits, expected = Visits.from_paths(PATHS), squareform(pdist(profiles, metric))
    assert visits.dissimilarities(measure).values == pytest.approx(expected)
    assert visits.similarities(measure).to_numpy() == pytest.approx(1 - np.eye(12) - expected)


@pytest.mark.parametrize("measure", MEASURES)
def test_a_page_nobody_visited_is_far_from_all(measure):
    visits = Visits.from_paths([["a", "b"], ["a", "b"], ["c"], []], pages=["y", "z"])
    table = visits.dissimilarities(measure)
    assert table.values[-1].tolist() == [1, 1, 1, 1, 0]
    expected = (("a", "b"), ("c",), ("y",), ("z",))
    assert wtgpp.medoids(table, 4).clusters == expected
    assert wtgpp.solve(visits.similarities(measure), 0.5).clusters == expected


def test_a_visit_to_every_page_weighs_nothing_in_tfidf():
    assert Visits.from_paths([["a", "b"]]).dissimilarities("tfidf").values.tolist() == [
        [0, 1],
        [1, 0],
    ]


def test_requests_in_any_order_equal_paths():
    requests = [(f"v{visit}", page) for visit, path in enumerate(PATHS) for page in path][::-1]
    expected = Visits.from_paths(PATHS).dissimilarities("tfidf").values
    for same in (requests, pd.DataFrame(requests)):
        assert np.array_equal(Visits.from_requests(same).dissimilarities("tfidf").values, expected)


@pytest.mark.parametrize(
    ("paths", "message"), [([], "no visits"), (["a;b"], "split it"), ([["a", None]], "no name")]
)
def test_bad_paths_are_refused(paths, message):
    with pytest.raises(wtgpp.InputError, match=message):
        Visits.from_paths(paths)
