"""Lists, NumPy arrays, pandas and Polars objects and torch tensors, as arrays or columns."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError


def as_array(data: Any, name: str) -> NDArray:
    """View ``data`` as an array, without importing the library that it comes from."""
    if hasattr(data, "detach"):
        data = data.detach().cpu()
        if data.is_floating_point() and data.element_size() < 4:
            data = data.float()  # NumPy has no bfloat16.
    if isinstance(data, list | tuple) and data and hasattr(data[0], "detach"):
        data = [as_array(item, name) for item in data]
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        row = first_row(np.atleast_1d(np.ma.getmaskarray(data)))
        raise InputError("a value is masked", row=row, column=name)
    try:
        array = np.asarray(data)
        if array.dtype == object and array.size and np.ndim(array.flat[0]):
            return np.asarray(array.tolist())  # A frame's column that holds a list in each cell.
    except (TypeError, ValueError) as error:
        raise InputError(f"the {name} do not form an array with rows of one length") from error
    return array


def as_rows(data: Any, name: str) -> NDArray:
    """An array with at least one row. A table with a single column becomes that column."""
    array = as_array(data, name)
    if array.ndim not in (1, 2):
        raise InputError(f"the {name} must be a list or a table of rows, not shape {array.shape}")
    if array.size == 0:
        raise InputError(f"the {name} have no rows")
    return array[:, 0] if array.shape[1:] == (1,) else array


def as_column(data: Any, name: str) -> pl.Series:
    """One value for each row. Mixed objects become the text that a file would hold."""
    array = as_rows(data, name)
    if array.ndim != 1:
        raise InputError(f"the {name} must have one value per row, not shape {array.shape}")
    if array.dtype.kind in "biuf":
        return pl.Series(name, array.astype(array.dtype.newbyteorder("="), copy=False))
    return pl.Series(name, [_as_text(cell) for cell in array.tolist()], dtype=pl.String)


def _as_text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return None if cell is None else str(cell)


def as_numbers(data: Any, name: str) -> NDArray[np.floating]:
    """A column or a table of floats, none of them missing. Floats are not copied."""
    array = as_rows(data, name)
    if array.dtype.kind in "OUS":
        cells = as_column(array.ravel(), name).str.strip_chars()
        cells = cells.replace({"True": "1", "False": "0"})
        numbers = cells.cast(pl.Float64, strict=False).to_numpy().reshape(array.shape)
    elif array.dtype in (np.float16, np.float32):
        numbers = array.astype(np.float32, copy=False)
    elif array.dtype.kind in "biuf":
        numbers = array.astype(np.float64, copy=False)
    else:
        raise InputError(f"the {name} must be real numbers, not {array.dtype}")
    if np.isnan(numbers.min()):
        missing = np.isnan(numbers)
        cell = str(array[missing][0])
        is_empty = cell.strip() in ("", "None", "nan", "<NA>")
        reason = "a number is missing" if is_empty else f"{cell!r} is not a number"
        raise InputError(reason, row=first_row(missing), column=name)
    return numbers


def first_row(flags: Any) -> int:
    """The first row in which a flag is set."""
    if isinstance(flags, pl.Series):
        return int(flags.arg_true()[0])
    return int(np.unravel_index(np.argmax(flags), flags.shape)[0])


def column_names(data: Any) -> list[object] | None:
    """A data frame's column names."""
    return list(data.columns) if hasattr(data, "columns") else None
