"""What every run over several thresholds does before and between its solves."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from wtgpp.exact.grid import find_grid
from wtgpp.model.arrays import Ints
from wtgpp.model.known import Known
from wtgpp.model.labelling import Partition
from wtgpp.model.options import Options
from wtgpp.model.partitions import largest_first
from wtgpp.model.problem import Problem, pose
from wtgpp.model.result import Result, Status
from wtgpp.model.scores import Gold, match_gold
from wtgpp.thresholds.levels import Level, as_level
from wtgpp.thresholds.ranges import Thresholds, as_thresholds

KnownLike = Known | Mapping[Hashable, Hashable] | None
KERNELS_PAY_FROM = 20_000  # listed pairs, times levels


class Plan(NamedTuple):
    problem: Problem
    thresholds: list[float]  # ascending
    options: Options  # as the levels are solved
    method: str  # as the user named it
    gold: Gold | None

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.problem.similarities.notes, *(self.gold.notes if self.gold else ()))

    def level(self, result: Result, given: float | None = None) -> Level:
        return as_level(result, self.method, self.gold, given)


def make_plan(
    similarities: Any,
    thresholds: Thresholds,
    options: Options,
    gold: Partition = None,
    missing: float | None = None,
    upper_bound: float | None = None,
    known: KnownLike = None,
) -> Plan:
    """Read and check everything once, so that bad input is refused before any level is solved."""
    ascending = as_thresholds(thresholds)
    problem = pose(
        similarities, ascending[0], missing=missing, upper_bound=upper_bound, known=known
    )
    matched = None if gold is None else match_gold(gold, problem.similarities.ids)
    method, work = options.method, len(ascending) * len(problem.similarities.values)
    if method == "exact" and len(ascending) > 1 and work >= KERNELS_PAY_FROM:
        options = replace(options, method="ascent")
    return Plan(problem, ascending, options, method, matched)


def result_for(
    problem: Problem, labels: Ints, bound: float, unproven: Status, like: Result
) -> Result:
    """A feasible partition and a valid bound as a result: optimal if they meet, else `unproven`."""
    whole, cost = problem.objects, problem.cost(labels)
    proven = bound >= cost or (
        bound > 0 and bound >= find_grid(whole.weights, whole.unlisted).needed(cost)
    )
    return Result(
        ids=like.ids,
        labels=largest_first(labels),
        cost=cost,
        lower_bound=min(max(bound, 0.0), cost),
        status=Status.OPTIMAL if proven else unproven,
        seconds=like.seconds if like.threshold == problem.threshold else 0.0,
        method=like.method,
        notes=problem.similarities.notes,
        threshold=problem.threshold,
    )
