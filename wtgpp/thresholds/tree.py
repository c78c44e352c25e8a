"""Nested partitions as a tree, and that tree in other programs' formats."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from wtgpp.model.arrays import Floats, Ints
from wtgpp.model.partitions import members


@dataclass(frozen=True)
class Cluster:
    """An inner node of a tree: cluster `label` of the highest level that has it.

    The root above the lowest level's clusters, if there are several, has the threshold -inf.
    """

    threshold: float
    label: int


class Merge(NamedTuple):
    cluster: Cluster
    height: float
    children: list[int]  # objects by position, then earlier merges, numbered on from the objects


class Tree(NamedTuple):
    ids: Sequence[Hashable]
    merges: list[Merge]

    def heights(self) -> list[float]:
        return [0.0] * len(self.ids) + [merge.height for merge in self.merges]

    def to_networkx(self) -> Any:
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(self.ids, height=0.0, size=1)
        nodes = [*self.ids, *(merge.cluster for merge in self.merges)]
        for cluster, height, children in self.merges:
            size = sum(graph.nodes[nodes[child]]["size"] for child in children)
            graph.add_node(cluster, height=height, size=size, threshold=cluster.threshold)
            graph.add_edges_from((cluster, nodes[child]) for child in children)
        return graph

    def to_linkage(self) -> Floats:
        count = len(self.ids)
        index, sizes = list(range(count)), [1] * count  # SciPy's number for each of our nodes
        rows = []
        for _, height, children in self.merges:
            joined = index[children[0]]
            for child in children[1:]:
                sizes.append(sizes[joined] + sizes[index[child]])
                rows.append((*sorted([joined, index[child]]), height, sizes[-1]))
                joined = len(sizes) - 1
            index.append(joined)
        return np.array(rows, float).reshape(-1, 4)

    def to_newick(self) -> str:
        heights = self.heights()
        texts = dict(enumerate(_quoted(str(name)) for name in self.ids))
        for node, (_, height, children) in enumerate(self.merges, len(self.ids)):
            branches = (f"{texts.pop(child)}:{height - heights[child]:.12g}" for child in children)
            texts[node] = f"({','.join(branches)})"
        return "".join(texts.values()) + ";\n"


def grow_tree(ids: Sequence[Hashable], levels: Sequence[tuple[float, float, Ints]]) -> Tree:
    """From the threshold, height and labels of nested partitions, finest first."""
    merges: list[Merge] = []
    nodes = np.arange(len(ids))  # for each cluster of the level before
    sample = np.arange(len(ids))  # and one of its objects
    for threshold, height, labels in levels:
        parent = labels[sample]
        _, eldest, children = np.unique(parent, return_index=True, return_counts=True)
        merged = np.flatnonzero(children > 1)
        merging = children[parent] > 1
        families = members(np.searchsorted(merged, parent[merging]))
        before, nodes, sample = nodes[merging], nodes[eldest], sample[eldest]
        for label, family in zip(merged.tolist(), families, strict=True):
            nodes[label] = len(ids) + len(merges)
            merges.append(Merge(Cluster(threshold, label), height, before[family].tolist()))
    return Tree(ids, merges)


def _quoted(name: str) -> str:
    """Newick reads a bare underscore as a space, so that is quoted too."""
    return name if re.fullmatch(r"[A-Za-z0-9.-]+", name) else "'" + name.replace("'", "''") + "'"
