"""Small random tables, and their optima by enumeration."""

from itertools import combinations

import numpy as np

KINDS = ["points", "duplicates", "integers", "ties", "reals", "sentinels"]


def distances(points):
    return np.linalg.norm(points[:, None] - points, axis=2)


def random_table(kind, count, seed):
    random = np.random.default_rng(seed)
    if kind == "points":
        return distances(random.normal(size=(count, 2)))
    if kind == "duplicates":
        return distances(random.integers(0, 3, (count, 2)))
    upper = {
        "integers": random.integers(1, 100, (count, count)),
        "ties": random.integers(0, 4, (count, count)),
        "reals": random.uniform(1, 2, (count, count)),
        "sentinels": np.where(
            random.random((count, count)) < 0.1, 1e9, random.random((count, count))
        ),
    }[kind]
    return np.triu(upper, 1) + np.triu(upper, 1).T


def best_cost(costs, k):
    choices = np.array(list(combinations(range(len(costs)), k)))
    return costs[choices].min(axis=1).sum(axis=1).min()


def never_rises(result):
    return all(np.diff(result.history) <= 0) and result.history[-1] == result.cost
