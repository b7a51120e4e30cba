"""Dates written as text: as the days of windows, and as numbers on an axis."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.classes import MISSING, renamed
from shiftcert.evaluation.design import as_text

_YEAR_FIRST = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%Y/%m")
_YEAR_LAST = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y")
_SHORT_YEAR = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y")
_MONTH_IN_WORDS = ("%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %Y", "%d %B %Y", "%B %d, %Y", "%B %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
ISO = "ISO 8601"
UNITS = ("years", "weeks", "days", "hours", "minutes", "seconds")
# Counts of time: how many make a day, and the count at the start of 1970.
EPOCHS = {
    "%s": (86_400, 0),
    "epoch-s": (86_400, 0),
    "epoch-ms": (86_400 * 10**3, 0),
    "epoch-us": (86_400 * 10**6, 0),
    "epoch-ns": (86_400 * 10**9, 0),
    "excel": (1, 25_569),
}
# The time of day in a cell or a format. The year may follow it, as in "Nov 20 08:00:00 2023".
_TIME_OF_DAY = r",?[T ]\s*(?:\d\d?:\d\d|%[HI]:).*?( \d{4}| %Y)?$"


def parse_date(text: str, form: str) -> datetime | None:
    """The moment, in UTC if it names a time zone; None if ``text`` is not in this form."""
    try:
        if form in EPOCHS:
            per_day, start = EPOCHS[form]
            moment = datetime.fromtimestamp((float(text) - start) / (per_day / 86_400), UTC)
        elif re.search("%[UVW]", form) and not re.search("%[aAdjuw]", form):
            # Without a day of the week, strptime ignores the week.
            first_day = "0" if "%U" in form else "1"
            weekly = form.replace("%Y", "%G") if "%V" in form else form
            moment = datetime.strptime(f"{text} {first_day}", f"{weekly} %w")
        elif form != ISO:
            moment = datetime.strptime(text, form)
        elif re.match(r"\d{4}-\d", text):  # fromisoformat would take the number 20240131 too
            moment = datetime.fromisoformat(text)
        else:
            return None
    except (ValueError, OverflowError, OSError, re.error):
        return None
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def forms_of(text: str) -> list[str]:
    """Each common form that ``text`` could be in: two for 01/02/2024, none for a number."""
    if parse_date(text, ISO):
        return [ISO]
    days = (*_YEAR_FIRST, *_YEAR_LAST, *_SHORT_YEAR, *_MONTH_IN_WORDS)
    return [day + time for day in days for time in _TIMES if parse_date(text, day + time)]


def read_dates(
    texts: Sequence[str], column: str, forms: Iterable[str]
) -> tuple[list[datetime], list[str]]:
    """The moments, and those of the forms that fit them all. Forms that disagree are an error."""
    readings: dict[str, list[datetime]] = {form: [] for form in forms}
    for row, text in enumerate(texts):
        fitting = {form: moment for form in readings if (moment := parse_date(text, form))}
        if not fitting:
            problem = f"{text!r} is not a date in the form {' or '.join(readings)}"
            raise InputError(problem, row=row, column=column, option="date_format")
        readings = {form: readings[form] for form in fitting}
        for form, moment in fitting.items():
            readings[form].append(moment)
    first, *others = readings.values()
    if any(other != first for other in others):
        options = " or ".join(f"`date_format={form}`" for form in readings)
        problem = f"dates such as {texts[0]!r} can be read day first or month first; pass {options}"
        raise InputError(problem, row=0, column=column, option="date_format")
    return first, list(readings)


def window_cells(cells: pl.Series, date_format: str | None) -> pl.Series:
    """A batch's cells as days, numbers or categories. A time counts on the day as written."""
    if cells.dtype in (pl.Date, pl.Datetime):
        cells = cells.dt.date()
    elif not cells.dtype.is_numeric() or date_format:
        text = as_text(cells)
        cells = text.set(text.str.contains(MISSING), None)
    missing = ~cells.is_finite().fill_null(False) if cells.dtype.is_float() else cells.is_null()
    if missing.any():
        raise InputError("the row has no window", row=first_row(missing), column=cells.name)
    if cells.dtype != pl.String:
        return cells
    if date_format in EPOCHS:
        return _days_since_epoch(cells, str(date_format))
    if cells.str.contains(":", literal=True).any():
        cells = cells.str.replace(_TIME_OF_DAY, "$1")
    cells = cells.cast(pl.Categorical)
    return _days(cells, [re.sub(_TIME_OF_DAY, r"\1", date_format)]) if date_format else cells


