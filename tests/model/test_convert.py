import networkx
import numpy as np
import pandas
import polars
import pytest
import scipy.sparse

from wtgpp import InputError, as_similarities
from wtgpp.model.pairs import _sorting_order

SQUARE = np.array([[0, 0.5, 0], [0.5, 0, 2], [0, 2, 0]])
LONG = {"u": ["c", "a"], "v": ["b", "b"], "score": [2.0, 0.5]}
LABELLED = pandas.DataFrame(SQUARE, list("abc"), list("abc"))


@pytest.mark.parametrize(
    ("data", "ids"),
    [
        (SQUARE, range(3)),
        (SQUARE.tolist(), range(3)),
        (np.triu(SQUARE), range(3)),
        (scipy.sparse.csr_array(SQUARE), range(3)),
        (scipy.sparse.coo_matrix(np.tril(SQUARE)), range(3)),
        (networkx.from_numpy_array(SQUARE), range(3)),
        (pandas.DataFrame(SQUARE), range(3)),
        (LABELLED, "abc"),
        (LABELLED[["c", "a", "b"]], "abc"),
        (LABELLED.reset_index(), "abc"),
        (polars.DataFrame(SQUARE, list("abc")), "abc"),
        (pandas.DataFrame(LONG), "abc"),
        (polars.DataFrame(LONG), "abc"),
        (polars.DataFrame({"u": [10, 2], "v": [3, 3], "w": [2.0, 0.5]}), [2, 3, 10]),
        ([("c", "b", 2), ("a", "b", 0.5)], "abc"),
    ],
)
def test_each_kind_of_object(data, ids):
    table = as_similarities(data)
    assert table.ids == tuple(ids)
    np.testing.assert_array_equal(table.to_numpy(), SQUARE)


def test_edges_without_a_weight_count_one():
    assert as_similarities(networkx.path_graph(3)).values.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.ones((2, 3)), "not square"),
        ([[1, 2], [1]], "one length"),
        (networkx.Graph(), "no objects"),
        ("pairs.tsv", "wtgpp.read"),
        ([("a", "b", float("nan"))], "NaN"),
        ([("a", "b", 1), ("a", "b", 2)], "row 0 and row 1"),
        (polars.DataFrame(LONG | {"u": ["a", None]}), "empty id"),
    ],
)
def test_faults(data, message):
    with pytest.raises(InputError, match=message):
        as_similarities(data)


@pytest.mark.parametrize("largest", [5, 2**61])
def test_packed_sorting_is_a_stable_argsort(largest):
    keys = np.random.default_rng(0).integers(-1, largest, 1000)
    np.testing.assert_array_equal(_sorting_order(keys), np.argsort(keys, kind="stable"))
