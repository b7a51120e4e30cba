"""Lists, NumPy arrays, pandas and Polars objects and torch tensors, as NumPy arrays."""

from typing import Any

import numpy as np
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
    if hasattr(data, "_mask") and np.ma.is_masked(data):
        row = first_row(np.atleast_1d(np.ma.getmaskarray(data)))
        raise InputError("a value is masked", row=row, column=name)
    try:
        array = np.asarray(data)
        if array.dtype == object and array.size and np.ndim(array.flat[0]):
            return np.asarray(array.tolist())  # A frame's column that holds a list in each cell.
        return array
    except (TypeError, ValueError) as error:
        raise InputError(f"the {name} do not form an array with rows of one length") from error


def as_rows(data: Any, name: str) -> NDArray:
    """An array with at least one row. A table with a single column becomes that column."""
    array = as_array(data, name)
    if array.ndim not in (1, 2):
        raise InputError(f"the {name} must be a list or a table of rows, not shape {array.shape}")
    if array.size == 0:
        raise InputError(f"the {name} have no rows" if len(array) == 0 else f"the {name} are empty")
    return array[:, 0] if array.shape[1:] == (1,) else array


def as_column(data: Any, name: str) -> NDArray:
    array = as_rows(data, name)
    if array.ndim != 1:
        raise InputError(f"the {name} must have one value per row, not shape {array.shape}")
    return array


def as_numbers(array: NDArray, name: str) -> NDArray:
    """Convert objects and text to floats; missing cells become NaN. Numbers are not copied."""
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind not in "OUST":
        raise InputError(f"the {name} must be real numbers, not {array.dtype}")
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError):
        return _convert_cell_by_cell(array, name)


def _convert_cell_by_cell(array: NDArray, name: str) -> NDArray[np.float64]:
    numbers = np.full(array.shape, np.nan)
    for place, cell in np.ndenumerate(array):
        if is_missing(cell):
            continue
        try:
            numbers[place] = float(cell)
        except (TypeError, ValueError):
            raise InputError(f"{str(cell)!r} is not a number", row=place[0], column=name) from None
    return numbers


def is_missing(cell: object) -> bool:
    """Whether a cell is None, NaN, pandas' NA or blank."""
    return cell is None or str(cell).strip() in ("", "nan", "NaN", "<NA>")


def first_row(flags: NDArray[np.bool_]) -> int:
    """The first row in which a flag is set."""
    return int(np.unravel_index(np.argmax(flags), flags.shape)[0])


def column_names(data: Any) -> list[object] | None:
    """A data frame's column names."""
    return list(data.columns) if hasattr(data, "columns") else None
