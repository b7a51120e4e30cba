"""The number that a decision compares with its threshold, and how that number is written."""

import decimal
import math
from dataclasses import dataclass
from numbers import Real
from statistics import NormalDist
from typing import Any

import numpy as np

from shiftcert.errors import InputError, check_choice
from shiftcert.gp.inputs import Array

LEVELS = ("mean", "max", "min", "quantile")
CONTRASTS = ("difference", "argmax", "argmin")


@dataclass(frozen=True, eq=False)
class Statistic:
    """The highest or lowest of mean + z · sd, over some linear functions of the test values.

    Attributes:
        weights: One column for each linear function, and one row for each test point.
        sign: 1 for the highest, -1 for the lowest.
        is_level: Whether it is a value of y, and not a difference between two.
        best: The index of the test point that "argmax" or "argmin" chose.
    """

    description: str
    weights: Array
    sign: int = 1
    z: float = 0.0
    is_level: bool = True
    best: int | None = None


def define_statistic(name: Any, q: float | None, with_noise: bool, mean: Array) -> Statistic:
    """The statistic called `name`, for test points whose posterior mean is `mean`."""
    check_choice("statistic", name, LEVELS + CONTRASTS)
    count, each = len(mean), np.eye(len(mean))
    several = count > 1
    if (name == "quantile") != (q is not None):
        raise InputError("`statistic=quantile` and `q=` go together")
    if q is not None:
        if not (isinstance(q, Real) and 0 < q < 1):
            raise InputError(f"q must lie strictly between 0 and 1, not {q!r}")
        extreme, sign = ("highest ", 1) if q >= 0.5 else ("lowest ", -1)
        kind = "predictive" if with_noise else "posterior"
        words = f"{extreme * several}{100 * q:g}% {kind} quantile"
        return Statistic(words, each, sign, NormalDist().inv_cdf(q))
    if name == "mean":
        return Statistic(f"{'average ' * several}posterior mean", each.mean(1, keepdims=True))
    extreme, sign = ("lowest ", -1) if name in ("min", "argmin") else ("highest ", 1)
    if name in LEVELS:
        return Statistic(f"{extreme * several}posterior mean", each, sign)
    if not several or (name == "difference" and count > 2):
        needed = "two" if name == "difference" else "two or more"
        raise InputError(f'the statistic "{name}" compares {needed} points', option="at")
    if name == "difference":
        words = "posterior mean of the first point minus the second"
        return Statistic(words, each @ [[1], [-1]], is_level=False)
    best = int(np.argmax(sign * mean))
    leads = sign * np.delete(each[:, [best]] - each, best, axis=1)
    words = f"lead of the {extreme}posterior mean over the next"
    return Statistic(words, leads, -1, is_level=False, best=best)


def as_threshold(threshold: Any, statistic: Any) -> float:
    """An array of one number counts, since that is what a model's own `predict` returns."""
    if threshold is None:
        if statistic in CONTRASTS:
            return 0.0
        raise InputError("the statistic needs a value to be compared with", option="threshold")
    try:
        number = threshold.item() if hasattr(threshold, "item") else threshold
        if math.isfinite(number):
            return float(number)
    except (TypeError, ValueError, RuntimeError):
        pass
    raise InputError(f"threshold must be a finite number, not {threshold!r}")


def format_number(value: float, digits: int = 3, towards: int = 0) -> str:
    """To `digits` significant digits, as 2620 and not 2.62e+03; `towards` -1 rounds down, 1 up."""
    rounding = {-1: decimal.ROUND_FLOOR, 0: decimal.ROUND_HALF_EVEN, 1: decimal.ROUND_CEILING}
    rounded = decimal.Context(digits, rounding[towards]).create_decimal(repr(float(value)))
    return f"{float(rounded):.15g}"


def digits_to_tell_apart(a: float, b: float) -> int:
    if a == b:
        return 3
    return 3 + max(0, math.ceil(math.log10(max(abs(a), abs(b)) / abs(a - b))))
