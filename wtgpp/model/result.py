"""What a solve returns."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from html import escape
from typing import Any

from wtgpp.model.arrays import Ints
from wtgpp.model.partitions import members

TOLERANCE = 1e-7  # the largest relative gap that counts as a proof when weights are not integers
SHOWN = 8  # clusters, and members of each, in a printed result


class Status(StrEnum):
    OPTIMAL = "optimal"
    HEURISTIC = "heuristic"
    TIME_LIMIT = "time_limit"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Clustering:
    """A partition with its cost and a valid lower bound on the cost of any other."""

    ids: tuple[Hashable, ...]
    labels: Ints  # in the order of `ids`; cluster 0 is the largest
    cost: float
    lower_bound: float
    status: Status
    seconds: float
    method: str
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.labels.flags.writeable = False

    @cached_property
    def clusters(self) -> tuple[tuple[Hashable, ...], ...]:
        """Groups of ids, largest first."""
        name = self.ids.__getitem__
        return tuple(tuple(map(name, group.tolist())) for group in members(self.labels))

    @property
    def gap(self) -> float:
        """The share of the cost that is not proven to be necessary."""
        return (self.cost - self.lower_bound) / self.cost if self.cost else 0.0

    def summary(self) -> str:
        """The outcome in one line, then one line for each note."""
        count = int(self.labels.max(initial=-1)) + 1
        headline = (
            f"{self.status}: {counted(count, 'cluster')} of {counted(len(self.ids), 'object')}, "
            f"cost {self.cost:.12g}, lower bound {self.lower_bound:.12g}, "
            f"gap {self.gap:.2%}, {self.seconds:.2f} s"
        )
        return "\n".join([headline, *self.notes])

    def __repr__(self) -> str:
        lines = [self.summary()]
        for label, cluster in enumerate(self.clusters[:SHOWN]):
            rest = f" and {len(cluster) - SHOWN:,} more" if len(cluster) > SHOWN else ""
            lines.append(f"  {label}: {', '.join(map(str, cluster[:SHOWN]))}{rest}")
        if len(self.clusters) > SHOWN:
            lines.append(f"  and {counted(len(self.clusters) - SHOWN, 'more cluster')}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(Clustering):
    """The clustering at one threshold."""

    threshold: float
    closed_by: Mapping[str, int] = field(default_factory=dict)  # components for each stage
    certificate: dict[str, Any] | None = None


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "pair"), counted(1200, "pair")
    ('1 pair', '1,200 pairs')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
