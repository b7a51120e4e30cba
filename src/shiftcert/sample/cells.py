"""Columns of names, coded batch by batch: classes, groups, clusters and windows."""

import re
from collections.abc import Callable, Collection, Sequence
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.readers import limits
from shiftcert.readers.dates import first_value, forms_of, read_dates
from shiftcert.readers.options import as_text
from shiftcert.readers.table import NEVER_DROPPED, Table
from shiftcert.sample.classes import Coded, class_key, class_name, class_number, recode
from shiftcert.sample.metrics import ESTIMATES, METRICS

# "None", "-" and "?" name real classes too often to be among these.
MISSING = re.compile(r"|nan?|#?n/a|<na>|null|\\n|#[a-z/0]+[!?]", re.IGNORECASE)
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+([eE][+-]?\d+)?")
# The year may follow the time, as in "Mon Nov 20 08:00:00 2023".
_TIME = r",?[T ]\s*(?:\d\d?:\d\d|%[HI]).*?( \d{4}| %Y)?$"
_MONTH_AND_YEAR = r"^(0[1-9]|1[012])[./](19|20)\d\d$"


class Names:
    """Numbers the values of a column as they first appear, spelled by `class_name`."""

    def __init__(self, column: str, what: str, limit: int) -> None:
        self.column, self.names = column, list[str]()
        self.first_rows: list[int] = []
        self._what, self._limit = what, limit
        self._codes: dict[str, int] = {}

    def encode(self, cells: pl.Series, rows: Sequence[int] | NDArray) -> NDArray[np.integer]:
        """Each cell's position in ``names``, or -1 for one that is skipped."""
        cells = one_value_each(cells)
        if not cells.dtype.is_integer() or cells.has_nulls():
            cells = cells.cast(pl.String).fill_null("")
        first_seen = cells.arg_unique()
        values, codes = cells.gather(first_seen), []
        for at, value in zip(first_seen, values, strict=True):
            try:
                codes.append(self._code(class_name(value), int(rows[at])))
            except InputError as error:
                error.row, error.column = at, self.column
                raise
        small = pl.Int8 if len(self.names) < 128 else pl.Int32
        return cells.replace_strict(values, codes, return_dtype=small).to_numpy()

    def _code(self, name: str, row: int, key: str | None = None) -> int:
        code = self._codes.setdefault(name if key is None else key, len(self.names))
        if code == len(self.names):
            if code >= self._limit:
                raise InputError(f"more {self._what} than the limit of {self._limit:,}")
            self.names.append(name)
            self.first_rows.append(row)
        return code


class ClassNames(Names):
    """Asks about cells that another program may not have meant as a class, unless ``known``."""

    def __init__(
        self,
        column: str,
        known: Collection[str],
        ignore_case: bool | None,
        skip: Callable[[str], bool] | None = None,
    ) -> None:
        super().__init__(column, "classes", limits.CLASSES)
        self._known, self._skip = {name.casefold() for name in known}, skip
        # Case matters if, say, both A and a are known.
        settled = len(self._known) == len(known) if known else None
        self._ignore_case = settled if ignore_case is None else ignore_case

    def _code(self, name: str, row: int, key: str | None = None) -> int:
        if self._skip and self._skip(name):
            return -1
        key = class_key(name if self._ignore_case is False else name.casefold())
        if key not in self._codes and name.casefold() not in self._known:
            self._check_new(name)
        code = super()._code(name, row, key)
        if self._ignore_case is None and class_key(first := self.names[code]) != class_key(name):
            raise InputError(
                f"{name!r} and the earlier {first!r} differ only in letter case. Pass "
                "`ignore_case=True` if they are one class, or `ignore_case=False` if they are two.",
                option="ignore_case",
            )
        return code

    def _check_new(self, name: str) -> None:
        if MISSING.fullmatch(name):
            raise missing_class(name, skippable=self._skip is not None)
        if _FRACTION.fullmatch(name):
            options = " or ".join(
                f"`metric={each.name}` `{each.needs[0]}=`"
                for each in METRICS.values()
                if each.reads == ESTIMATES
            )
            raise InputError(
                f"{name} is not a class. To certify or monitor a regression, pass {options}. If "
                "the column holds scores, name it with `score=`; if classes, list them all with "
                "`classes=`.",
                option="metric",
            )


def missing_class(name: str, *, skippable: bool) -> InputError:
    problem = f"{name!r} marks a missing value" if name else "the cell is empty"
    advice = f" `skip_label={as_text([name or 'NA'])}` leaves such rows out." * skippable
    advice += " If it is a class, list every class with `classes=`." * bool(name)
    return InputError(f"{problem}. {NEVER_DROPPED}{advice}")


def one_value_each(cells: pl.Series) -> pl.Series:
    """A list of one value is that value."""
    if isinstance(cells.dtype, pl.List) and (cells.list.len() == 1).all():
        cells = cells.list.first()
    if cells.dtype.is_nested() or cells.dtype == pl.Object:
        problem = "expected one value in each row, not a list; for one-hot rows take the argmax"
        raise InputError(problem, row=0, column=cells.name)
    if isinstance(cells.dtype, pl.Duration | pl.Extension):
        problem = f"{cells.name!r} holds periods, intervals or durations; save the column as text"
        raise InputError(problem, column=cells.name)
    return cells


