"""Write a result in any format."""

from itertools import chain
from pathlib import Path
from typing import Any

from wtgpp.io.atomic import Target, writing
from wtgpp.io.delimited import CSV_HEADER, tsv_cell, write_csv, write_tsv
from wtgpp.io.formats import OUTPUTS
from wtgpp.io.frames import edit_columns
from wtgpp.io.graphml import graphml_lines
from wtgpp.io.stored import as_document, to_json
from wtgpp.model.edits import edges
from wtgpp.model.errors import InputError
from wtgpp.model.result import Clustering


def output_format(file: Target | None, format: str | None = None) -> str:
    """The given format, or else that of the file's extension, or else tsv."""
    if format is not None and format not in OUTPUTS:
        raise InputError(f"the output format must be one of {', '.join(OUTPUTS)}, not {format!r}")
    suffix = Path(str(file).lower().removesuffix(".gz")).suffix
    return format or next((name for name in OUTPUTS if OUTPUTS[name] == suffix), "tsv")


def write(
    result: Clustering,
    file: Target | None = None,
    format: str | None = None,
    *,
    similarities: Any = None,
    missing: float | None = None,
) -> None:
    """Write a result to a file, whole or not at all, or else to standard output.

    The format is tsv, csv, json, clusters, edits or graphml; by default the extension decides.
    The last two need the `similarities`, and `missing` if the solve had it.
    """
    format = output_format(file, format)
    with writing(file) as stream:
        if format == "json":
            stream.write(to_json(as_document(result)))
        elif format == "clusters":
            write_tsv(stream, result.clusters)
        elif format == "graphml":
            stream.writelines(graphml_lines(result, edges(result, similarities, missing)))
        elif format == "edits":
            columns = edit_columns(result, similarities, missing)
            table = chain([list(columns)], zip(*columns.values(), strict=True))
            (write_csv if output_format(file) == "csv" else write_tsv)(stream, table)
        elif format == "csv":
            rows = zip(map(str, result.ids), result.labels.tolist(), strict=True)
            write_csv(stream, chain([CSV_HEADER], rows))
        else:
            names = map(tsv_cell, map(str, result.ids))
            stream.write("".join(map("{}\t{}\n".format, names, result.labels.tolist())))
