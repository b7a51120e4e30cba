"""Dates written as text, and dates as numbers on an axis."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers.number_cells import MISSING

_YEAR_FIRST = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%m", "%Y/%m")
_YEAR_LAST = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y")
_SHORT_YEAR = ("%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y")
_MONTH_IN_WORDS = ("%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %Y", "%d %B %Y", "%B %d, %Y", "%B %Y")
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
ISO = "ISO 8601"
UNITS = ("years", "weeks", "days", "hours", "minutes", "seconds")


def parse_date(text: str, form: str) -> datetime | None:
    """The moment, in UTC if it names a time zone; None if ``text`` is not in this form."""
    try:
        if form == "%s":  # seconds since 1970, which strptime lacks
            moment = datetime.fromtimestamp(float(text), UTC)
        elif form != ISO:
            moment = datetime.strptime(text, form)
        elif re.match(r"\d{4}-", text):  # fromisoformat would take the number 20240131 too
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


def first_value(cells: pl.Series) -> str:
    """The first cell that is not missing, as text."""
    texts = (text.strip() for text in cells.cast(pl.String).drop_nulls())
    return next((text for text in texts if text.lower() not in MISSING), "")


def read_dates(
    texts: Sequence[str], column: str, forms: Iterable[str]
) -> tuple[list[datetime], list[str]]:
    """The moments, and those of the forms that fit them all. Forms that disagree are an error."""
    readings: dict[str, list[datetime]] = {form: [] for form in forms}
    for row, text in enumerate(texts):
        fitting = {form: moment for form in readings if (moment := parse_date(text, form))}
        if not fitting:
            problem = f"{text!r} is not a date in the form {' or '.join(readings)} (`date_format=`)"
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
