"""The transitivity ILP on HiGHS, with rows generated on demand.

HiGHS has no lazy constraints, so this solves, looks for violated rows, and solves again: first
the LP, then the integer program. Every model on the way is a relaxation, so its bound is valid.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wtgpp.exact.grid import Grid, find_grid
from wtgpp.exact.ilp_model import ScaledModel
from wtgpp.exact.ilp_rounding import settle
from wtgpp.exact.ilp_rows import violated_stars
from wtgpp.highs import NO_ROWS, Rows
from wtgpp.model.arrays import Floats, Ints
from wtgpp.model.limits import Stop

RESCALE_BELOW = 0.1  # of the cost that the model was scaled for
STALL_ROUNDS = 4
MOST_LEAVES = 8
STARS_AT_ONCE = 40  # nodes; with more, dense rows slow the simplex, so triangles go first
ROWS_PER_NODE = 20


class Solved(NamedTuple):
    labels: Ints | None  # None if no feasible partition was found
    cost: float
    bound: float
    proven: bool  # optimal, or infeasible if there are no labels


class TransitivityIlp:
    """The least edit cost for a square table of weights, in which -inf is a cannot-link."""

    def __init__(
        self, weights: Floats, side_rows: Rows | None = None, grid: Grid | None = None
    ) -> None:
        self.weights = weights
        self._pairs = np.triu_indices(len(weights), 1)
        self._listed = weights[self._pairs]
        self.column = self._square(np.arange(len(self._listed), dtype=np.int32))
        self.grid = grid or find_grid(self._listed)
        self.local_search = True  # off, only HiGHS's own integer points become partitions
        self.on_round: Callable[[Solved], None] | None = None  # hears the best so far
        self._side_rows = side_rows or NO_ROWS
        self._cuts = NO_ROWS
        self._rng = np.random.default_rng(0)

    def add_rows(self, rows: Rows) -> None:
        """Side constraints that every partition must keep."""
        self._side_rows = self._side_rows.followed_by(rows)

    def exclude(self, labels: Ints) -> None:
        """Forbid exactly this partition."""
        self.add_rows(_no_good(self._point(labels)))

    def solve(self, stop: Stop, start: Ints | None = None, effort: float = math.inf) -> Solved:
        """Beat `start` or prove it optimal. A finite `effort` caps the simplex iterations."""
        self._labels: Ints | None = None
        self._cost, self._bound, self._effort = math.inf, 0.0, effort
        self._offer(np.arange(len(self.weights)) if start is None else start, stop)
        if not len(self._listed):
            self._bound = math.inf
        while not self._proven and self._search(stop):
            pass
        return self._solved()

    def _solved(self) -> Solved:
        bound = min(self.grid.round_up(self._bound), self._cost)
        return Solved(self._labels, self._cost, bound, self._proven)

    @property
    def _proven(self) -> bool:
        needed = math.inf if self._labels is None else self.grid.needed(self._cost)
        return self._bound >= needed

    def _search(self, stop: Stop) -> bool:
        """Solve at one scale. True if a much better partition calls for another."""
        model = ScaledModel(self._listed, self._cost, self.grid, self._side_rows)
        model.add_cuts(self._cuts)
        history: list[float] = []
        leaves = MOST_LEAVES if len(self.weights) <= STARS_AT_ONCE else 2
        while not self._proven and self._effort >= 0:
            if self._cost < model.ceiling * RESCALE_BELOW:
                return True
            start = None if self._labels is None else self._point(self._labels)
            outcome = model.solve(stop, start, self._effort)
            self._effort -= outcome.iterations
            self._bound = max(self._bound, outcome.bound)
            if outcome.x is not None:
                self._round(outcome.x, stop)
            if self.on_round:
                self.on_round(self._solved())
            if self._proven or stop.reached():
                break
            if not outcome.finished or outcome.x is None:
                if model.integer or self._effort < math.inf:
                    break
                model.make_integer()  # the simplex failed; the integer solver has its own remedies
                continue
            history.append(outcome.bound)
            cuts = self._violated(outcome.x, leaves)
            if leaves == 2 and (not len(cuts.upper) or self._stalled(history)):
                leaves, history = MOST_LEAVES, history[-1:]
                cuts = self._violated(outcome.x, leaves)
            if model.integer:
                # With no cut, this is a partition too close to the best for HiGHS to tell apart.
                # It has been offered, so it can be ruled out.
                model.add_cuts(cuts if len(cuts.upper) else _no_good(np.rint(outcome.x)))
                continue
            if len(history) > 1 and history[-1] > history[-2]:
                model.drop_slack_cuts(outcome.x)
            model.add_cuts(cuts)
            self._cuts = model.cuts
            if not len(cuts.upper) or self._stalled(history):
                model.make_integer()
        return False

    def _stalled(self, history: list[float]) -> bool:
        if len(history) <= STALL_ROUNDS:
            return False
        return history[-1] - history[-STALL_ROUNDS - 1] <= 0.02 * (self._cost - history[-1])

    def _violated(self, x: Floats, leaves: int) -> Rows:
        count, point = len(self.weights), self._square(x)
        return violated_stars(point, self.column, leaves, ROWS_PER_NODE * count, self._rng)

    def _round(self, x: Floats, stop: Stop) -> None:
        near = self._square(x > 0.5)
        np.fill_diagonal(near, True)
        labels: Ints = near.argmax(axis=1)
        if self.local_search and np.abs(self._point(labels) - x).max() > 1e-6:
            scores = np.where(np.isinf(self.weights), -np.inf, self._square(x - 0.5))
            labels = settle(scores, np.arange(len(scores)), stop)
        self._offer(labels, stop)

    def _offer(self, labels: Ints, stop: Stop) -> None:
        """Keep a partition, or what local search makes of it, if feasible and the best so far."""
        polished = [settle(self.weights, labels, stop)] if self.local_search else []
        for candidate in [*polished, labels]:
            point = self._point(candidate)
            cost = float(np.abs(self._listed[(point > 0) != (self._listed > 0)]).sum())
            if cost < self._cost and self._side_rows.hold_at(point):
                self._labels, self._cost = candidate, cost

    def _point(self, labels: Ints) -> Floats:
        return (labels[self._pairs[0]] == labels[self._pairs[1]]).astype(float)

    def _square(self, listed: np.ndarray) -> np.ndarray:
        table = np.zeros(self.weights.shape, listed.dtype)
        table[self._pairs] = table.T[self._pairs] = listed
        return table


def _no_good(point: Floats) -> Rows:
    """The row that cuts off this 0/1 point and no other."""
    every = np.arange(len(point))
    return Rows(np.array([0, len(point)]), every, 2 * point - 1, np.array([point.sum() - 1]))
