"""Edit costs as HiGHS should see them, and its answers as bounds that can be trusted."""

import math

import numpy as np

from wtgpp.exact.grid import Grid
from wtgpp.highs import NO_ROWS, Outcome, Program, Rows
from wtgpp.model.arrays import Floats
from wtgpp.model.limits import Stop

SCALED_COST = 1e6  # HiGHS's tolerances are absolute: it sees the best cost at about this size
MIP_ERROR = 1e-3  # taken off its integer bounds, at that scale


class ScaledModel:
    """One variable for each weight in `listed`, over partitions that cost `best_cost` or less."""

    def __init__(self, listed: Floats, best_cost: float, grid: Grid, side_rows: Rows) -> None:
        sizes = np.abs(listed)
        self.ceiling = min(best_cost, float(sizes[sizes < np.inf].sum()))
        free = sizes <= self.ceiling  # none of those partitions edits a heavier pair
        self._cut_cost = np.where(free | (listed < 0), np.maximum(listed, 0), np.inf)
        self._join_cost = np.where(free | (listed > 0), np.maximum(-listed, 0), np.inf)
        self._unit = max(grid.unit, self.ceiling / SCALED_COST)
        gains = np.where(free, listed, 0) / self._unit
        self._offset = float(gains[gains > 0].sum())
        self._program = Program(-gains, np.isinf(self._cut_cost), np.isfinite(self._join_cost))
        self._program.configure(presolve="off")
        self._program.add_rows(side_rows)
        self._side_rows = side_rows
        self.cuts = NO_ROWS
        self.integer = False

    def add_cuts(self, cuts: Rows) -> None:
        self.cuts = self.cuts.followed_by(cuts)
        self._program.add_rows(cuts)

    def drop_slack_cuts(self, x: Floats) -> None:
        slack = self.cuts.activity(x) < self.cuts.upper - 0.01
        self._program.delete_rows(len(self._side_rows.upper) + np.flatnonzero(slack))
        self.cuts = self.cuts.only(~slack)

    def make_integer(self) -> None:
        self.integer = True
        self._program.configure(presolve="on", mip_feasibility_tolerance=1e-8)
        self._program.make_integer(np.arange(len(self._cut_cost)))

    def solve(self, stop: Stop, start: Floats | None, effort: float) -> Outcome:
        """HiGHS's outcome, with the bound in units of edit cost."""
        if effort < math.inf:
            self._program.configure(simplex_iteration_limit=int(effort), mip_max_nodes=1)
        outcome = self._program.solve(stop, start if self.integer else None)
        if outcome.multipliers is not None:
            return outcome._replace(bound=self._lagrangian_bound(outcome.multipliers))
        return outcome._replace(bound=(outcome.bound + self._offset - MIP_ERROR) * self._unit)

    def _lagrangian_bound(self, multipliers: Floats) -> float:
        """Valid for any multipliers, so it does not rest on the simplex's tolerances."""
        rows = self._side_rows.followed_by(self.cuts)
        prices = np.maximum(multipliers, 0) * self._unit
        terms = rows.values * prices[rows.row_of_entry]
        load = np.bincount(rows.columns, terms, len(self._cut_cost))
        paid = np.minimum(self._cut_cost, self._join_cost + load)
        magnitude = np.abs(paid).sum() + np.abs(terms).sum() + prices @ np.abs(rows.upper)
        return float(paid.sum() - prices @ rows.upper - 1e-12 * magnitude)
