"""Two columns of a table as the x and y of a regression."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError, check_choice
from shiftcert.readers import limits
from shiftcert.readers.dates import UNITS, TimeAxis, first_value, forms_of, parse_date, read_dates
from shiftcert.readers.formats import open_table
from shiftcert.readers.number_cells import NumberReader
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
        """A point given with ``at``, on the scale of ``x``."""
        if self.time_axis is not None:
            unambiguous = forms_of(text) if len(forms_of(text)) == 1 else []
            for form in (*self.time_axis.forms, *unambiguous):
                if moment := parse_date(text, form):
                    return self.time_axis.position(moment)
            raise InputError(f"`at={text}`: x holds dates, so give a date, such as 2024-01-31")
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"`at={text}`: x holds numbers, so give a number, such as 41.5")
        return value


def read_observations(
    source: Source,
    x: str,
    y: str,
    *,
    missing: float | Sequence[float] | None = None,
    decimal: str | None = None,
    date_format: str | None = None,
    time_unit: str = "years",
    sheet: str | None = None,
) -> Observations:
    """Read columns ``x`` and ``y``. Rows whose y is empty, NaN or ``missing`` are skipped."""
    check_choice("time_unit", time_unit, UNITS)
    codes = np.ravel(() if missing is None else missing).astype(float)
    wanted = {column_key(x), column_key(y)}
    table = open_table(source, lambda name: column_key(name) in wanted, sheet)
    x, y = table.require(x, "x"), table.require(y, "y")
    if x == y:
        raise table.error("one column cannot be both `x=` and `y=`", column=x)
    for column in {x, y}.difference(table.plain):
        raise table.error("expected one value in each row, not a list", column=column)
    frame = _whole_columns(table, x, y)
    table.decimal = decimal
    date_format = date_format or _form_without_marks(frame[x])
    dated = date_format is not None or bool(forms_of(first_value(frame[x])))
    names = [y] if dated else [x, y]
    numbers = NumberReader(table, names)
    with table.locating(range(frame.height)):
        try:
            values = numbers.read(frame, gaps=True).astype(np.float64)
        except InputError as error:
            if error.column == x and error.row == 0 and not error.advises:
                error.reason += "; if it is a date, give its `date_format=`"
            raise
    measured = ~np.isnan(values[:, -1]) & ~np.isin(values[:, -1], codes)
    if not measured.any():
        raise table.error("every value is missing", column=y)
    rows = np.flatnonzero(measured)
    for index, column in enumerate(names):
        for row in rows[~np.isfinite(values[rows, index])][:1]:
            raise table.error("expected a finite number", int(row), column)
    if not np.isnan(codes).any():
        _refuse_missing_value_code(table, y, np.where(measured, values[:, -1], np.nan))

    time_axis, positions = None, values[rows, 0]
    if dated:
        texts = [(text or "").strip() for text in frame[x].cast(pl.String).gather(rows)]
        with table.locating(rows):
            forms = [date_format] if date_format else forms_of(first_value(frame[x]))
            moments, forms = read_dates(texts, x, forms)
        time_axis = TimeAxis(time_unit, min(moments), forms)
        positions = np.array([time_axis.position(moment) for moment in moments])
    skipped = frame.height - len(rows)
    notes = [f"Rows skipped because {y} is missing: {skipped:,}."] if skipped else []
    return Observations(positions, values[rows, -1], time_axis, skipped, (*table.notes, *notes))


def _form_without_marks(cells: pl.Series) -> str | None:
    """Dates such as 20240131, which as numbers would leap at the end of each month."""
    texts = cells.cast(pl.String).str.strip_chars().replace("", None).drop_nulls()
    if not texts.str.contains(r"^(18|19|20|21)\d{6}$").all():
        return None
    dates = texts.str.to_date("%Y%m%d", strict=False)
    return None if dates.has_nulls() or texts.str.head(6).n_unique() < 2 else "%Y%m%d"


def _whole_columns(table: Table, x: str, y: str) -> pl.DataFrame:
    frames = []
    for rows, frame in table.batches(numbers=[], texts=[x, y]):
        if rows.stop > limits.OBSERVATION_ROWS:
            raise table.error(
                f"more rows than the limit of {limits.OBSERVATION_ROWS:,}; average or thin them"
            )
        frames.append(frame)
    return pl.concat(frames)


def _refuse_missing_value_code(table: Table, column: str, y: NDArray[np.float64]) -> None:
    coded = np.isin(y, _MISSING_VALUE_CODES)
    if coded.any() and not (y[~coded] < -50).any():
        row = int(coded.argmax())
        raise table.error(
            f"{y[row]:g} looks like a code for a missing value. Add `missing={y[row]:g}` to skip "
            "such rows, or `missing=nan` to keep them.",
            row,
            column,
            "missing",
        )
