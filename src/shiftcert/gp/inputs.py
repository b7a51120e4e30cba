"""Turn a user's inputs and observations into checked float64 arrays."""

import datetime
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
    _refuse_rows(~np.isfinite(array), f"{name} is missing or infinite")
    return array


def grid_across(x: Array, at: Array) -> Array:
    """Where a picture is drawn: across the positions of the data and of the decision."""
    low, high = min(*x, *at), max(*x, *at)
    return np.linspace(low - (low == high), high + (low == high), np.clip(2 * len(x), 300, 1000))


def as_observations(x: Any, y: Any) -> tuple[Array, Array, tuple[str, ...]]:
    """Inputs and outputs without the rows whose y is missing, and a note that counts those."""
    inputs, outputs = np.atleast_1d(_as_floats(x, "x")), np.atleast_1d(_as_floats(y, "y"))
    if len(inputs) != len(outputs):
        raise InputError(f"x has {len(inputs)} rows but y has {len(outputs)}")
    if outputs.size == 0 or outputs.ndim > 2:
        raise InputError("y must hold one or more observations, one to a row")
    by_row = outputs.reshape(len(outputs), -1)
    _refuse_rows(np.isinf(by_row), "y is infinite")
    missing = np.asarray(np.isnan(by_row).any(axis=1))
    if missing.all():
        raise InputError("every value of y is missing")
    inputs[missing] = 0  # Keeps the user's row numbers in any complaint about x.
    points = as_points(inputs, "x")[~missing]
    if len(points) > MAX_POINTS:
        raise InputError(
            f"{len(points):,} training points are more than the {MAX_POINTS:,} that exact solves "
            "are limited to; thin or average the data"
        )
    kept = by_row[~missing, 0] if by_row.shape[1] == 1 else by_row[~missing]
    for name, values in (("x", points), ("y", kept)):
        if (size := np.abs(values).max()) > _LARGEST or 0 < size < 1 / _LARGEST:
            raise InputError(
                f"{name} reaches {size:.3g}, so its variance would "
                f"{'overflow' if size > 1 else 'underflow'}; change its unit"
            )
    note = f"Skipped {missing.sum():,} of {len(missing):,} rows, whose y is missing."
    return points, kept, (note,) if missing.any() else ()


def check_count(value: int, name: str, least: int = 1) -> None:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {value!r}")


def _refuse_rows(bad: NDArray[np.bool_], problem: str) -> None:
    if bad.any():
        row = int(np.argwhere(bad)[0, 0])
        raise InputError(problem, row=row)


def _as_floats(values: Any, name: str) -> Array:
    try:
        array = np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)
        holds_dates = array.dtype == object and any(
            isinstance(item, datetime.date) for item in array.flat
        )
        if holds_dates:
            array = np.vectorize(_in_utc, otypes=[object])(array)
        if holds_dates or array.dtype.kind == "M":
            return _decimal_years(array.astype("datetime64[us]"))
        return np.array(array, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers or dates, and not text: {error}") from None


def _in_utc(moment: Any) -> Any:
    """NumPy's dates have no time zone."""
    if getattr(moment, "tzinfo", None) is None:
        return moment
    return moment.astimezone(datetime.UTC).replace(tzinfo=None)


def _decimal_years(moments: NDArray[np.datetime64]) -> Array:
    years = moments.astype("datetime64[Y]")
    start, end = years.astype(moments.dtype), (years + 1).astype(moments.dtype)
    return np.asarray(1970 + years.astype(np.int64) + (moments - start) / (end - start))
