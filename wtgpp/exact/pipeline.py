"""The order of the stages that close components. Kernels are imported only when they are needed."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from wtgpp.exact.ilp import Solved, TransitivityIlp
from wtgpp.exact.ledger import Finding, Ledger
from wtgpp.model.errors import InputError
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options
from wtgpp.model.result import counted
from wtgpp.parallel import run_all

LARGEST_ILP = 1_000
SMALL_NODES = 36  # HiGHS closes inputs this small sooner than the kernels load
SMALL_WORK = 3_000  # squared sizes over all components, plus 50 for each
SMALL_EFFORT = 6_000  # simplex iterations, after which a component goes to the kernels after all
MANY_PARTS = 8

OnPoll = Callable[[], None] | None


def prove(ledger: Ledger, options: Options, stop: Stop, on_poll: OnPoll = None) -> None:
    counts = ledger.parts.counts
    if options.method == "ilp":
        if counts.max(initial=0) > LARGEST_ILP:
            raise InputError(
                f"a component has {counts.max():,} objects and the method ilp takes at most "
                f"{LARGEST_ILP:,}; use the method exact"
            )
        _with_highs(ledger, options, stop, on_poll, math.inf)
        return
    small = counts.max(initial=0) <= SMALL_NODES and (counts**2 + 50).sum() <= SMALL_WORK
    if small and options.method == "exact" and not options.certificate:
        _with_highs(ledger, options, stop, on_poll, SMALL_EFFORT)
    if ledger.open_up_to() and not stop.reached():
        _with_kernels(ledger, options, stop, on_poll)


def _with_highs(
    ledger: Ledger, options: Options, stop: Stop, on_poll: OnPoll, effort: float
) -> None:
    def record(part: int, solved: Solved) -> None:
        assert solved.labels is not None
        ledger.record(part, Finding(solved.labels, solved.cost, solved.bound, "highs"))

    def work(part: int, stop: Stop, effort: float = effort) -> None:
        if not stop.reached():
            ilp = TransitivityIlp(ledger.parts.instance(part).dense(), grid=ledger.grid)
            ilp.local_search = options.switches.heuristics
            ilp.on_round = partial(record, part)
            record(part, ilp.solve(stop, ledger.best(part), effort))

    if len(ledger.parts) > 1 and stop.remaining < math.inf:  # first a partition for each
        run_all(lambda part, stop: work(part, stop, -1), ledger.open_up_to(), stop, 1, on_poll)
    run_all(work, ledger.open_up_to()[::-1], stop, options.thread_count, on_poll)


def _with_kernels(ledger: Ledger, options: Options, stop: Stop, on_poll: OnPoll) -> None:
    from wtgpp.exact.compiling import compile_together
    from wtgpp.exact.oversize import bound_oversize, partition_oversize
    from wtgpp.exact.screen import LARGEST_SCREENED, screen
    from wtgpp.exact.search import LARGEST_SEARCHED, search_all

    compile_together(stop)
    # Every component gets a good partition before any gets a proof.
    oversize = np.flatnonzero(ledger.parts.counts > LARGEST_SEARCHED).tolist()
    if options.switches.heuristics:
        screen(ledger, ledger.open_up_to(LARGEST_SEARCHED), options, stop, on_poll, proving=False)
        partition_oversize(ledger, oversize, options, stop)
    if not options.certificate:  # these two stages keep no proof
        if options.switches.screen and len(ledger.parts) >= MANY_PARTS:
            screen(
                ledger, ledger.open_up_to(LARGEST_SCREENED), options, stop, on_poll, proving=True
            )
        for part in oversize:
            bound_oversize(ledger, part, options, stop)
    if unproven := [part for part in oversize if not ledger.closed[part]]:
        ledger.notes.append(
            f"{counted(len(unproven), 'component')} of more than {LARGEST_SEARCHED:,} objects: "
            "too large to solve exactly, so the partition there is heuristic; the bound is valid"
        )
    search_all(ledger, ledger.open_up_to(LARGEST_SEARCHED), options, stop, on_poll)
