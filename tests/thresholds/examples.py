"""Small tables with known behaviour, and oracles that share nothing with the package."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from tests.support import all_partitions, edit_costs
from wtgpp.model.similarities import Similarities


def named(ids, missing=None, **pairs):
    """`named("abc", ab=1)`"""
    listed = sorted((ids.index(a), ids.index(b), value) for (a, b), value in pairs.items())
    first, second, values = np.array(listed, float).reshape(-1, 3).T
    return Similarities(tuple(ids), first.astype("i4"), second.astype("i4"), values.copy(), missing)


LEMMA_3_10 = named("abcd", ab=7, ac=7, ad=0, bc=6, bd=8, cd=0)
FIGURE_3_3 = named("uvwx", uv=10, ux=8, vx=8, wx=10, uw=0, vw=0)
TOP_DOWN_REMARK = named("abcd", ab=9, ac=7, ad=0, bc=7, bd=0, cd=9)


def random_table(seed, size, top=10):
    upper = np.triu(np.random.default_rng(seed).integers(0, top, (size, size)), 1)
    return (upper + upper.T).astype(float)


def groups(result):
    return {"".join(map(str, cluster)) for cluster in result.clusters}


def joined(labels):
    return np.equal.outer(labels, labels)


def nests(fine, coarse):
    return bool((joined(fine) <= joined(coarse)).all())


def shape(labels):
    """Equal for equal partitions."""
    labels = list(labels)
    return tuple(map(labels.index, labels))


def optima(table, threshold, allowed=lambda _: True):
    """The least cost and every partition that has it, by brute force."""
    partitions = np.array([labels for labels in all_partitions(len(table)) if allowed(labels)])
    costs = edit_costs(table - threshold, partitions)
    return costs.min(), {shape(labels) for labels in partitions[costs == costs.min()]}


def plain_margins(table, labels, threshold):
    """Every object's, cluster's and pair of clusters' margin, straight from the definitions."""
    clusters = [np.flatnonzero(np.equal(labels, label)) for label in set(labels)]

    def excess(pairs):
        values = [Fraction(str(table[u, v])) for u, v in pairs]
        return sum(values) / len(values) - Fraction(str(threshold))

    several = [cluster for cluster in clusters if len(cluster) > 1]
    return (
        [excess((u, v) for v in cluster if v != u) for cluster in several for u in cluster],
        [excess(combinations(cluster, 2)) for cluster in several],
        [-excess((u, v) for u in one for v in other) for one, other in combinations(clusters, 2)],
    )


def without_zeros(table):
    """The same table, sparse."""
    kept = table.values != 0
    return Similarities(table.ids, table.first[kept], table.second[kept], table.values[kept])