def crossed(columns: Sequence[tuple[Names, NDArray[np.integer]]], limit: int) -> Coded:
    """The combinations that occur, in the natural order of their names. Blank is one too."""
    title = " × ".join(names.column for names, _ in columns)
    codes: NDArray[np.integer] = np.zeros(len(columns[0][1]), np.int8)
    combinations = [tuple[str, ...]()]
    for names, own in columns:
        width = len(names.names)
        pairs = codes.astype(np.int64) * width + own if len(combinations) > 1 else own
        found = pl.Series(pairs).unique().to_list()
        if len(found) > limit:
            raise InputError(f"{title} has more groups than the limit of {limit:,}")
        named = {at: (*combinations[at // width], names.names[at % width]) for at in found}
        found.sort(key=lambda at: [_natural_order(name) for name in named[at]])
        combinations = [named[at] for at in found]
        positions = pl.Series(pairs).replace_strict(found, range(len(found)), return_dtype=pl.Int32)
        codes = recode(positions.to_numpy(), range(len(found)))
    shown = (" × ".join(name or "(empty)" for name in each) for each in combinations)
    return Coded(title, codes, tuple(shown))


def _natural_order(name: str) -> tuple[float, str]:
    number = class_number(name)
    return np.inf if number is None else number, name


def identifiers(cells: pl.Series) -> pl.Series:
    """A million different values are too many for `class_name`, so these are tidied in bulk."""
    cells = one_value_each(cells)
    if cells.dtype.is_integer():
        return cells
    cells = cells.cast(pl.String).str.strip_chars()
    return cells.str.strip_suffix(".0").replace(["", "NA", "NaN", "nan", "null", "NULL"], None)


def units(cells: pl.Series, *, named: bool) -> Coded:
    """Code a column of `identifiers`."""
    codes = ((cells if cells.dtype.is_integer() else cells.hash()).rank("dense") - 1).to_numpy()
    if not named:
        return Coded(cells.name, codes.view(np.int32), ())
    rows = np.empty(codes.max() + 1, np.int64)
    rows[codes] = np.arange(len(codes))
    return Coded(
        cells.name, codes.view(np.int32), tuple(cells.gather(rows).cast(pl.String).to_list())
    )


class Windows:
    """Reads a column as days if it holds dates or times; else as numbers, or as text."""

    def __init__(self, table: Table, column: str, date_format: str | None) -> None:
        head = _days(table.head([column])[column])
        if not date_format and head.cast(pl.String).str.contains(_MONTH_AND_YEAR).all():
            date_format = f"%m{first_value(head)[2:3]}%Y"  # As a number, 01.2024 is before 12.2023.
        self._numbers = date_format is None and (
            head.dtype.is_numeric() or not head.cast(pl.Float64, strict=False).has_nulls()
        )
        self._dotted = set[str]()
        self._forms = (
            [re.sub(_TIME, r"\1", date_format)] if date_format else forms_of(first_value(head))
        )
        if len(self._forms) > 1:  # Only the whole column can tell day from month.
            seen = [_days(frame[column]).unique() for frame in table.aside([column])]
            days = pl.concat(seen).unique().drop_nulls().sort().to_list()
            try:
                _, self._forms = read_dates(days, column, self._forms)
            except InputError as error:
                raise table.error(error.reason, column=column, option=error.option) from error

    def read(self, cells: pl.Series) -> pl.Series:
        cells = _days(cells)
        refuse_blanks(cells, "window")
        if cells.dtype == pl.Date or not (self._forms or self._numbers):
            return cells
        if not self._forms:
            numbers = cells.cast(pl.Float64, strict=False)
            for row in numbers.is_null().arg_true().head(1):
                problem = f"{cells[row]!r} is not a number, as the first rows are"
                raise InputError(problem, row=row, column=cells.name)
            if cells.dtype.is_numeric():
                return cells
            self._refuse_two_counters(cells)
            return numbers
        first_seen = (cells := cells.cast(pl.String)).arg_unique()
        texts = cells.gather(first_seen).to_list()
        try:
            moments, _ = read_dates(texts, cells.name, self._forms[:1])
        except InputError as error:
            error.row = first_seen[error.row or 0]
            raise
        days: list[date] = [moment.date() for moment in moments]
        return cells.replace_strict(texts, days, return_dtype=pl.Date)

    def _refuse_two_counters(self, cells: pl.Series) -> None:
        """A program pads all of its decimals or none, so 2024.10 beside 2024.9 is no number."""
        self._dotted.update(cells.filter(cells.str.contains(r"^\d+\.0*[1-9]\d*$")).unique())
        by_length = sorted(self._dotted, key=lambda text: (_decimals(text), text))
        for text in by_length:
            if text.endswith("0") and _decimals(text) > _decimals(by_length[0]):
                raise InputError(
                    f"{by_length[0]!r} and {text!r} do not sort as numbers. If they count months, "
                    f"weeks or versions, put a letter for the dot, as in {text.replace('.', 'M')}",
                    column=cells.name,
                )


def _decimals(text: str) -> int:
    return len(text.partition(".")[2])


def _days(cells: pl.Series) -> pl.Series:
    """Each moment's day where it was written down, whatever its time zone."""
    if (cells := one_value_each(cells)).dtype in (pl.Date, pl.Datetime):
        return cells.dt.date()
    if cells.dtype.is_numeric():
        return cells
    cells = cells.cast(pl.String).str.strip_chars().replace("", None)
    return cells.str.replace(_TIME, "$1") if cells.str.contains(":", literal=True).any() else cells


def refuse_blanks(cells: pl.Series, role: str) -> pl.Series:
    for row in cells.is_null().arg_true().head(1) if cells.has_nulls() else ():
        problem = f"the row has no {role}. {NEVER_DROPPED}"
        raise InputError(problem, row=row, column=cells.name)
    return cells
