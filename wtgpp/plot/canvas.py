"""What all plots share: the figure, the colours, and users' names as plain text."""

from collections.abc import Hashable, Iterable
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from typing import TYPE_CHECKING, Any

from wtgpp.model.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which stay distinct under colour blindness.
BLUE, RED, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#999999"
MOST_NAMES = 60  # more would overlap
LONGEST_NAME = 24
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}


def require_matplotlib() -> None:
    if not find_spec("matplotlib"):
        raise InputError("plots need matplotlib: pip install 'wtgpp[plot]'")


def new_figure(width: float, height: float) -> "Figure":
    """A figure that needs no display, and that a notebook shows even before pyplot is loaded."""
    require_matplotlib()
    from matplotlib.figure import Figure

    figure = Figure(figsize=(width, height), layout="constrained")
    figure._repr_png_ = partial(_png, figure)  # type: ignore[attr-defined]
    return figure


def _png(figure: "Figure") -> bytes:
    figure.savefig(stream := BytesIO(), format="png")
    return stream.getvalue()


def shortened(ids: Iterable[Hashable]) -> list[str]:
    """Printable names. A long one keeps both of its ends."""
    half = LONGEST_NAME // 2
    names = ("".join(c if c.isprintable() else " " for c in str(name)) for name in ids)
    return [
        name if len(name) <= LONGEST_NAME else f"{name[:half]}…{name[-half:]}" for name in names
    ]


def name_ticks(axis: Any, ids: list[Hashable], **style: Any) -> None:
    """Name the objects at 0, 1, ... if there are few enough."""
    names = shortened(ids) if len(ids) <= MOST_NAMES else []
    axis.set_ticks(range(len(names)), names, fontsize=10 if len(ids) < 25 else 7, **PLAIN, **style)
