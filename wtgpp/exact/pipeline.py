"""The order of the stages that close components. Kernels are imported only when they are needed."""

import math
from collections.abc import Callable

from wtgpp.exact.ilp import TransitivityIlp
from wtgpp.exact.ledger import Finding, Ledger
from wtgpp.model.errors import InputError
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options
from wtgpp.parallel import run_all

LARGEST_EXACT = 2_500  # nodes in one component; the search holds several dense tables of it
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
    if ledger.open_parts and not stop.reached():
        _with_kernels(ledger, options, stop, on_poll)


def _with_highs(
    ledger: Ledger, options: Options, stop: Stop, on_poll: OnPoll, effort: float
) -> None:
    def work(part: int, stop: Stop, effort: float = effort) -> None:
        if not stop.reached():
            ilp = TransitivityIlp(ledger.parts.instance(part).dense(), grid=ledger.grid)
            ilp.local_search = options.switches.heuristics
            labels, cost, bound, _ = ilp.solve(stop, ledger.best(part), effort)
            assert labels is not None
            ledger.record(part, Finding(labels, cost, bound, "highs"))

    if len(ledger.parts) > 1 and stop.remaining < math.inf:  # first a partition for each
        run_all(lambda part, stop: work(part, stop, -1), ledger.open_parts, stop, 1, on_poll)
    run_all(work, ledger.open_parts[::-1], stop, options.thread_count, on_poll)


def _with_kernels(ledger: Ledger, options: Options, stop: Stop, on_poll: OnPoll) -> None:
    from wtgpp.exact.screen import LARGEST_SCREENED, screen
    from wtgpp.exact.search import search_all

    def open_up_to(nodes: int) -> list[int]:
        return [part for part in ledger.open_parts if ledger.parts.counts[part] <= nodes]

    if options.switches.heuristics:
        screen(ledger, open_up_to(LARGEST_EXACT), options, stop, on_poll, proving=False)
    if options.switches.screen and len(ledger.parts) >= MANY_PARTS and not options.certificate:
        screen(ledger, open_up_to(LARGEST_SCREENED), options, stop, on_poll, proving=True)
    search_all(ledger, open_up_to(LARGEST_EXACT), options, stop, on_poll)
