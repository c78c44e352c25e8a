"""Solve one problem: contract must-links, split, dispatch, merge, recheck."""

import time
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from wtgpp.exact.grid import find_grid
from wtgpp.exact.ledger import Ledger
from wtgpp.exact.pipeline import prove
from wtgpp.heuristics import NAMES as HEURISTICS
from wtgpp.heuristics import run as run_heuristic
from wtgpp.model.arrays import Ints
from wtgpp.model.errors import InputError
from wtgpp.model.known import Known
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options, Progress
from wtgpp.model.partitions import largest_first
from wtgpp.model.problem import Problem, pose
from wtgpp.model.result import TOLERANCE, Result, Status

EXACT_METHODS = ("exact", "ascent", "ilp")
METHODS = (*EXACT_METHODS, *HEURISTICS)


def solve(
    similarities: Any,
    threshold: float | None = None,
    *,
    method: str = "exact",
    time_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
    missing: float | None = None,
    upper_bound: float | None = None,
    known: Known | Mapping[Hashable, Hashable] | None = None,
    certificate: bool = False,
    client: Any = None,
    progress: Callable[[Progress], None] | None = None,
) -> Result:
    """Find the partition with the least edit cost at a threshold.

    Cutting a pair more similar than the threshold, or joining one less similar, costs
    `|similarity - threshold|`.

    Args:
        similarities: What `read` returns, a numpy array, a scipy sparse matrix, a networkx graph
            or a data frame.
        threshold: Needed unless the input holds signed weights already.
        method: "exact"; "ascent", which is "exact" without its shortcut for small inputs; "ilp",
            HiGHS alone; "heuristic", the best heuristic; or another heuristic by name.
        time_limit: Seconds, not counting the loading of kernels. The result is then the best
            partition found, with a valid bound. Ctrl-C does the same.
        threads: Every core by default. The count never changes a finished result.
        seed: Picks among equally good partitions, and drives the heuristics.
        missing: The similarity of unlisted pairs; 0 by default.
        upper_bound: Pairs more similar than this are must-linked.
        known: Hard constraints: a `Known`, or a mapping from ids to their groups.
        certificate: Keep the proof in `result.certificate`, for `verify`.
        client: A Dask client to spread components over.
        progress: Called now and then with the components done, the cost and the bound.

    >>> result = solve([[0, 9, 8], [9, 0, 1], [8, 1, 0]], threshold=5)
    >>> result.clusters, result.cost, str(result.status)
    (((0, 1), (2,)), 3.0, 'optimal')
    """
    options = Options(method, threads, seed, certificate, client, progress)
    with Stop(time_limit) as stop:
        problem = pose(
            similarities, threshold, missing=missing, upper_bound=upper_bound, known=known
        )
        return solve_problem(problem, options, stop)


def solve_problem(
    problem: Problem, options: Options, stop: Stop, start: Ints | None = None
) -> Result:
    """`start` is a feasible partition of the objects to beat."""
    if options.method not in METHODS:
        raise InputError(f"no method is called {options.method!r}; try {', '.join(METHODS)}")
    began = time.perf_counter()
    instance, node_of, offset = problem.contraction
    node_start = None
    if start is not None:
        node_start = np.empty(len(instance), np.int32)
        node_start[node_of] = start

    notes = list(problem.similarities.notes)
    if not (problem.objects.weights > 0).any() and len(instance) == len(node_of) > 1:
        notes.append("no pair exceeds the threshold")
    closed_by: dict[str, int] = {}
    if options.method in EXACT_METHODS:
        labels = instance.linked()
        parts = instance.conflicts(labels)
        ledger = Ledger(parts, find_grid(parts.weights, parts.unlisted), node_start)
        cliques = int(labels.max(initial=-1)) + 1 - len(ledger.parts)
        report = options.progress
        with suppress(KeyboardInterrupt):  # a second Ctrl-C, or one that meets the compiler
            prove(ledger, options, stop, report and (lambda: report(ledger.progress(offset))))
        labels[ledger.parts.nodes] = len(instance) + ledger.offsets + ledger.labels
        labels = instance.linked(labels)  # a tie never joins clusters
        bound, proven = offset + ledger.lower_bound(), bool(ledger.closed.all())
        closed_by = dict(ledger.closed_by, clique=cliques) if cliques else dict(ledger.closed_by)
    else:
        labels = run_heuristic(
            options.method, instance, stop, options.seed, options.thread_count, node_start
        )
        bound, proven = offset, instance.cost(labels) == 0

    labels = largest_first(labels[node_of])
    cost = problem.cost(labels)
    if not problem.allows(labels) or bound > cost * (1 + TOLERANCE):
        raise RuntimeError("the result failed its recheck; please report this input as a bug")
    proven = proven and cost - bound <= TOLERANCE * cost
    return Result(
        ids=problem.similarities.ids,
        labels=labels,
        cost=cost,
        lower_bound=min(bound, cost),
        status=Status.OPTIMAL if proven else stop.status or Status.HEURISTIC,
        seconds=time.perf_counter() - began,
        method=options.method,
        notes=tuple(notes),
        threshold=problem.threshold,
        closed_by=closed_by,
    )
