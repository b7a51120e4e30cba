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
_EXTREMES = {1: "highest", -1: "lowest"}


@dataclass(frozen=True, eq=False)
class Statistic:
    """The highest or lowest of mean + z · sd, over some linear functions of the test values.

    Attributes:
        weights: One column for each linear function, and one row for each test point.
        sign: 1 for the highest, -1 for the lowest.
        is_level: Whether it is a value of y, and not a difference between two.
        best: The index of the test point that "argmax" or "argmin" chose.
        with_noise: Whether sd is that of a new observation, and not of the function.
    """

    description: str
    weights: Array
    sign: int = 1
    z: float = 0.0
    is_level: bool = True
    best: int | None = None
    with_noise: bool = False


def define_statistic(
    name: Any, q: float | None, with_noise: bool, points: Array, mean: Array
) -> Statistic:
    """The statistic called `name`, for test points whose posterior mean is `mean`."""
    check_choice("statistic", name, LEVELS + CONTRASTS)
    if (name == "quantile") != (q is not None):
        raise InputError("`statistic=quantile` and `q=` go together", option="q")
    if with_noise and q is None:
        raise InputError(
            "`with_noise=True` is for a quantile; give its level with `q=`", option="q"
        )
    if len(points) == 0:
        raise InputError("the decision needs one or more points", option="at")
    if name in CONTRASTS:
        return _contrast(name, points, mean)
    each = np.eye(len(points))
    if name == "mean":
        words = "average posterior mean" if len(points) > 1 else "posterior mean"
        return Statistic(words, each.mean(1, keepdims=True))
    if q is None:
        words, sign, z = "posterior mean", 1 if name == "max" else -1, 0.0
    elif isinstance(q, Real) and 0 < q < 1:
        words = f"{100 * q:g}% {'predictive' if with_noise else 'posterior'} quantile"
        sign, z = 1 if q >= 0.5 else -1, NormalDist().inv_cdf(q)
    else:
        raise InputError(f"q must lie strictly between 0 and 1, not {q!r}")
    if len(points) > 1:
        words = f"{_EXTREMES[sign]} {words}"
    return Statistic(words, each, sign, z, with_noise=with_noise)


def _contrast(name: str, points: Array, mean: Array) -> Statistic:
    if (points == points[0]).all() or (name == "difference" and len(points) > 2):
        needed = "two" if name == "difference" else "two or more"
        raise InputError(f'the statistic "{name}" compares {needed} different points', option="at")
    each = np.eye(len(points))
    if name == "difference":
        words = "posterior mean of the first point minus the second"
        return Statistic(words, each @ [[1], [-1]], is_level=False)
    sign = 1 if name == "argmax" else -1
    best = int(np.argmax(sign * mean))
    rivals = (points != points[best]).any(axis=1)
    words = f"lead of the {_EXTREMES[sign]} posterior mean over the next"
    leads = sign * (each[:, [best]] - each[:, rivals])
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
