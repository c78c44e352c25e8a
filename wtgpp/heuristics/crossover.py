"""Combine two partitions of a graph."""

import numpy as np

from wtgpp.heuristics.graph import Graph
from wtgpp.jit import kernel
from wtgpp.model.arrays import Ints

ROUNDING = 1e-12


@kernel
def better_blocks(graph: Graph, old: Ints, new: Ints) -> tuple[Ints, float]:
    """The better of two partitions in each block, and the gain over `old`.

    A block is a least set of nodes that no cluster of either partition leaves, so blocks are
    independent. A tie goes to `new`, which keeps the search moving. Labels come back compact.
    """
    start, neighbour, bonus, sizes, unlisted = graph
    n = len(old)
    parent, mass = np.empty(2 * n, np.int32), np.zeros(2 * n)  # old clusters, then new ones
    for cluster in range(2 * n):
        parent[cluster] = cluster
    for node in range(n):
        mass[old[node]] += sizes[node]
        mass[n + new[node]] += sizes[node]
        u, v = old[node], n + new[node]
        while parent[u] != parent[v]:  # Rem's union, which keeps each parent below its child
            if parent[u] < parent[v]:
                u, v = v, u
            above, parent[u] = parent[u], parent[v]
            u = above
    for cluster in range(2 * n):
        parent[cluster] = parent[parent[cluster]]

    gain, terms = np.zeros(n), np.zeros(n)
    for node in range(n):
        total = unlisted * sizes[node] * (mass[n + new[node]] - mass[old[node]])
        for edge in range(start[node], start[node + 1]):
            other = neighbour[edge]
            total += bonus[edge] * ((new[other] == new[node]) - (old[other] == old[node]))
        gain[parent[old[node]]] += total / 2
        terms[parent[old[node]]] += abs(total)

    labels, renamed, count, gained = np.empty(n, np.int32), np.zeros(2 * n, np.int32), 0, 0.0
    for node in range(n):
        block = parent[old[node]]
        cluster = n + new[node] if gain[block] >= 0 else old[node]
        if not renamed[cluster]:
            count += 1
            renamed[cluster] = count
        labels[node] = renamed[cluster] - 1
        gained += gain[node] if gain[node] > ROUNDING * terms[node] else 0.0
    return labels, gained


@kernel
def common_pieces(graph: Graph, one: Ints, other: Ints) -> Ints:
    """The largest sets that positive pairs connect and that both partitions keep together."""
    start, neighbour, bonus, sizes, unlisted = graph
    pieces, stack, count = np.empty(len(one), np.int32), np.empty(len(one), np.int32), 0
    for node in range(len(one)):
        pieces[node] = -1
    for first in range(len(one)):
        if pieces[first] >= 0:
            continue
        pieces[first], stack[0], height = count, first, 1
        while height:
            height -= 1
            u = stack[height]
            for edge in range(start[u], start[u + 1]):
                v = neighbour[edge]
                together = one[u] == one[v] and other[u] == other[v]
                if together and pieces[v] < 0 and bonus[edge] + unlisted * sizes[u] * sizes[v] > 0:
                    pieces[v], stack[height] = count, v
                    height += 1
        count += 1
    return pieces
