"""What the commands over several thresholds share: an option, and the ways to write levels."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wtgpp.cli.options import Decorator
from wtgpp.cli.output import emit

if TYPE_CHECKING:
    from wtgpp.model.similarities import Similarities
    from wtgpp.thresholds.levels import Level, Levels

LEVEL_FORMATS = ("table", "labels", "transclust", "json")
TREE_FORMATS = ("newick", "linkage", "graphml")
BY_EXTENSION = {".json": "json", ".nwk": "newick", ".newick": "newick", ".graphml": "graphml"}


def thresholds_option(required: bool = True) -> Decorator:
    return click.option(
        "-t",
        "--thresholds",
        "--threshold",
        multiple=True,
        required=required,
        metavar="LIST",
        help="In any order: 6,3 or start:stop:step.",
    )


def format_option(formats: Sequence[str], default: str) -> Decorator:
    return click.option(
        "--output-format",
        type=click.Choice(formats, case_sensitive=False),
        help=f"[default: from the extension of the output, or {default}]",
    )


def chosen_format(named: str | None, as_json: bool, output: str | None, default: str) -> str:
    if as_json and named not in (None, "json"):
        raise click.UsageError(f"--json contradicts --output-format {named}.")
    return "json" if as_json else named or BY_EXTENSION.get(_extension(output), default)


def read_inputs(
    file: str, partition: str | None, reading: dict[str, Any], format: str | None = None
) -> tuple["Similarities", dict[str, str] | None]:
    """Ids that the output's `format` cannot hold are refused now, before any work is lost."""
    import wtgpp
    from wtgpp.thresholds.levels import check_transclust_ids

    similarities = wtgpp.read(file, **reading)
    if format == "transclust":
        check_transclust_ids(similarities.ids)
    classes = wtgpp.read_gold(partition, encoding=reading["encoding"]) if partition else None
    return similarities, classes


def emit_rows(rows: Iterable[Sequence[Any]], output: str | None) -> None:
    """Tab-separated, or comma-separated into a .csv file."""
    from wtgpp.io.atomic import writing
    from wtgpp.io.delimited import write_csv, write_tsv

    with writing(output) as stream:
        (write_csv if _extension(output) == ".csv" else write_tsv)(stream, rows)


def emit_records(records: list[dict[str, Any]], output: str | None) -> None:
    cells = (["" if cell is None else cell for cell in record.values()] for record in records)
    emit_rows([list(records[0]), *cells], output)


def emit_labels(ids: Sequence[Any], columns: dict[str, Any], output: str | None) -> None:
    """A header, then each id with its cluster in each of several partitions."""
    labels = (column.tolist() for column in columns.values())
    emit_rows([["id", *columns], *zip(ids, *labels, strict=True)], output)


def emit_levels(levels: "Levels", format: str, output: str | None) -> None:
    from wtgpp.thresholds.ranges import written

    if format == "transclust":
        emit(levels.to_transclust(), output)
    elif format == "labels":
        emit_labels(levels.ids, {written(at.threshold): at.labels for at in levels}, output)
    else:
        records = [row | {"threshold": written(row["threshold"])} for row in levels.rows()]
        emit_records(records, output)


def levels_document(levels: "Levels", **findings: Any) -> dict[str, Any]:
    best = {"best_threshold": levels.best.threshold} if levels.best else {}
    return {
        "status": str(levels.status),
        "seconds": levels.seconds,
        "notes": levels.notes,
        **best,
        **findings,
        "levels": list(map(_level_document, levels, levels.rows())),
    }


def _level_document(level: "Level", row: dict[str, Any]) -> dict[str, Any]:
    from wtgpp.io.stored import as_document

    given = {} if level.given is None else {"given_level": level.given}
    document = row | given | as_document(level)
    del document["ids"]
    return document


def _extension(output: str | None) -> str:
    return Path((output or "").lower().removesuffix(".gz")).suffix
