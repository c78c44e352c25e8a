"""Random instances with the heuristics crippled, against an exact method that shares no code.

python -m experiments.no_false_proof [--count 20000] [--seed 0]
"""

import argparse
import itertools
from collections import Counter
from typing import Any

import numpy as np
from numba import njit

from experiments.measuring import save
from wtgpp import Known, Status, verify
from wtgpp.model.arrays import Floats
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options, Switches
from wtgpp.model.problem import pose
from wtgpp.solver import solve_problem

CRIPPLED = Switches(heuristics=False)
# Weaker rows leave gaps, so that small instances reach the fixing and the branching too.
WAYS = {
    "ascent": Options("ascent", 1, switches=CRIPPLED),
    "triangles only": Options("ascent", 1, switches=CRIPPLED._replace(stars=False)),
    "certified": Options("ascent", 1, certificate=True, switches=CRIPPLED._replace(stars=False)),
    "HiGHS after the root": Options("ascent", 1, switches=CRIPPLED._replace(highs_remainder=True)),
    "enumeration": Options("ascent", 1, switches=CRIPPLED._replace(enumeration_first=True)),
    "ilp": Options("ilp", 1, switches=CRIPPLED),
}
KINDS = ("unit", "ties and zeros", "real", "decimal", "wide integers", "wide reals", "near ties")


def random_weights(kind: str, count: int, rng: np.random.Generator) -> Floats:
    shape = count, count
    signs = np.where(rng.random(shape) < rng.uniform(0.25, 0.75), 1.0, -1.0)
    sizes: Any = {
        "unit": 1.0,
        "ties and zeros": rng.integers(0, 3, shape),
        "real": rng.exponential(size=shape) * 10.0 ** rng.integers(-9, 10),
        "decimal": rng.integers(0, 30, shape) / rng.choice([10, 8]),
        "wide integers": rng.integers(1, 4, shape) * 10.0 ** rng.choice([0, 0, 6, 12], shape),
        "wide reals": 10.0 ** rng.uniform(-9, 9, shape),
        "near ties": 1 + rng.random(shape) * 10.0 ** rng.integers(-8, -3),
    }[kind]
    upper = np.triu(signs * sizes, 1)
    return upper + upper.T


def random_constraints(count: int, rng: np.random.Generator) -> Known:
    """Taken from a random partition, so they never contradict each other."""
    labels = rng.integers(0, 3, count)
    pairs = [(u, v) for u, v in itertools.combinations(range(count), 2) if rng.random() < 0.05]
    return Known(
        must_link=[(u, v) for u, v in pairs if labels[u] == labels[v]],
        cannot_link=[(u, v) for u, v in pairs if labels[u] != labels[v]],
    )


def least_cost(weights: Floats, known: Known) -> float:
    cutting, joining = np.maximum(weights, 0), np.maximum(-weights, 0)
    for costs, pairs in ((cutting, known.must_link), (joining, known.cannot_link)):
        ends = np.array(pairs, int).reshape(-1, 2).T
        costs[ends[0], ends[1]] = costs[ends[1], ends[0]] = np.inf
    return _over_subsets(cutting, joining)


@njit
def _over_subsets(cutting: Floats, joining: Floats) -> float:
    """Dynamic programming. It only adds amounts of 0 or more, so no digits cancel."""
    count = len(cutting)
    own = np.zeros(1 << count)  # a cluster pays for its inside, and half of what it cuts
    best = np.zeros(1 << count)
    for subset in range(1, 1 << count):
        for u in range(count):
            if subset >> u & 1:
                for v in range(count):
                    own[subset] += (joining[u, v] if subset >> v & 1 else cutting[u, v]) / 2
        lowest = subset & -subset
        others = rest = subset ^ lowest
        best[subset] = own[lowest] + best[others]
        while rest:
            best[subset] = min(best[subset], own[rest | lowest] + best[others ^ rest])
            rest = (rest - 1) & others
    return best[-1]


def check(number: int, seed: int = 0) -> Counter[str]:
    """Raise AssertionError unless instance `number` is solved right. Returns the closing stages."""
    rng = np.random.default_rng([seed, number])
    kind, count = KINDS[number % len(KINDS)], int(rng.integers(8, 15))
    way = list(WAYS)[number // len(KINDS) % len(WAYS)]
    weights = random_weights(kind, count, rng)
    known = random_constraints(count, rng) if rng.random() < 0.3 else Known()
    optimum = least_cost(weights, known)
    result = solve_problem(pose(weights, 0, known=known), WAYS[way], Stop())
    integer = np.array_equal(weights, np.rint(weights))
    where = f"instance {number} ({kind}, {way}): optimum {optimum!r}, got {result.summary()}"
    assert result.status is Status.OPTIMAL, where
    assert abs(result.cost - optimum) <= (0 if integer else 1e-7 * optimum), where
    assert result.lower_bound <= optimum * (1 if integer else 1 + 1e-14), where
    if result.certificate:
        verdict = verify(weights, result.certificate)
        assert verdict.optimal and verdict.lower_bound <= optimum * (1 + 1e-14), where
    return Counter(result.closed_by)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    stages = sum(
        (check(number, arguments.seed) for number in range(arguments.count)), Counter[str]()
    )
    closed = ", ".join(f"{stage} {count:,}" for stage, count in stages.most_common())
    agreed = (
        f"{arguments.count:,} instances (seed {arguments.seed}) agree with dynamic programming."
    )
    save("no_false_proof", [agreed, f"Components closed by: {closed}."])


if __name__ == "__main__":
    main()
