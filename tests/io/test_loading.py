import json
from dataclasses import fields

import numpy as np
import pytest

import wtgpp

FOUR = [("a", "b", 7), ("a", "c", 7), ("b", "c", 6), ("b", "d", 8)]
GOLD = {"a": 1, "b": 2, "c": 1, "d": 2}
PLACES = np.array([0, 1, 3, 10, 12, 15])
DISTANCES = wtgpp.Dissimilarities(tuple("abcdef"), abs(PLACES[:, None] - PLACES).astype(float))
RESULTS = {
    "solve": lambda: wtgpp.solve(FOUR, 3),
    "level": lambda: wtgpp.top_down(FOUR, [3, 6], gold=GOLD).at(6),
    "sweep": lambda: wtgpp.sweep(FOUR, [3, 6], gold=GOLD),
    "hierarchy": lambda: wtgpp.bottom_up(FOUR, [3, 6], enforce_mean=True),
    "medoids": lambda: wtgpp.medoids(DISTANCES, 2, method="adaptive"),
    "centres": lambda: wtgpp.centres(PLACES[:, None], 2),
}


def plain(value):
    if isinstance(value, wtgpp.Sweep | wtgpp.Hierarchy) or hasattr(value, "labels"):
        found = {field.name: plain(getattr(value, field.name)) for field in fields(value)}
        return type(value), found | ({"ids": list(map(str, value.ids))})
    return list(map(plain, value)) if isinstance(value, tuple | np.ndarray) else value


@pytest.mark.parametrize("kind", RESULTS)
def test_every_field_comes_back(kind, tmp_path):
    wtgpp.write(result := RESULTS[kind](), path := tmp_path / "a.json")
    assert json.loads(path.read_text())["kind"] == kind
    assert plain(wtgpp.load(path)) == plain(result)


def test_a_loaded_hierarchy_of_distances_is_the_same_tree(tmp_path):
    tree = wtgpp.top_down(wtgpp.as_similarities(DISTANCES.values, distances=True), [2, 6])
    wtgpp.write(tree, tmp_path / "a.json")
    wtgpp.write(wtgpp.load(tmp_path / "a.json"), tmp_path / "a.nwk")
    assert (tmp_path / "a.nwk").read_text() == tree.to_newick()


@pytest.mark.parametrize(
    "change, complaint",
    [
        ({"levels": []}, "no levels"),
        ({"levels": [{}]}, "lacks 'clusters'"),
        ({"ids": list("abcx")}, "not a partition"),
        ({"direction": "up"}, "no direction"),
        ({"format_version": 2}, "format version"),
    ],
)
def test_damage_is_named(change, complaint, tmp_path):
    wtgpp.write(RESULTS["hierarchy"](), path := tmp_path / "a.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(wtgpp.InputError, match=complaint):
        wtgpp.load(path)


def test_what_cannot_be_written_is_refused(tmp_path):
    with pytest.raises(wtgpp.InputError, match="no tree"):
        wtgpp.write(RESULTS["sweep"](), tmp_path / "a.nwk")
    with pytest.raises(wtgpp.InputError, match="not Optima"):
        wtgpp.write(wtgpp.all_optima(FOUR, 3), tmp_path / "a.json")
    assert not list(tmp_path.iterdir())
