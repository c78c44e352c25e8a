"""What the commands over several thresholds share: an option, and their inputs."""

from typing import TYPE_CHECKING, Any

import click

from wtgpp.cli.options import Decorator

if TYPE_CHECKING:
    from wtgpp.model.similarities import Similarities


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
