"""How the target is cut into windows, and what is known of their order."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError, check_choice

WindowName = str | int | float

_PERIOD_NAMES = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
_PERIOD_LENGTHS = {"day": "1d", "week": "1w", "month": "1mo"}
_MOST_WINDOWS = 10_000


@dataclass(frozen=True)
class Windows:
    """The target's windows. Dates and numbers are sorted, and text is in the file's order.

    Attributes:
        of_rows: Each row's window, as a position in ``names``.
        ordered: Whether that order is certainly the order in time.
        positions: Each window's place in time, from 1, or else its place in the file. Either
            stays the same when later windows are added.
        short: How many windows at the end do not count as full ones.
    """

    names: Sequence[WindowName]
    of_rows: pl.Series
    ordered: bool
    positions: NDArray[np.int64]
    short: int

    def __len__(self) -> int:
        return len(self.names)

    def judged(self, last: int | None) -> NDArray[np.bool_]:
        """The windows that a gate judges: all, or the last few and any short ones after them."""
        if last is None:
            return np.ones(len(self), dtype=bool)
        if not self.ordered:
            raise InputError(
                "`last=` needs windows whose order is certain: whole dates, `rows=`, or numbers "
                "that rise through the file. If the windows are dates, give their `date_format=`. "
                "Without `last=`, every window is judged",
                option="last",
            )
        return np.arange(len(self)) >= len(self) - last - self.short


def check_windowing(
    window: str | None, period: str | None, rows: int | None, last: int | None
) -> None:
    """Refuse options that could not cut any table, before one is read."""
    if (window is None) == (rows is None):
        reason = "cut the target into windows with either `window=` or `rows=`"
        raise InputError(reason, option="window")
    for name, count in (("rows", rows), ("last", last)):
        if count is not None and (not isinstance(count, Integral) or count < 1):
            reason = f"`{name}=` must be a whole number, 1 or more, not {count!r}"
            raise InputError(reason, option=name)
    if period is not None:
        check_choice("period", period, list(_PERIOD_NAMES))
        if window is None:
            raise InputError("`period=` needs a column of dates as `window=`", option="period")


def by_rows(n: int, size: int) -> Windows:
    """A window for every ``size`` of ``n`` rows, numbered from 1."""
    count = -(-n // size)
    _check_count(count, "rows")
    of_rows = pl.int_range(n, dtype=pl.UInt32, eager=True) // min(size, n)
    positions = np.arange(1, count + 1)
    return Windows(positions.tolist(), of_rows.cast(pl.UInt16), True, positions, int(n % size > 0))


def by_column(cells: pl.Series, period: str | None) -> Windows:
    """A window for each value of the reader's ``window`` column, or for each period of dates."""
    if period is not None:
        cells = cells.dt.truncate(_PERIOD_LENGTHS[period])
    in_file_order = cells.unique(maintain_order=True)
    _check_count(len(in_file_order), "window")
    keys = in_file_order.sort()  # The categories of text are in the file's order.
    of_rows = keys.to_physical().search_sorted(cells.to_physical()).cast(pl.UInt16)

    dated = cells.dtype == pl.Date
    # Dates that are written without a year are read as in 1900, so January precedes December.
    has_years = dated and keys[0].year != 1900
    rising = (dated or cells.dtype.is_numeric()) and cells.is_sorted()
    ordered = has_years or rising or len(keys) == 1
    positions = np.arange(len(keys)) if ordered else in_file_order.arg_sort().to_numpy()
    names = keys.dt.strftime(_PERIOD_NAMES[period or "day"]) if dated else keys
    sizes = of_rows.value_counts().sort(of_rows.name).to_series(1).to_numpy()
    usual = np.median(sizes[:-1]) if len(sizes) > 1 else 0
    short = int(np.count_nonzero(np.cumsum(sizes[::-1]) < usual / 2))
    return Windows(names.to_list(), of_rows, ordered, positions.astype(np.int64) + 1, short)


def _check_count(count: int, option: str) -> None:
    if count > _MOST_WINDOWS:
        advice = "more `rows=`" if option == "rows" else "another `window=`, or a longer `period=`"
        reason = f"there are {count:,} windows, but the limit is {_MOST_WINDOWS:,}; use {advice}"
        raise InputError(reason, option=option)
