"""Every optimal partition of a small instance, by asking the ILP for more until one is worse."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from numbers import Integral
from typing import Any

import numpy as np

from wtgpp.exact.ilp import TransitivityIlp
from wtgpp.highs import Rows
from wtgpp.model.arrays import Floats, Ints
from wtgpp.model.errors import InputError
from wtgpp.model.labelling import Partition, labels_for
from wtgpp.model.limits import Stop
from wtgpp.model.partitions import connected_components, largest_first, members
from wtgpp.model.problem import Problem, pose
from wtgpp.model.result import SHOWN, TOLERANCE, Result, Status, counted
from wtgpp.thresholds.levels import Printable
from wtgpp.thresholds.means import ExactTable
from wtgpp.thresholds.planning import KnownLike

MOST_OBJECTS = 2_000
DEFAULT_LIMIT = 1_000


@dataclass(frozen=True, eq=False, repr=False)
class Optima(Printable):
    """A sequence of results with one cost. If `complete`, there is no other optimal partition."""

    results: tuple[Result, ...]
    complete: bool
    stopped: Status | None  # by the time limit or Ctrl-C

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, position: int) -> Result:
        return self.results[position]

    def summary(self) -> str:
        first = self.results[0]
        if first.status is not Status.OPTIMAL:
            return first.summary()
        others = "there are more" if not self.stopped else f"there may be more ({self.stopped})"
        headline = (
            f"{counted(len(self), 'optimal partition')} at cost {first.cost:.12g}; "
            f"{'there is no other' if self.complete else others}, {first.seconds:.2f} s"
        )
        return "\n".join([headline, *first.notes])

    def __repr__(self) -> str:
        lines = [
            "  " + " ".join("{" + ", ".join(map(str, group)) + "}" for group in result.clusters)
            for result in self.results[:SHOWN]
        ]
        rest = [f"  and {len(self) - SHOWN:,} more"] if len(self) > SHOWN else []
        return "\n".join([self.summary(), *lines, *rest])


def all_optima(
    similarities: Any,
    threshold: float | None = None,
    *,
    limit: int = DEFAULT_LIMIT,
    inside: Partition = None,
    merging: Partition = None,
    time_limit: float | None = None,
    missing: float | None = None,
    upper_bound: float | None = None,
    known: KnownLike = None,
) -> Optima:
    """Every partition with the least cost, compared in exact arithmetic.

    That includes partitions in which a tie joins clusters, which `solve` never returns.

    Args:
        similarities: As for `solve`, like the options not listed here.
        limit: Return no more than this many.
        inside: A partition whose clusters may only be split: the optima of a top-down level.
        merging: A partition whose clusters are must-linked: the optima of a bottom-up level.

    >>> [result.clusters for result in all_optima([[0, 1, 1], [1, 0, -1], [1, -1, 0]], 0)]
    [((0, 1, 2),), ((0, 1), (2,)), ((0, 2), (1,))]
    """
    with Stop(time_limit) as stop:
        problem = pose(
            similarities, threshold, missing=missing, upper_bound=upper_bound, known=known
        )
        if merging is not None:
            problem = problem.merging(labels_for(merging, problem.similarities.ids))
        if inside is not None:
            problem = problem.inside(labels_for(inside, problem.similarities.ids))
        if not problem.allows(problem.together):
            raise InputError("the partition to nest with breaks a must-link or a cannot-link")
        return enumerate_optima(problem, stop, limit)


def enumerate_optima(problem: Problem, stop: Stop, limit: int = DEFAULT_LIMIT) -> Optima:
    if not isinstance(limit, Integral) or limit < 1:
        raise InputError(f"the limit must be a whole number from 1, not {limit}")
    if len(problem.similarities) > MOST_OBJECTS:
        raise InputError(f"listing all optima is limited to {MOST_OBJECTS:,} objects")
    began = time.perf_counter()
    searches = _searches(problem)
    for search in searches:
        search.advance(stop)
    combinations = 1
    for search in searches:
        while combinations * len(search.best) <= limit and search.advance(stop):
            pass
        combinations *= len(search.best)

    partitions = []
    for choice in islice(product(*(search.best for search in searches)), limit):
        labels = problem.together.astype(np.int64)
        for search, part in zip(searches, choice, strict=True):
            labels[search.objects] = search.labels_of_objects(part)
        partitions.append(largest_first(labels))
    partitions.sort(key=np.ndarray.tolist)
    proven = all(search.proven for search in searches)
    complete = combinations <= limit and all(search.exhausted for search in searches)
    gap, seconds = sum(search.gap for search in searches), time.perf_counter() - began
    results = tuple(
        Result(
            ids=problem.similarities.ids,
            labels=labels,
            cost=(cost := problem.cost(labels)),
            lower_bound=max(cost - gap, 0.0),
            status=Status.OPTIMAL if proven else stop.status or Status.HEURISTIC,
            seconds=seconds,
            method="ilp",
            notes=problem.similarities.notes,
            threshold=problem.similarities.signed(problem.threshold),
        )
        for labels in partitions
    )
    return Optima(results, complete, None if complete else stop.status)


def _searches(problem: Problem) -> list["_Search"]:
    """One for each component of the pairs that are positive or tied."""
    instance, node_of, offset = problem.contraction
    weights = instance.dense()
    if problem.within is not None:
        within = np.empty(len(instance), int)
        within[node_of] = problem.within
        weights[within[:, None] != within] = -np.inf
    # Subtracting the threshold and summing must-linked pairs can round a tie to either side.
    noise = 1e-12 * offset + 1e-15 * abs(problem.threshold) * len(node_of) ** 2
    components = connected_components(len(instance), *np.nonzero(weights >= -noise))
    table = ExactTable(problem.similarities, [problem.threshold])
    return [
        _Search(problem, table, nodes, weights[np.ix_(nodes, nodes)], noise)
        for nodes in members(components)
        if len(nodes) > 1
    ]


class _Search:
    """The partitions of one component by rising cost. Floats propose, and exact sums decide."""

    def __init__(
        self, problem: Problem, table: ExactTable, nodes: Ints, weights: Floats, noise: float
    ) -> None:
        self.problem, self.table, self.nodes, self.noise = problem, table, nodes, noise
        self.objects = np.flatnonzero(np.isin(problem.together, nodes))
        self.ilp = TransitivityIlp(weights)
        self.best: list[Ints] = []
        self.proven = self.exhausted = False
        self.gain, self.gap, self.ceiling = 0, 0.0, 0.0

    def labels_of_objects(self, labels: Ints) -> Ints:
        """Named after this component's nodes, so that they clash with no other label."""
        compact = np.unique(labels, return_inverse=True)[1]
        return self.nodes[compact][np.searchsorted(self.nodes, self.problem.together[self.objects])]

    def advance(self, stop: Stop) -> bool:
        """Look at the next cheapest partition. False once no other can be optimal, or on a stop."""
        solved = self.ilp.solve(stop)
        if not self.best:
            self.proven, self.gap = solved.proven, solved.cost - solved.bound
            self.ceiling = solved.cost * (1 + 2 * TOLERANCE) + self.noise
            self.ilp.add_rows(_at_most(self.ilp.weights, self.ceiling))
        elif solved.labels is None or solved.cost > self.ceiling or not self.proven:
            self.exhausted = self.proven and solved.proven
            return False
        assert solved.labels is not None
        gain = self._gain(solved.labels)
        if not self.best or gain > self.gain:
            self.best, self.gain = [], gain
        if gain == self.gain:
            self.best.append(solved.labels)
        self.ilp.exclude(solved.labels)
        return True

    def _gain(self, part: Ints) -> int:
        labels = self.problem.together.copy()
        labels[self.objects] = self.labels_of_objects(part)
        return int(self.table.of_clusters(labels, self.problem.threshold).excess.sum())


def _at_most(weights: Floats, ceiling: float) -> Rows:
    """A slightly loose row for `cost <= ceiling`, which spares finding the second-best partition.

    Shrinking a coefficient only loosens the row, so all are kept in a range that HiGHS likes.
    """
    listed = weights[np.triu_indices(len(weights), 1)]
    pairs = np.flatnonzero(np.abs(listed) > 1e-8 * ceiling)
    shares = np.clip(listed[pairs] / ceiling, -2, 2) if ceiling else 2 * np.sign(listed[pairs])
    upper = 1 + 1e-6 - shares[shares > 0].sum()
    return Rows(np.array([0, len(pairs)]), pairs, -shares, np.array([upper]))
