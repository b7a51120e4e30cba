"""Lists, NumPy arrays, pandas and Polars objects and torch tensors, as arrays or as a table."""

from collections.abc import Mapping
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


def as_column(data: Any, name: str) -> pl.Series:
    """A value or a vector for each row. Anything but numbers becomes the text of a file's cell."""
    array = as_array(data, name)
    if array.ndim not in (1, 2):
        raise InputError(f"the {name} must be a list or a table of rows, not shape {array.shape}")
    if array.size == 0:
        raise InputError(f"the {name} have no rows")
    if array.shape[1:] == (1,):
        array = array[:, 0]
    if array.dtype.kind == "f":
        array = array.astype(np.float32 if array.itemsize <= 4 else np.float64, copy=False)
    if array.dtype.kind in "biuf":
        return pl.Series(name, np.ascontiguousarray(array, array.dtype.newbyteorder("=")))
    cells = array.ravel().tolist()
    if array.dtype.kind != "U":
        cells = list(map(_as_text, cells))
    return pl.Series(name, cells, dtype=pl.String).reshape(array.shape)


def _as_text(cell: object) -> str | None:
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return None if cell is None else str(cell)


def as_frame(arrays: Mapping[str, Any]) -> pl.DataFrame:
    """Arrays are a table too. Those of numbers are not copied."""
    columns = [as_column(data, name) for name, data in arrays.items()]
    if len(set(map(len, columns))) > 1:
        counts = ", ".join(f"{len(column):,} {column.name}" for column in columns)
        raise InputError(f"the arrays differ in their number of rows: there are {counts}")
    return pl.DataFrame(columns)


def as_numbers(data: Any, name: str) -> NDArray[np.floating]:
    """A column or a table of floats, none of them missing. Floats are not copied."""
    column = as_column(data, name)
    numbers = column.to_numpy()
    if numbers.dtype.kind != "f":
        cells = column.explode() if column.dtype.is_nested() else column
        numbers = cells.cast(pl.Float64, strict=False).to_numpy().reshape(numbers.shape)
    if np.isnan(numbers.min()):
        row = first_row(np.isnan(numbers))
        raise InputError("a value is missing, or is not a number", row=row, column=name)
    return numbers


def first_row(flags: Any) -> int:
    """The first row in which a flag is set."""
    if isinstance(flags, pl.Series):
        return int(flags.arg_true()[0])
    return int(np.unravel_index(np.argmax(flags), flags.shape)[0])


def column_names(data: Any) -> list[object] | None:
    """A data frame's column names."""
    return list(data.columns) if hasattr(data, "columns") else None


def extended(frame: pl.DataFrame, **columns: pl.Expr) -> pl.DataFrame:
    """`with_columns`, whose usual engine copies all of a frame that was read in batches."""
    return frame.lazy().with_columns(**columns).collect(engine="streaming")
