"""The public names. Nothing imported here may load numba, scipy, polars or networkx."""

from wtgpp.model.errors import InputError
from wtgpp.model.known import Known
from wtgpp.model.result import Result, Status
from wtgpp.model.similarities import Similarities
from wtgpp.solver import solve

__all__ = [
    "InputError",
    "Known",
    "Result",
    "Similarities",
    "Status",
    "solve",
]
