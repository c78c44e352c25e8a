"""Random instances of awkward kinds, and a check for local optima that shares no code."""

import numpy as np

from wtgpp.model.instance import Instance

KINDS = ["signs", "integers", "reals", "wide", "tiny", "forbidden", "sparse", "ties", "only-listed"]


def random_instance(kind, n, seed):
    random = np.random.default_rng(seed)
    first, second = (side.astype(np.int32) for side in np.triu_indices(n, 1))
    weights = random.normal(size=len(first))
    sizes, unlisted, share = np.ones(n, np.int64), 0.0, 1.0
    if kind == "signs":
        weights, unlisted, share = np.ones(len(first)), -1.0, 0.5
    elif kind == "integers":
        weights = np.round(3 * weights)
    elif kind == "wide":
        weights *= 10.0 ** random.integers(-9, 10, len(first))
    elif kind == "tiny":
        weights *= 1e-12
    elif kind == "forbidden":
        weights = np.where(random.random(len(first)) < 0.2, -np.inf, weights + 1)
    elif kind == "sparse":
        weights, unlisted, share = weights + 1, -0.3, min(0.5, 6 / n)
        sizes = random.integers(1, 4, n)
    elif kind == "ties":
        weights, share = np.sign(weights), min(0.5, 6 / n)
    elif kind == "only-listed":
        weights, unlisted, share = weights + 1, -np.inf, 0.7
    kept = random.random(len(first)) < share
    return Instance(sizes, first[kept], second[kept], weights[kept], unlisted)


def side_by_side(instances):
    shifts = np.cumsum([0, *map(len, instances)])[:-1].tolist()
    pairs = list(zip(instances, shifts, strict=True))
    return Instance(
        np.concatenate([instance.sizes for instance in instances]),
        np.concatenate([instance.first + shift for instance, shift in pairs]),
        np.concatenate([instance.second + shift for instance, shift in pairs]),
        np.concatenate([instance.weights for instance in instances]),
        instances[0].unlisted,
    )


def best_step(instance, labels):
    """The most that one move or one merge takes off the cost."""
    weights = instance.finite().dense()
    labels = np.unique(labels, return_inverse=True)[1]
    inside = np.eye(labels.max() + 2)[labels]
    affinity = weights @ inside
    between = inside.T @ affinity
    np.fill_diagonal(between, 0)
    moves = affinity.max(axis=1) - affinity[np.arange(len(labels)), labels]
    return max(moves.max(), between.max())
