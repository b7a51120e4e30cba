"""How the target is cut into windows, and their order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from shiftcert.errors import InputError, check_choice

Name = str | int | float

_PERIODS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}
_TRUNCATIONS = {"day": "1d", "week": "1w", "month": "1mo"}
_MOST_WINDOWS = 10_000
_JUMP = 3


@dataclass(frozen=True)
class Cut:
    """By the values in a ``column``, by the ``period`` of its dates, or every so many ``rows``."""

    column: str | None
    period: str | None
    rows: int | None

    def __post_init__(self) -> None:
        if (self.column is None) == (self.rows is None):
            raise InputError("cut the target into windows with either `window=` or `rows=`")
        if self.rows is not None and (not isinstance(self.rows, Integral) or self.rows < 1):
            raise InputError(f"`rows=` must be a whole number, 1 or more, not {self.rows!r}")
        if self.period is not None:
            check_choice("period", self.period, list(_PERIODS))
            if self.column is None:
                raise InputError("`period=` needs a column of dates as `window=`")

    def __str__(self) -> str:
        return f"{self.rows:,} rows" if self.rows else self.period or str(self.column)

    def keys(self, cells: pl.Series | None, first: int, n: int) -> pl.Series:
        """The window of each of ``n`` rows, from their cells or from the first one's position."""
        if cells is None:
            return pl.int_range(first, first + n, eager=True) // (self.rows or 1) + 1
        if cells.dtype.is_float() and not cells.is_finite().all():
            raise InputError(f"a row has no window: {cells.name!r} holds NaN or infinity")
        if self.period and cells.dtype != pl.Date:
            reason = f"`period=` needs dates, but {cells.name!r} holds {cells[0]!r}"
            raise InputError(f"{reason}; if that is one, give its `date_format=`")
        return cells.dt.truncate(_TRUNCATIONS[self.period]) if self.period else cells

    def check_count(self, windows: int) -> None:
        if windows > _MOST_WINDOWS:
            advice = "more `rows=`" if self.rows else "another `window=`, or a longer `period=`"
            raise InputError(f"the limit is {_MOST_WINDOWS:,} windows; use {advice}")

    def doubts(self, keys: Sequence[Any], firsts: Sequence[int], rows: Sequence[int]) -> list[str]:
        """A count that starts again, such as weeks 51, 52, 1, which sorting misplaces.

        The windows are in file order, each with the position of its first row and its size.
        """
        counts = list(map(_count, keys))
        if None in counts or (np.diff(firsts) < np.array(rows[:-1]) / 2).any():
            return []
        steps = np.diff(np.array(counts, float))
        for signed in (steps, -steps):  # A file may have its newest rows first.
            ahead, back = signed[signed > 0], -signed[signed < 0]
            if 0 < len(back) <= len(ahead) and back.max() >= _JUMP * ahead.max():
                at = int(signed.argmin())
                return [
                    f"Windows are sorted, but in the file {self.column!r} jumps from {keys[at]} "
                    f"to {keys[at + 1]}. If the count starts again there, write the year first and "
                    "in full, or give the dates' `date_format=`; if not, sort the rows by it."
                ]
        return []

    def ordered(self, keys: Sequence[Any]) -> tuple[dict[Any, Name], list[str]]:
        """From the distinct keys in file order: each one's name, oldest first, and any note."""
        if isinstance(keys[0], date):
            return {key: key.strftime(_PERIODS[self.period or "day"]) for key in sorted(keys)}, []
        if not isinstance(keys[0], str):
            return {key: int(key) if key % 1 == 0 else key for key in sorted(keys)}, []
        # "week 9" comes before "week 10" and "2023-Q4" before "2024-Q1", but "Q4 2023" is unclear.
        digits = {key: re.findall(r"\d+", key) for key in keys}
        alike = len({re.sub(r"\d+", "0", key) for key in keys}) == 1
        if alike and all(len(found) <= 1 or len(found[0]) == 4 for found in digits.values()):
            in_order = sorted(keys, key=lambda key: [int(number) for number in digits[key]])
            return {key: key for key in in_order}, []
        note = f"{self.column!r} holds neither numbers nor dates, so the file's order is used."
        return {key: key for key in keys}, [note]


def _count(key: Any) -> float | None:
    """The number that a window is sorted by. For dates the year, which 24/01/31 can misplace."""
    if isinstance(key, date):
        return key.year
    if isinstance(key, str):
        digits = re.findall(r"\d+", key)
        return float(digits[0]) if len(digits) == 1 else None
    return float(key)
