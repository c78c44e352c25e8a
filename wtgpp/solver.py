"""Solve one problem: contract must-links, split, dispatch, merge, recheck."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from wtgpp.certificate import certifiable_grid, certify
from wtgpp.exact.grid import find_grid
from wtgpp.exact.ledger import Ledger
from wtgpp.exact.pipeline import prove
from wtgpp.heuristics import NAMES as HEURISTICS
from wtgpp.heuristics import run as run_heuristic
from wtgpp.model.arrays import Ints
from wtgpp.model.errors import InputError
from wtgpp.model.known import Known
from wtgpp.model.limits import Stop, clock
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
    if options.certificate and options.method not in ("exact", "ascent"):
        raise InputError(f"the method {options.method} keeps no proof; a certificate needs exact")
    began = clock.now()
    instance, node_of, offset = problem.contraction
    node_start = None
    if start is not None:
        node_start = np.empty(len(instance), np.int32)
        node_start[node_of] = start

    if options.method not in EXACT_METHODS:
        threads = options.thread_count
        labels = run_heuristic(options.method, instance, stop, options.seed, threads, node_start)
        return _rechecked(problem, labels, offset, instance.cost(labels) == 0, options, stop, began)

    labels = instance.linked()
    parts = instance.conflicts(labels)
    cliques = int(labels.max(initial=-1)) + 1 - len(parts)
    grid = (
        certifiable_grid(problem)
        if options.certificate
        else find_grid(parts.weights, parts.unlisted)
    )
    ledger = Ledger(parts, grid, node_start)
    report = options.progress
    try:
        prove(ledger, options, stop, (lambda: report(ledger.progress(offset))) if report else None)
    except KeyboardInterrupt:  # a second Ctrl-C, or one that met the compiler
        stop.interrupt()
    labels = instance.linked(ledger.laid_over(labels))  # a tie never joins clusters
    bound, proven = offset + ledger.lower_bound(), bool(ledger.closed.all())
    result = _rechecked(problem, labels, bound, proven, options, stop, began)
    if ledger.hurried and result.status is Status.HEURISTIC:
        result = replace(result, status=Status.TIME_LIMIT)
    certificate = certify(problem, ledger, result) if options.certificate else None
    if certificate and result.status is Status.OPTIMAL and not certificate["optimal"]:
        ledger.notes.append("the certificate shows a bound only, not optimality")
    return replace(
        result,
        notes=(*result.notes, *ledger.notes),
        closed_by=dict(ledger.closed_by + Counter(clique=cliques)),
        certificate=certificate,
    )


def _rechecked(
    problem: Problem,
    node_labels: Ints,
    bound: float,
    proven: bool,
    options: Options,
    stop: Stop,
    began: float,
) -> Result:
    """The result, with its cost and its constraints checked against the input itself."""
    labels = largest_first(node_labels[problem.contraction.node_of])
    cost = problem.cost(labels)
    if not problem.allows(labels) or bound > cost * (1 + TOLERANCE):
        raise RuntimeError("the result failed its recheck; please report this input as a bug")
    proven = proven and cost - bound <= TOLERANCE * cost
    notes = problem.similarities.notes
    if len(labels) > 1 and not (problem.objects.weights > 0).any():
        besides = " but the must-links" if len(node_labels) < len(labels) else ""
        notes = (*notes, f"no pair exceeds the threshold{besides}")
    return Result(
        ids=problem.similarities.ids,
        labels=labels,
        cost=cost,
        lower_bound=min(bound, cost),
        status=Status.OPTIMAL if proven else stop.status or Status.HEURISTIC,
        seconds=clock.now() - began,
        method=options.method,
        notes=notes,
        threshold=problem.similarities.signed(problem.threshold),
    )
