"""Two columns of a table as the x and y of a regression."""

import math
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.readers import limits
from shiftcert.readers.dates import TimeAxis, forms_of, parse_date
from shiftcert.readers.formats import open_table
from shiftcert.readers.number_cells import MISSING, NumberReader
from shiftcert.readers.source import Source
from shiftcert.readers.table import Table, column_key

_MISSING_VALUE_CODES = (-99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -9999.0)


@dataclass(frozen=True)
class Observations:
    """The rows that have a y. ``time_axis`` is set if x was given as dates."""

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    time_axis: TimeAxis | None
    skipped: int
    notes: tuple[str, ...]

    def position(self, text: str) -> float:
        """A point given with ``--at``, on the scale of ``x``."""
        if self.time_axis is not None:
            unambiguous = forms_of(text) if len(forms_of(text)) == 1 else []
            for form in (*self.time_axis.forms, *unambiguous):
                if moment := parse_date(text, form):
                    return self.time_axis.position(moment)
            raise InputError(f"--at {text}: x holds dates, so give a date, such as 2024-01-31")
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"--at {text}: x holds numbers, so give a number, such as 41.5")
        return value


def read_observations(
    source: Source,
    x: str,
    y: str,
    *,
    missing: float | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    time_unit: str = "years",
) -> Observations:
    """Read columns ``x`` and ``y``. Rows whose y is empty, NaN or ``missing`` are skipped."""
    table = open_table(source, lambda name: column_key(name) in (column_key(x), column_key(y)))
    x, y = table.require(x, "--x"), table.require(y, "--y")
    if x == y:
        raise table.error("one column cannot be both `x=` and `y=`", column=x)
    for column in table.vector_columns & {x, y}:
        raise table.error("expected one value in each row, not a list", column=column)
    frame = _whole_columns(table, x, y)
    dated = date_format is not None or _holds_dates(frame[x])
    names = [y] if dated else [x, y]
    values = NumberReader(table, decimal).read(frame, names, 0, gaps=True).astype(np.float64)
    measured = ~np.isnan(values[:, -1]) & (values[:, -1] != missing)
    if not measured.any():
        raise table.error("every value is missing", column=y)
    rows = np.flatnonzero(measured)
    for index, column in enumerate(names):
        for row in rows[~np.isfinite(values[rows, index])][:1]:
            raise table.error("expected a finite number", int(row), column)
    if missing is None:
        _refuse_missing_value_code(table, y, values[:, -1])

    time_axis, positions = None, values[rows, 0]
    if dated:
        moments, forms = _read_dates(table, frame[x], rows.tolist(), date_format)
        time_axis = TimeAxis(time_unit, min(moments), forms)
        positions = np.array([time_axis.position(moment) for moment in moments])
    skipped = frame.height - len(rows)
    notes = [f"Rows skipped because {y} is missing: {skipped:,}."] if skipped else []
    return Observations(positions, values[rows, -1], time_axis, skipped, (*table.notes, *notes))


def _whole_columns(table: Table, x: str, y: str) -> pl.DataFrame:
    frames = []
    for first_row, frame in table.batches(numbers=[], texts=[x, y]):
        if first_row + frame.height > limits.OBSERVATION_ROWS:
            raise table.error(
                f"more rows than the limit of {limits.OBSERVATION_ROWS:,}; average or thin them"
            )
        frames.append(frame)
    return pl.concat(frames)


def _holds_dates(cells: pl.Series) -> bool:
    texts = (text.strip() for text in cells.cast(pl.String).drop_nulls())
    return bool(forms_of(next((text for text in texts if text.lower() not in MISSING), "")))


def _read_dates(
    table: Table, cells: pl.Series, rows: list[int], date_format: str | None
) -> tuple[list[datetime], list[str]]:
    """The moments, and the forms that fit them all. Forms that disagree are an error."""
    texts = [(text or "").strip() for text in cells.cast(pl.String).gather(rows)]
    readings: dict[str, list[datetime]] = {
        form: [] for form in ([date_format] if date_format else forms_of(texts[0]))
    }
    for row, text in zip(rows, texts, strict=True):
        for form in list(readings):
            if moment := parse_date(text, form):
                readings[form].append(moment)
            else:
                del readings[form]
        if not readings:
            form = f"the form {date_format!r}" if date_format else "the first row's form"
            raise table.error(f"{text!r} is not a date in {form} (--date-format)", row, cells.name)
    first, *others = readings.values()
    if any(other != first for other in others):
        options = " or ".join(f"--date-format '{form}'" for form in readings)
        problem = f"dates such as {texts[0]!r} can be read day first or month first; pass {options}"
        raise table.error(problem, rows[0], cells.name)
    return first, list(readings)


def _refuse_missing_value_code(table: Table, column: str, y: NDArray[np.float64]) -> None:
    coded = np.isin(y, _MISSING_VALUE_CODES)
    if coded.any() and not (y[~coded] < -50).any():
        row = int(coded.argmax())
        raise table.error(
            f"{y[row]:g} looks like a code for a missing value. Pass --missing {y[row]:g} to skip "
            "such rows, or --missing nan to keep them.",
            row,
            column,
        )
