"""Partitions and other tables as TSV and CSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import IO, Any

from wtgpp.io.cells import COMMENT, is_number

FORMULA = re.compile(r"'*[=+\-@\t\r]")
CSV_HEADER = ["id", "cluster"]


def as_text(cell: Any) -> Any:
    """Keep a spreadsheet from running an id as a formula.

    >>> as_text("=1+1"), as_text("-5"), as_typed(as_text("'=1"))
    ("'=1+1", '-5', "'=1")
    """
    is_formula = isinstance(cell, str) and FORMULA.match(cell)
    return "'" + cell if is_formula and not (is_number(cell) and cell[-1].isdigit()) else cell


def as_typed(cell: str) -> str:
    """Undo `as_text`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def write_csv(stream: IO[str], rows: Iterable[Sequence[Any]]) -> None:
    csv.writer(stream, lineterminator="\n").writerows(map(as_text, row) for row in rows)


def write_tsv(stream: IO[str], rows: Iterable[Sequence[Any]]) -> None:
    """Cells are written as they are, and quoted only if they could not be read back otherwise."""
    stream.writelines("\t".join([tsv_cell(str(cell)) for cell in row]) + "\n" for row in rows)


def tsv_cell(text: str) -> str:
    is_special = text[:1] in '"#/%' and (text[:1] == '"' or COMMENT.match(text))
    if is_special or "\t" in text or "\n" in text or "\r" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
