"""K classes of a feature table, each represented by its mean or its median."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wtgpp.model.arrays import Floats
from wtgpp.model.errors import InputError
from wtgpp.model.limits import Stop
from wtgpp.model.options import Options
from wtgpp.prototypes.centre_family import Means, Medians
from wtgpp.prototypes.dynamic import Prototypes, Run, alternate, best_restart, spread_out
from wtgpp.prototypes.request import check_choice, check_count, check_k, outcome
from wtgpp.prototypes.results import CentreResult
from wtgpp.prototypes.table import as_numbers, check_magnitude, row_ids
from wtgpp.prototypes.transfer import transfer

METHODS = ("dynamic", "transfer", "adaptive", "adaptive-literal")
PROTOTYPES = ("mean", "median")


@dataclass(frozen=True, eq=False, repr=False)
class Features:
    """One row for each object, one column for each variable."""

    ids: tuple[Hashable, ...]
    values: Floats
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Features({len(self.ids):,} objects, {self.values.shape[1]:,} variables)"


def centres(
    features: Any,
    k: int,
    prototype: str = "mean",
    method: str = "dynamic",
    *,
    restarts: int = 10,
    time_limit: float | None = None,
    threads: int | None = None,
    seed: int = 0,
) -> CentreResult:
    """Split the rows of an array or a data frame into `k` classes around their prototypes.

    The "mean" minimises squared Euclidean distances (k-means), the "median" city-block distances.
    The methods are:

    - "dynamic": alternate allocation and representation.
    - "transfer": the same, then move single objects between classes while that helps.
    - "adaptive": each class weighs the variables in its own way (Govaert 1975).
    - "adaptive-literal": the same with no guard against a variable that is constant in a class.

    >>> result = centres([[0, 0], [0, 2], [1, 1], [9, 9], [11, 9]], 2, "median")
    >>> result.clusters, result.centres.tolist(), result.cost
    (((0, 1, 2), (3, 4)), [[0.0, 1.0], [10.0, 9.0]], 5.0)
    """
    check_choice("method", method, METHODS)
    check_choice("prototype", prototype, PROTOTYPES)
    check_count("restarts", restarts)
    options = Options(method, threads, seed)
    with Stop(time_limit) as stop:
        table = _as_features(features)
        values, k = table.values, check_k(k, len(table.ids))
        _check(table)
        kind = Means if prototype == "mean" else Medians
        family = kind(values, k, method.startswith("adaptive"), method == "adaptive-literal")
        search = transfer if method == "transfer" else alternate

        def from_scratch(random: np.random.Generator, stop: Stop) -> Run:
            start = spread_out(
                lambda row: family.costs(Prototypes(values[[row]]))[:, 0], len(values), k, random
            )
            return search(family, family.at(start), stop)

        run = best_restart(from_scratch, restarts, options, stop)
        fields, order = outcome(run, table.ids, stop)
    places = run.state.prototypes.places[order]
    return CentreResult(**fields, centres=places, method=method, notes=table.notes)


def _as_features(data: Any) -> Features:
    if isinstance(data, Features):
        return data
    values = np.ascontiguousarray(as_numbers(data), float)
    if values.ndim == 1:
        values = values[:, None]
    if values.ndim != 2 or values.shape[1] == 0:
        raise InputError(f"a table of features has rows and columns, not the shape {values.shape}")
    return Features(row_ids(data, len(values)), values)


def _check(table: Features) -> None:
    for row, column in np.argwhere(~np.isfinite(table.values))[:1]:
        raise InputError(
            f"variable {column + 1} of {table.ids[row]!r} is {table.values[row, column]}; "
            "every feature must be a finite number"
        )
    check_magnitude(float(np.ptp(table.values, axis=0).max()), 2)
