"""`wtgpp sweep`."""

from typing import Any

import click

from wtgpp.cli import levels, options, plots
from wtgpp.cli.output import emit_json, progress_bar, tell


@click.command()
@options.file_argument
@levels.thresholds_option()
@options.gold_option
@click.option("--no-hierarchies", is_flag=True, help="Do not work out what nesting costs.")
@options.method_option
@options.spreading_options
@options.constraint_options
@options.reading_options
@levels.format_option(levels.LEVEL_FORMATS, "table")
@plots.plot_options("levels", "histogram")
@options.json_option
@options.output_option
def sweep(
    file: str,
    thresholds: tuple[str, ...],
    gold: str | None,
    no_hierarchies: bool,
    method: str,
    running: dict[str, Any],
    constraints: dict[str, Any],
    reading: dict[str, Any],
    output_format: str | None,
    plot: dict[str, str],
    as_json: bool,
    output: str | None,
) -> None:
    """Cluster at many thresholds, each by itself.

    The table has a line for each threshold, with what each hierarchy costs above it. The summary
    names the best threshold for a gold standard, and the levels that do not nest.
    """
    import wtgpp

    format = levels.chosen_format(output_format, as_json, output, "table")
    if format in levels.TREE_FORMATS:
        raise click.UsageError(f"A sweep is no tree; 'wtgpp hierarchy' writes {format}.")
    similarities, classes = levels.read_inputs(file, gold, reading, format)
    with progress_bar("levels") as progress:
        solved = wtgpp.sweep(
            similarities,
            ",".join(thresholds),
            gold=classes,
            hierarchies=not no_hierarchies,
            method=method,
            progress=progress,
            **constraints,
            **running,
        )
    if format == "json":
        crossings = [crossing._asdict() for crossing in solved.crossings]
        emit_json(levels.levels_document(solved, crossings=crossings), output)
    else:
        levels.emit_levels(solved, format, output)
    tell(solved.summary())
    if plot:
        plots.save_levels(solved, similarities, classes, plot)
