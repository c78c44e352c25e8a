"""Cover the nodes with disjoint clusters from a list, at the least total loss."""

from typing import NamedTuple

import numpy as np

from wtgpp.jit import kernel, unsigned
from wtgpp.model.arrays import Floats, Ints

SEARCHING, FOUND, DONE, OUT_OF_ROOM = range(4)


class Cover(NamedTuple):
    """A depth-first search that can pause and resume. Clusters are sorted by rising loss."""

    depth: Ints  # in an array so that the kernel can change it
    chosen: Ints  # the cluster taken at each depth
    spent: Floats  # the loss of the clusters taken above each depth
    covered: Ints  # their nodes, as two words of bits
    node: Ints  # that the cluster at each depth must hold; -1 until picked
    cursor: Ints  # the next place in `lists` to try at each depth
    start: Ints  # lists[start[d]:start[d + 1]] are the clusters that still fit at depth d
    lists: Ints


def new_cover(nodes: int, clusters: int) -> Cover:
    lists = np.empty(min(nodes + 1, 3 + 20_000_000 // clusters) * clusters, np.int32)
    lists[:clusters] = np.arange(clusters)
    depth, chosen, cursor, start = (np.zeros(nodes + 3, np.int64) for _ in range(4))
    start[1] = clusters
    covered, node = np.zeros((nodes + 3, 2), np.int64), np.full(nodes + 3, -1)
    return Cover(depth, chosen, np.zeros(nodes + 3), covered, node, cursor, start, lists)


@kernel
def advance_cover(
    cover: Cover, n: int, masks: Ints, losses: Floats, shares: Floats, most_loss: float, budget: int
) -> int:
    """Search on until the budget is spent or `chosen[:depth + 1]` is a cover below `most_loss`.

    `shares` are the losses divided by the clusters' sizes.
    """
    _, chosen, spent, covered, node, cursor, start, lists = cover
    depth, outcome = cover.depth[0], SEARCHING
    options, least = np.empty(128, np.int64), np.empty(128)
    while budget > 0 and outcome == SEARCHING:
        if node[depth] < 0:  # take the node with fewest clusters, unless the shares add up too high
            for v in range(128):
                options[v], least[v] = 0, np.inf
            for place in range(start[depth], start[depth + 1]):
                share = shares[lists[place]]
                for word in range(1 + (n > 64)):
                    bits = masks[lists[place], word]
                    for bit in range(64):
                        v, inside = unsigned(64 * word) + unsigned(bit), bits >> bit & 1
                        options[v] += inside
                        least[v] = share if inside and share < least[v] else least[v]
            budget -= n + 4 * (start[depth + 1] - start[depth])
            total = spent[depth]
            for v in range(n):
                if not covered[depth, v >> 6] >> (v & 63) & 1:
                    total += least[v]
                    if node[depth] < 0 or options[v] < options[node[depth]]:
                        node[depth] = v
            if node[depth] < 0:
                depth, outcome = depth - 1, FOUND
                continue
            cursor[depth] = start[depth] if total < most_loss else start[depth + 1]
        budget -= 1
        cluster = lists[cursor[depth]] if cursor[depth] < start[depth + 1] else -1
        if cluster < 0 or spent[depth] + losses[cluster] >= most_loss:
            depth -= 1
            outcome = DONE if depth < 0 else SEARCHING
            continue
        cursor[depth] += 1
        if not masks[cluster, node[depth] >> 6] >> (node[depth] & 63) & 1:
            continue
        end = start[depth + 1]
        if 2 * end - start[depth] > len(lists):
            return OUT_OF_ROOM
        low, high, total = masks[cluster, 0], masks[cluster, 1], spent[depth] + losses[cluster]
        for place in range(start[depth], start[depth + 1]):
            other = lists[place]
            if total + losses[other] >= most_loss:
                break
            lists[end] = other
            end += masks[other, 0] & low | masks[other, 1] & high == 0
            budget -= place & 1
        chosen[depth] = cluster
        depth += 1
        spent[depth], node[depth], start[depth + 1] = total, -1, end
        covered[depth, 0], covered[depth, 1] = (
            covered[depth - 1, 0] | low,
            covered[depth - 1, 1] | high,
        )
    cover.depth[0] = depth
    return outcome
