"""Levels that nest."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from wtgpp.model.arrays import Floats
from wtgpp.model.errors import InputError
from wtgpp.model.result import Status
from wtgpp.thresholds.levels import Level, Levels
from wtgpp.thresholds.means import decimal
from wtgpp.thresholds.ranges import written
from wtgpp.thresholds.tree import Tree, grow_tree

Direction = Literal["top-down", "bottom-up"]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Hierarchy(Levels):
    """Nested clusterings in the order solved. Each is the best that nests with the one before."""

    direction: Direction
    enforces_mean: bool = False

    def cut(self, threshold: float) -> Level:
        """The clusters that hold at a threshold: those of the lowest level at or above it."""
        above = [level for level in self if level.threshold >= threshold]
        if not above:
            raise InputError(
                f"cannot cut at {written(threshold)}: "
                f"the highest level is at {written(max(self.thresholds))}"
            )
        return min(above, key=lambda level: level.threshold)

    def height(self, threshold: float) -> float:
        """Where a threshold stands in the exported trees.

        Objects are at 0, the highest level is one mean step above them, and heights rise as
        thresholds fall.
        """
        return float(decimal(self._span[1]) - decimal(threshold)) + self._step

    def to_networkx(self) -> Any:
        """A directed tree from the root to the ids. Its inner nodes are `Cluster`s.

        Each node has a `height` and a `size`, and each inner node its `threshold`.
        """
        return self._tree.to_networkx()

    def to_linkage(self) -> Floats:
        """A SciPy linkage matrix over `ids`, in their order, with `height` as the distance."""
        return self._tree.to_linkage()

    def to_newick(self) -> str:
        """The tree, with differences of `height` as branch lengths."""
        return self._tree.to_newick()

    @cached_property
    def _span(self) -> tuple[float, float]:
        return min(self.thresholds), max(self.thresholds)

    @cached_property
    def _step(self) -> float:
        lowest, highest = self._span
        if len(self) == 1:
            return abs(highest) or 1.0
        return float((decimal(highest) - decimal(lowest)) / (len(self) - 1))

    @cached_property
    def _tree(self) -> Tree:
        finest_first = sorted(self, key=lambda level: -level.threshold)
        levels = [(at.threshold, self.height(at.threshold), at.labels) for at in finest_first]
        root = -math.inf, levels[-1][1] + self._step, np.zeros(len(self.ids), int)
        return grow_tree(self.ids, [*levels, root])

    def _verdict(self) -> str:
        mean = " with the per-object mean enforced" if self.enforces_mean else ""
        if self.status is Status.OPTIMAL and len(self) > 1:
            return f"{self.direction}{mean}, each level optimal given the one before"
        return f"{self.direction}{mean}, {self.status}"
