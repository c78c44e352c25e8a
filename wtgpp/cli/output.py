"""Results go to standard output or a file; progress and summaries go to standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from wtgpp.model.options import Progress
    from wtgpp.model.result import Clustering

QUIET_SECONDS = 1.0  # a shorter run shows no progress
REFRESH_SECONDS = 0.1


def emit(text: str, output: str | None) -> None:
    """Write a result as whole lines, atomically if `output` names a file."""
    from wtgpp.io.atomic import writing

    with writing(output) as stream:
        stream.write(text if text.endswith("\n") or not text else text + "\n")


def emit_json(document: dict[str, Any], output: str | None) -> None:
    """Unless the document states its kind, that is the name of the command."""
    from wtgpp.io.stored import heading, to_json

    emit(to_json(heading(str(click.get_current_context().command.name)) | document), output)


def emit_partition(
    result: "Clustering", gold: Any, output: str | None, format: str, **extras: Any
) -> None:
    """Write a partition and tell its summary, with its scores if `match_gold` gave a standard."""
    from wtgpp.io.stored import as_document
    from wtgpp.io.writing import write

    summary, scores = [result.summary()], {}
    if gold:
        rand, f = gold.corrected_rand(result.labels), gold.f_measure(result.labels)
        scores = {"f_measure": f, "corrected_rand": rand}
        summary += [f"corrected Rand {rand:.4f}, F-measure {f:.4f}", *gold.notes]
    if format == "json":
        emit_json(as_document(result, extras.get("overlap")) | scores, output)
    else:
        write(result, output, format, **extras)
    tell("\n".join(summary))


def tell(summary: str) -> None:
    click.echo(summary, err=True)


@contextmanager
def progress_bar(noun: str = "components") -> Iterator["Callable[[Progress], None] | None"]:
    """A `progress=` callback, which draws on a terminal once a run proves long."""
    if not sys.stderr.isatty():
        yield None
        return
    bar: Any = None
    due = time.perf_counter() + QUIET_SECONDS

    def show(progress: "Progress") -> None:
        nonlocal bar, due
        if time.perf_counter() < due:
            return
        due = time.perf_counter() + REFRESH_SECONDS
        bar = bar or _started_bar()
        done, total, cost, bound = progress
        text = (
            f"{done:,}/{total:,} {noun}  cost {cost:.8g}  bound {bound:.8g}  "
            f"gap {(cost - bound) / cost if cost else 0:.2%}"
        )
        bar.update(bar.task_ids[0], completed=done, total=total, description=text)

    try:
        yield show
    finally:
        if bar:
            bar.stop()


def _started_bar() -> Any:
    from rich import console, progress

    columns = progress.SpinnerColumn(), progress.BarColumn(12), "{task.description}"
    terminal = console.Console(stderr=True)
    bar = progress.Progress(*columns, console=terminal, transient=True, redirect_stdout=False)
    bar.add_task("")
    bar.start()
    return bar
