"""When a bound proves a cost optimal.

If all weights are multiples of one unit, so are all costs, and a bound need only rule out the
next cost down. The unit is found whatever the scale: 1, 0.01 and 3e-9 do equally well.
"""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from wtgpp.model.arrays import Floats
from wtgpp.model.result import TOLERANCE

EXACT_INTEGERS = 2.0**51  # sums that count each pair twice are still exact
ALLOWED_GAP = 0.9 * TOLERANCE  # the rest covers rounding in sums of costs
SAMPLE = 100
ALLOWED_NOISE = 1e-9
FINEST_DIVISION = 100_000  # of the smallest weight


class Grid(NamedTuple):
    """Each weight, hence each cost, is within a relative `noise` of a multiple of `unit`."""

    unit: float = 0.0  # 0 if there is none
    noise: float = 0.0
    allowed_gap: float = ALLOWED_GAP  # relative; 0 where sums of weights are exact

    def needed(self, cost: float) -> float:
        """The least bound that proves `cost` optimal. Plain enough to compile into kernels."""
        exact = cost < EXACT_INTEGERS * min(self.unit, 1.0)
        gap = self.allowed_gap if self.allowed_gap or exact else ALLOWED_GAP
        blur = 4 * self.noise + gap / 1000  # the second term covers rounding in the sum `cost`
        above_next_cost = np.nextafter(cost * (1 + blur) - self.unit, np.inf)
        return min(above_next_cost, cost * (1 - gap))

    def round_up(self, bound: float) -> float:
        """The strongest bound that follows from `bound`."""
        if not self.unit or not 0 < bound < self.unit * EXACT_INTEGERS:
            return max(bound, 0.0)
        steps = math.ceil(Fraction(bound) / Fraction(self.unit * (1 + self.noise)))
        return max(bound, steps * self.unit * (1 - self.noise))


def find_grid(weights: Floats, unlisted: float = 0.0) -> Grid:
    if len(weights) > SAMPLE and not find_grid(weights[:SAMPLE]).unit:
        return Grid()  # real weights fail on the first few
    sizes = np.abs(np.append(weights, unlisted))
    sizes = sizes[(sizes > 0) & (sizes < np.inf)]
    for scale in (1, 1024):  # halves and the like add up as exactly as integers do
        scaled = sizes * scale
        if np.array_equal(scaled, np.rint(scaled)):
            exact = scaled.max(initial=0) < EXACT_INTEGERS
            divisor = float(np.gcd.reduce(scaled.astype(np.int64))) if exact else 0.0
            return Grid((divisor or 1.0) / scale, 0.0, 0.0)
    smallest, division = float(sizes.min()), 1
    if sizes.max() > smallest * EXACT_INTEGERS:
        return Grid()
    while True:
        multiples = sizes / (smallest / division)
        errors = np.abs(multiples / np.rint(multiples) - 1)
        if errors.max() <= ALLOWED_NOISE:
            return Grid(smallest / division, float(errors.max()) + 1e-14)
        misfit = Fraction(multiples[errors.argmax()])
        finer = misfit.limit_denominator(FINEST_DIVISION // division).denominator
        if finer == 1:
            return Grid()
        division *= finer
