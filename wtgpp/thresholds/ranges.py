"""Lists of thresholds, as users write them."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import islice
from typing import Any

from wtgpp.model.errors import InputError

Thresholds = str | float | Iterable[Any]
MOST_THRESHOLDS = 10_000


def as_thresholds(thresholds: Thresholds) -> list[float]:
    """Ascending and without repeats. A range `start:stop:step` includes its stop.

    >>> as_thresholds("0.1:0.4:0.1, 2"), as_thresholds([6, 3, 6])
    ([0.1, 0.2, 0.3, 0.4, 2.0], [3.0, 6.0])
    """
    if isinstance(thresholds, str):
        thresholds = re.findall(r"[^,;\s]+", re.sub(r"\s*:\s*", ":", thresholds))
    elif not isinstance(thresholds, Iterable):
        thresholds = [thresholds]
    each = (number for entry in thresholds for number in _expand(entry))
    numbers = list(islice(each, MOST_THRESHOLDS + 1))
    if len(numbers) > MOST_THRESHOLDS:
        raise InputError(f"at most {MOST_THRESHOLDS:,} thresholds can be solved at once")
    if not numbers:
        raise InputError("no thresholds were given; write them like 6,3 or 5:150:5")
    return sorted(set(numbers))


def written(number: float) -> str:
    """The shortest text that reads back as this number.

    >>> written(5.0), written(0.1)
    ('5', '0.1')
    """
    return repr(float(number)).removesuffix(".0")


def _expand(entry: Any) -> Iterable[float]:
    if not isinstance(entry, str) or ":" not in entry:
        return [_number(entry)]
    if entry.count(":") != 2:
        raise InputError(f"write a range of thresholds as start:stop:step, not {entry}")
    start, stop, step = (Fraction(repr(_number(part))) for part in entry.split(":"))
    if step == 0 or (step < 0 and start < stop):
        raise InputError(f"the step of the range {entry} never reaches its stop")
    step = abs(step) if start < stop else -abs(step)
    return (float(start + count * step) for count in range((stop - start) // step + 1))


def _number(entry: Any) -> float:
    try:
        number = float(entry)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"a threshold must be a finite number, not {entry!r}")
    return number + 0.0  # -0.0 would print with its sign
