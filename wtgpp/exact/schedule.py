"""Which rows to look for, in which order: short rows first, since they make the cheapest sweeps."""

import math
from typing import NamedTuple

from wtgpp.exact.climb import Plan
from wtgpp.model.options import Switches


class Stage(NamedTuple):
    plan: Plan
    stall: float  # move on once a climb closes less than this share of the gap that remains


TRIANGLES, SHORT_STARS, STARS, VARIATIONS, IN_TREE = range(5)


def stage(number: int, nodes: int, switches: Switches) -> Stage:
    plan, stall = [
        Stage(Plan(stars=30 + nodes // 10, leaves=2, least_gain=0.1, sweeps=4), math.inf),
        Stage(Plan(stars=6, leaves=4, least_gain=0.1), 0.1),
        Stage(Plan(stars=6, leaves=8, least_gain=0.03), 0.08),
        Stage(Plan(stars=3, leaves=8, least_gain=0.02, variations=8), 0.06),
        Stage(Plan(stars=1, leaves=8, least_gain=0.02, variations=4, pace=6.0), 0.2),
    ][number]
    if not switches.stars:
        plan = plan._replace(stars=30, leaves=2)
    if not (switches.stars and switches.variations):
        plan = plan._replace(stars=max(plan.stars, 6), variations=0)
    return Stage(plan._replace(rounding=switches.heuristics), stall)
