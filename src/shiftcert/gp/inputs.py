"""Turn a user's inputs and observations into checked float64 arrays."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError

Array = NDArray[np.float64]

MAX_POINTS = 3000
# Variances are squared in turn, and fits range over eight more powers of ten.
_LARGEST = 1e70


def as_points(values: Any, name: str, columns: int | None = None) -> Array:
    """An n × d array of its own. A flat list is n points if d = 1, and otherwise one point."""
    array = _as_floats(values, name)
    if array.ndim < 2:
        array = array.reshape((-1, 1) if columns in (None, 1) else (1, -1))
    if array.ndim > 2 or array.size == 0:
        raise InputError(f"{name} must hold one or more points, one to a row")
    if columns is not None and array.shape[1] != columns:
        raise InputError(
            f"{name} has {array.shape[1]} column(s), but the model's inputs have {columns}"
        )
    if len(bad_rows := np.flatnonzero(~np.isfinite(array).all(axis=1))):
        raise InputError(f"{name} is missing or infinite", row=int(bad_rows[0]))
    return array


def grid_across(x: Array, at: Array) -> Array:
    """Where a picture is drawn: across the positions of the data and of the decision."""
    low, high = min(*x, *at), max(*x, *at)
    return np.linspace(low - (low == high), high + (low == high), np.clip(2 * len(x), 300, 1000))


def as_observations(x: Any, y: Any) -> tuple[Array, Array]:
    """Inputs as rows, and outputs as a flat array unless there are several to a row."""
    points, outputs = as_points(x, "x"), as_points(y, "y")
    if len(points) != len(outputs):
        raise InputError(f"x has {len(points)} rows but y has {len(outputs)}")
    if len(points) > MAX_POINTS:
        raise InputError(
            f"{len(points):,} training points are more than the {MAX_POINTS:,} that exact solves "
            "are limited to; thin or average the data"
        )
    for name, values in (("x", points), ("y", outputs)):
        if (size := np.abs(values).max()) > _LARGEST or 0 < size < 1 / _LARGEST:
            raise InputError(
                f"{name} reaches {size:.3g}, so its variance would "
                f"{'overflow' if size > 1 else 'underflow'}; change its unit"
            )
    return points, outputs[:, 0] if outputs.shape[1] == 1 else outputs


def check_count(value: int, name: str, least: int = 1) -> None:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}")


def _as_floats(values: Any, name: str) -> Array:
    try:
        array = np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)
        # NumPy would count a date or duration in a unit of its own, which need not be the model's.
        if array.dtype.kind in "Mm":
            raise TypeError("give dates and durations as numbers, in the unit of the model's x")
        return np.array(array, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers: {error}") from None
