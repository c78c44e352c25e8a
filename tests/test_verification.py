import ast
import json
import math

import numpy as np
import pytest

import wtgpp
from experiments.no_false_proof import WAYS, least_cost, random_constraints, random_weights
from tests.exact.instances import families
from tests.support import ROOT
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options
from wtgpp.model.problem import pose
from wtgpp.solver import solve_problem

WEIGHTS = random_weights("unit", 14, np.random.default_rng(1))


@pytest.fixture(scope="module")
def branched():
    return solve_problem(pose(WEIGHTS, 0), WAYS["certified"], Stop()).certificate


@pytest.fixture
def certificate(branched):
    return json.loads(json.dumps(branched))


def rows_of(certificate):
    tree = certificate["components"][0]["tree"]
    return [row for node in tree.values() for step in node.get("steps", []) for row in step]


def test_a_certificate_verifies_from_its_file(certificate, tmp_path):
    (path := tmp_path / "proof.json").write_text(json.dumps(certificate, allow_nan=False))
    verdict = wtgpp.verify(WEIGHTS, path)
    assert "branch" in certificate["components"][0]["tree"][""]
    assert verdict.optimal and verdict.cost == verdict.lower_bound == wtgpp.solve(WEIGHTS, 0).cost


@pytest.mark.parametrize("scale", [1, 0.25, 0.1, math.pi * 1e-9])
def test_many_components_and_constraints_verify(scale):
    weights = families(10, 7, seed=0, stray=3) * scale
    weights[0, 9] = weights[9, 0] = np.inf
    weights[1, 2] = weights[2, 1] = -np.inf
    known = wtgpp.Known(must_link=[(20, 30)], cannot_link=[(40, 41)])
    result = wtgpp.solve(weights, 0, known=known, certificate=True)
    verdict = wtgpp.verify(weights, result.certificate)
    assert verdict.optimal and verdict.cost == pytest.approx(result.cost)
    assert len(verdict.assumptions) == 2


@pytest.mark.parametrize("missing", [None, 3, 8, -np.inf])
def test_unlisted_pairs_verify(missing):
    first, second = np.array([[0, 0, 1, 2, 3], [1, 2, 3, 4, 4]], np.int32)
    table = wtgpp.Similarities(tuple("abcde"), first, second, np.array([9.0, 8, 1, 7, 9]))
    result = wtgpp.solve(table, 5, missing=missing, certificate=True)
    verdict = wtgpp.verify(table, json.loads(json.dumps(result.certificate, allow_nan=False)))
    assert verdict.optimal and verdict.cost == result.cost > 0


def test_an_unfinished_run_certifies_its_bound():
    upper, stop = np.triu(np.random.default_rng(4).normal(size=(90, 90)), 1), Stop(60)
    weights = upper + upper.T
    options = Options(
        certificate=True, progress=lambda progress: progress.lower_bound and stop.interrupt()
    )
    result = solve_problem(pose(weights, 0), options, stop)
    verdict = wtgpp.verify(weights, result.certificate)
    assert not verdict.optimal
    assert verdict.lower_bound == pytest.approx(result.lower_bound) and verdict.lower_bound > 0


def test_a_changed_multiplier_that_breaks_the_bound_is_rejected():
    weights = families(1, 30, seed=1) - 2
    certificate = json.loads(json.dumps(wtgpp.solve(weights, 0, certificate=True).certificate))
    assert wtgpp.verify(weights, certificate).optimal
    max(rows_of(certificate))[0] *= 100
    with pytest.raises(wtgpp.Rejected, match="not closed"):
        wtgpp.verify(weights, certificate)


def test_a_missing_branch_is_rejected(certificate):
    tree = certificate["components"][0]["tree"]
    tree[""].pop("steps", None)
    for path in [path for path in tree if path.startswith("1")]:
        del tree[path]
    with pytest.raises(wtgpp.Rejected, match="subproblem 1 is not closed"):
        wtgpp.verify(WEIGHTS, certificate)


@pytest.mark.parametrize(
    ("position", "value", "cause"),
    [
        (0, -1, "negative"),
        (0, 2**70, "too large"),
        (0, 0.5, "integers"),
        (1, 1.5, "integers"),
        (1, 0, "no node"),
        (1, 99, "no node"),
        (1, -(2**63), "no node"),
    ],
)
def test_an_invalid_row_is_rejected(certificate, position, value, cause):
    certificate["components"][0]["tree"][""]["steps"] = [[row := [1, -1, 2, 3]]]
    row[position] = value
    with pytest.raises(wtgpp.Rejected, match=cause):
        wtgpp.verify(WEIGHTS, certificate)


def test_another_input_is_rejected(certificate):
    other = WEIGHTS.copy()
    other[0, 1] = other[1, 0] = 7
    with pytest.raises(wtgpp.Rejected, match="another input"):
        wtgpp.verify(other, certificate)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda c: c.update(cost=c["cost"] - 1), "another cost"),
        (lambda c: c.update(threshold=0.5), "not closed|another cost"),
        (lambda c: c.update(lower_bound=c["cost"] + 1), "not proven"),
        (lambda c: c.update(components=[], lower_bound=0), "falls short"),
        (lambda c: c.update(components=c["components"] * 2), "overlap"),
        (lambda c: c.update(version=2), "version"),
        (lambda c: c["clusters"].pop(), "not a partition"),
        (lambda c: c["components"][0].update(bound=c["cost"] + 1), "not closed"),
        (lambda c: c.pop("clusters"), "malformed"),
    ],
)
def test_a_false_claim_is_rejected(certificate, change, cause):
    change(certificate)
    with pytest.raises(wtgpp.Rejected, match=cause):
        wtgpp.verify(WEIGHTS, certificate)


def test_the_verifier_imports_nothing_from_the_solver():
    tree = ast.parse((ROOT / "wtgpp" / "verification.py").read_text())
    modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert {name for name in modules if name.startswith("wtgpp")} == {
        "wtgpp.model.convert",
        "wtgpp.model.errors",
        "wtgpp.model.similarities",
    }


@pytest.mark.parametrize("seed", range(30))
def test_no_bound_above_the_optimum_is_accepted(seed):
    rng = np.random.default_rng(seed)
    weights, known = random_weights("ties and zeros", 10, rng), random_constraints(10, rng)
    certificate = wtgpp.solve(weights, 0, known=known, certificate=True).certificate
    assert wtgpp.verify(weights, certificate).lower_bound == least_cost(weights, known)
    certificate["components"][0]["bound"] += 1
    with pytest.raises(wtgpp.Rejected, match="not closed"):
        wtgpp.verify(weights, certificate)


def test_a_partition_that_breaks_a_constraint_is_rejected(certificate):
    together = [int(name) for name in certificate["clusters"][0][:2]]
    with pytest.raises(wtgpp.Rejected, match="breaks a constraint"):
        wtgpp.verify(WEIGHTS, certificate | {"cannot_link": [together]})
