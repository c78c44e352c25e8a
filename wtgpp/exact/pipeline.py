"""The order of the stages that close components."""

from collections.abc import Callable

from wtgpp.exact.ilp import TransitivityIlp
from wtgpp.exact.ledger import Finding, Ledger
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options
from wtgpp.parallel import run_all


def prove(ledger: Ledger, options: Options, stop: Stop, on_poll: Callable[[], None] | None) -> None:
    def work(part: int, stop: Stop) -> None:
        ilp = TransitivityIlp(ledger.parts.instance(part).dense())
        solved = ilp.solve(stop, ledger.best(part))
        assert solved.labels is not None
        ledger.record(part, Finding(solved.labels, solved.cost, solved.bound, "highs"))

    run_all(work, ledger.open_parts, stop, options.thread_count, on_poll)
