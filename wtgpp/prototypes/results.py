"""What clustering into K classes returns."""

from collections.abc import Hashable
from dataclasses import dataclass

from wtgpp.model.arrays import Floats
from wtgpp.model.result import SHOWN, Clustering


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MedoidResult(Clustering):
    """Classes of a dissimilarity table. `medoids[c]` is the member that represents cluster c."""

    medoids: tuple[Hashable, ...]
    power: float
    history: tuple[float, ...]  # of the criterion; it ends at `cost`
    weights: Floats | None = None  # of each cluster, with adaptive distances

    def summary(self) -> str:
        rest = f" and {len(self.medoids) - SHOWN:,} more" if len(self.medoids) > SHOWN else ""
        return f"{super().summary()}\nmedoids: {', '.join(map(str, self.medoids[:SHOWN]))}{rest}"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CentreResult(Clustering):
    """Classes of a feature table. `centres[c]` is the mean or the median of cluster c."""

    centres: Floats
    history: tuple[float, ...]  # of the criterion; it ends at `cost`
    weights: Floats | None = None  # for each cluster and variable, with adaptive distances
