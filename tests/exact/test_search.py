"""The whole exact pipeline, stage by stage."""

import numpy as np
import pytest

import wtgpp
from experiments.no_false_proof import KINDS, WAYS, check, random_weights
from formulations.textbook import solve_textbook
from tests.exact.instances import families, seeded_table, solve_crippled
from tests.support import brute_force
from wtgpp.exact import dive, oversize, search
from wtgpp.model.options import Switches


@pytest.mark.parametrize("number", range(6 * len(KINDS) * len(WAYS)))
def test_no_false_proof(number):
    assert check(number, seed=1).total() > 0


@pytest.mark.parametrize("switch", Switches._fields[1:])
@pytest.mark.parametrize("seed", range(7))
def test_no_switch_changes_the_optimum(switch, seed):
    weights = seeded_table(seed, 9)
    result = solve_crippled(weights, **{switch: not Switches._field_defaults[switch]})
    assert result.status == "optimal"
    assert result.cost == pytest.approx(brute_force(weights), rel=1e-7)


@pytest.mark.parametrize("seed", range(3))
def test_the_crippled_search_agrees_with_pulp(seed):
    weights = random_weights("ties and zeros", 15, np.random.default_rng(seed))
    assert solve_crippled(weights).cost == pytest.approx(solve_textbook(weights).cost)


@pytest.mark.parametrize("heuristics", [True, False])
def test_many_components_agree_with_brute_force(heuristics):
    blocks = [random_weights("real", 8, np.random.default_rng(seed)) for seed in range(20)]
    blocks = [block / np.abs(block).max() for block in blocks]
    weights = np.full((160, 160), -1.0)
    for index, block in enumerate(blocks):
        weights[8 * index : 8 * index + 8, 8 * index : 8 * index + 8] = block
    result = wtgpp.solve(weights, 0, method="ascent") if heuristics else solve_crippled(weights)
    assert result.status == "optimal"
    assert result.cost == pytest.approx(sum(map(brute_force, blocks)), rel=1e-7)


def test_threads_share_one_tree_without_changing_the_result(monkeypatch):
    monkeypatch.setattr(dive, "WORK", 100_000)
    monkeypatch.setattr(search, "LARGEST_ENUMERATED", 0)
    weights = np.triu(np.random.default_rng(3).choice([-1.0, 1.0], (46, 46)), 1)
    one, three = (wtgpp.solve(weights + weights.T, 0, threads=threads) for threads in (1, 3))
    assert one.closed_by == {"branching": 1}
    assert one.clusters == three.clusters


@pytest.fixture
def small_limit(monkeypatch):
    for module in (search, oversize):
        monkeypatch.setattr(module, "LARGEST_SEARCHED", 30)
    monkeypatch.setattr(oversize, "BLOCK_NODES", 20)
    monkeypatch.setattr(oversize, "KNOT_NODES", 30)
    monkeypatch.setattr(oversize, "LARGEST_SCREENED", 20)
    return monkeypatch


def test_families_joined_by_stray_edges_are_proven_block_by_block(small_limit):
    weights = families(8, 16, seed=0, stray=30)
    result = wtgpp.solve(weights, 0)
    small_limit.undo()
    assert result.status == "optimal" and result.closed_by["blocks"] == 1
    assert result.cost == wtgpp.solve(weights, 0).cost


@pytest.mark.parametrize("seed", range(4))
def test_an_oversize_component_gets_a_valid_bound_and_an_honest_status(small_limit, seed):
    weights = np.triu(np.where(np.random.default_rng(seed).random((40, 40)) < 0.2, 1.0, -1.0), 1)
    result = wtgpp.solve(weights + weights.T, 0)
    small_limit.undo()
    assert result.status == "heuristic" and "too large" in result.summary()
    assert 0 < result.lower_bound <= wtgpp.solve(weights + weights.T, 0).cost <= result.cost