def windows(cells: pl.Series, *, dated: bool) -> pl.Series:
    """A whole column of `window_cells`, since only the whole can tell day from month."""
    if cells.dtype == pl.Categorical:
        texts = cells.unique(maintain_order=True).cast(pl.String)
        forms, numbers = forms_of(texts[0]), texts.cast(pl.Float64, strict=False)
        # 2024.1 and 2024.10 are two windows, though one number, and 01.2024 follows 12.2023.
        months = texts.str.contains(r"^[01]\d\.(19|20)\d\d$").all()
        if numbers.filter(numbers.is_finite()).n_unique() == len(texts) and not months:
            cells = cells.cast(pl.String).cast(pl.Float64)
        elif forms:
            cells = _days(cells, forms)
        else:
            cells = renamed(cells, {}, pl.Enum(texts))
    if cells.dtype.is_numeric():
        whole = cells.dtype.is_integer() or ((cells % 1 == 0) & (cells.abs() < 2**62)).all()
        cells = cells.cast(pl.Int64 if whole else pl.Float64)
    if dated and cells.dtype != pl.Date:
        reason = f"`period=` needs dates, but it holds {cells[0]!r}. {_date_advice(cells[0])}"
        raise InputError(reason, column=cells.name, option="date_format")
    return cells


def _date_advice(value: object) -> str:
    for form in ("%Y%m%d", "%Y%m", "%G-W%V", "%b-%y", "%m.%Y", *list(EPOCHS)[1:]):
        moment = parse_date(str(value), form)
        if moment and 1980 <= moment.year < 2100:
            return f"If that is {moment:%Y-%m-%d}, give `date_format={form}`"
    return "If that is one, give its `date_format=`"


def _days(cells: pl.Series, forms: Sequence[str]) -> pl.Series:
    first_seen = cells.arg_unique()
    texts = cells.gather(first_seen).to_list()
    try:
        moments, _ = read_dates(texts, cells.name, forms)
    except InputError as error:
        error.row = first_seen[error.row or 0]
        raise
    days = {text: moment.date() for text, moment in zip(texts, moments, strict=True)}
    return renamed(cells, days, pl.Date)


def _days_since_epoch(cells: pl.Series, form: str) -> pl.Series:
    per_day, start = EPOCHS[form]
    days = (cells.cast(pl.Float64, strict=False) - start) // per_day
    wrong = ~days.is_between(-100_000, 100_000).fill_null(False)
    if wrong.any():
        row = first_row(wrong)
        reason = f"{cells[row]!r} is not a time in the form {form}. {_date_advice(cells[row])}"
        raise InputError(reason, row=row, column=cells.name, option="date_format")
    return days.cast(pl.Int32).cast(pl.Date)


@dataclass(frozen=True)
class TimeAxis:
    """Decimal years, such as 2019.5, or a count of some shorter unit since ``origin``."""

    unit: str
    origin: datetime
    forms: Sequence[str]

    def position(self, moment: datetime) -> float:
        """Where a moment lies on this axis."""
        if self.unit != "years":
            return (moment - self.origin) / timedelta(**{self.unit: 1})
        start, end = datetime(moment.year, 1, 1), datetime(moment.year, 12, 31)
        return moment.year + (moment - start) / (end - start + timedelta(days=1))

    @property
    def description(self) -> str:
        """The unit, for an axis label."""
        return "years" if self.unit == "years" else f"{self.unit} since {self.origin}"
