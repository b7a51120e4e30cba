"""Two columns of a table as the x and y of a regression."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.cells import NumberFormat, as_numbers
from shiftcert.evaluation.classes import as_strings, is_missing
from shiftcert.evaluation.reduction import ROW, naming_rows
from shiftcert.readers.dates import UNITS, TimeAxis, forms_of, parse_date, read_dates
from shiftcert.readers.formats import open_table
from shiftcert.readers.source import Source
from shiftcert.readers.table import Table, column_key

MOST_OBSERVATIONS = 1_000_000  # with gaps; a fit takes far fewer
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
            advice = "If they are a spreadsheet's dates, give `date_format=excel`"
            raise InputError(f"`at={text}`: x holds numbers, so give one, such as 41.5. {advice}")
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
    with open_table(source, lambda name: column_key(name) in wanted, sheet) as table:
        x, y = table.require(x, "x"), table.require(y, "y")
        if x == y:
            raise InputError("one column cannot be both `x=` and `y=`", column=x)
        whole = _whole_columns(table, x, y)
        form = NumberFormat(decimal, table.separator == ";", percentages=False)
        with naming_rows(whole[ROW]):
            values = as_numbers(whole[[y]], form, gaps=True)[:, 0].astype(np.float64)
        measured = ~np.isnan(values) & ~np.isin(values, codes)
        if not measured.any():
            raise InputError("every value is missing", column=y)
        frame, values = whole.filter(measured), values[measured]
        with naming_rows(frame[ROW]):
            _refuse_infinity(values, y)
            if not np.isnan(codes).any():
                _refuse_missing_value_code(values, y)
            positions, time_axis = _positions(frame[x], form, date_format, time_unit)
    skipped = len(whole) - len(frame)
    notes = [f"Rows skipped because {y} is missing: {skipped:,}."] if skipped else []
    return Observations(positions, values, time_axis, skipped, (*table.notes, *notes))


def _whole_columns(table: Table, x: str, y: str) -> pl.DataFrame:
    frames, rows = [], 0
    for frame in table.batches([x, y]):
        rows += len(frame)
        if rows > MOST_OBSERVATIONS:
            reason = f"there are more rows than the limit of {MOST_OBSERVATIONS:,}"
            raise InputError(f"{reason}; average or thin them")
        frames.append(frame)
    if not frames:
        raise InputError("there are no rows")
    return pl.concat(frames)


def _positions(
    cells: pl.Series, form: NumberFormat, date_format: str | None, time_unit: str
) -> tuple[NDArray[np.float64], TimeAxis | None]:
    texts = as_strings(cells).str.strip_chars()
    date_format = date_format or _form_without_marks(texts)
    forms = [date_format] if date_format else forms_of(texts[0])
    if forms:
        moments, forms = read_dates(texts.to_list(), cells.name, forms)
        time_axis = TimeAxis(time_unit, min(moments), forms)
        return np.array([time_axis.position(moment) for moment in moments]), time_axis
    try:
        positions = as_numbers(cells.to_frame(), form)[:, 0].astype(np.float64)
    except InputError as error:
        if error.row == 0 and error.option is None and not is_missing(texts[0]):
            error.reason += "; if it is a date, give its `date_format=`"
            error.option = "date_format"
        raise
    _refuse_infinity(positions, cells.name)
    return positions, None


def _form_without_marks(texts: pl.Series) -> str | None:
    """Dates such as 20240131, which as numbers would leap at the end of each month."""
    if not texts.str.contains(r"^(18|19|20|21)\d{6}$").all():
        return None
    dates = texts.str.to_date("%Y%m%d", strict=False)
    return None if dates.has_nulls() or texts.str.head(6).n_unique() < 2 else "%Y%m%d"


def _refuse_infinity(values: NDArray[np.float64], column: str) -> None:
    if np.isinf(values).any():
        raise InputError("expected a finite number", row=first_row(np.isinf(values)), column=column)


def _refuse_missing_value_code(y: NDArray[np.float64], column: str) -> None:
    coded = np.isin(y, _MISSING_VALUE_CODES)
    if coded.any() and not (y[~coded] < -50).any():
        row = first_row(coded)
        reason = (
            f"{y[row]:g} looks like a code for a missing value. Add `missing={y[row]:g}` to skip "
            "such rows, or `missing=nan` to keep them"
        )
        raise InputError(reason, row=row, column=column, option="missing")
