"""Kernels on partitions of a dense table."""

import numpy as np

from wtgpp.jit import fast_kernel, kernel
from wtgpp.model.arrays import Floats, Ints
from wtgpp.model.instance import Parts

Packed = tuple[Ints, Ints, Ints, Ints, Ints, Floats, float]  # the arrays of `Parts`


def packed(parts: Parts) -> Packed:
    starts = parts.node_start, parts.pair_start
    return (*starts, parts.sizes, parts.first, parts.second, parts.weights, float(parts.unlisted))


@kernel
def part_table(parts: Packed, part: int, barrier: float) -> Floats:
    """One part's square table, with no weight below `-barrier`."""
    node_start, pair_start, sizes, first, second, weights, unlisted = parts
    sizes = sizes[node_start[part] : node_start[part + 1]]
    table = np.empty((len(sizes), len(sizes)))
    for u in range(len(sizes)):
        for v in range(len(sizes)):
            table[u, v] = max(unlisted * (sizes[u] * sizes[v]), -barrier)
        table[u, u] = 0
    for pair in range(pair_start[part], pair_start[part + 1]):
        weight = max(weights[pair], -barrier)
        table[first[pair], second[pair]] = table[second[pair], first[pair]] = weight
    return table


@fast_kernel
def gains(weights: Floats, old: Ints, new: Ints) -> Floats:
    """How much more each node's cluster attracts it in `new` than in `old`."""
    totals = np.zeros(len(old))
    for u in range(len(old)):
        total = 0.0
        for v in range(len(old)):
            total += weights[u, v] * ((new[u] == new[v]) - (old[u] == old[v]))
        totals[u] = total
    return totals


@fast_kernel
def linked(weights: Floats, labels: Ints) -> Ints:
    """The components of the positive pairs inside the clusters."""
    n = len(labels)
    pieces, stack, count = np.zeros(n, np.int32), np.empty(n, np.int32), 0
    reached = np.zeros(n, np.bool_)
    for first in range(n):
        stack[0], height = first, 1 - reached[first]
        count += height
        reached[first] = True
        while height:
            height -= 1
            u = stack[height]
            pieces[u] = count - 1
            for v in range(n):
                if labels[v] == labels[u] and not reached[v] and weights[u, v] > 0:
                    reached[v], stack[height] = True, v
                    height += 1
    return pieces


@fast_kernel
def contracted(weights: Floats, pieces: Ints, count: int) -> Floats:
    """The table between `count` pieces."""
    table = np.zeros((count, count))
    sums = np.zeros((count, len(pieces)))
    for node in range(len(pieces)):
        piece = pieces[node]
        for other in range(len(pieces)):
            sums[piece, other] += weights[node, other]
    for piece in range(count):
        for other in range(len(pieces)):
            table[piece, pieces[other]] += sums[piece, other]
        table[piece, piece] = 0.0
    return table


@fast_kernel
def distance(one: Ints, other: Ints) -> int:
    """About how many nodes must move to turn one partition into the other."""
    n, most = len(one), 0
    for _ in range(2):
        # A majority vote matches each cluster with one of the other side.
        match, lead, strays = np.zeros(n, np.int32), np.zeros(n, np.int32), 0
        for node in range(n):
            if not lead[one[node]]:
                match[one[node]] = other[node]
            lead[one[node]] += 1 if match[one[node]] == other[node] else -1
        for node in range(n):
            strays += match[one[node]] != other[node]
        one, other, most = other, one, max(most, strays)
    return most
