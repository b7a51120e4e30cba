"""A table of any format: a lazy Polars frame, and the names of its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.classes import list_names
from shiftcert.evaluation.reduction import ROW, batch_rows

MOST_COLUMNS = 101_000
# The last column of delimited text takes any cell that a row has too many.
OVERFLOW = "@overflow"
_TOTALS = r"(?i)^\s*((grand )?totals?|sum|average|mean)[\s:]*$"


def column_key(name: str) -> str:
    """A name without what varies between saves."""
    return re.sub(r"[\s_-]+", "_", name.strip().strip('"').casefold())


@dataclass(frozen=True)
class Table:
    """A table that is not read until its `batches` are.

    Attributes:
        cells: A column for each name in the ``header``. Those of text and sheets hold text.
        first_line: The line of the first row, if this is delimited text or a sheet.
        separator: What stands between the cells of delimited text.
        quoted: Whether any of those cells is in quotation marks.
        spaced: Whether its header has a space after a comma.
        classes: The names that an .npz file gives to its outputs.
    """

    cells: pl.LazyFrame
    header: Sequence[str]
    first_line: int | None = None
    separator: str = ""
    quoted: bool = False
    spaced: bool = False
    classes: Sequence[str] = ()
    notes: Sequence[str] = ()

    def __post_init__(self) -> None:
        if len(self.header) > MOST_COLUMNS:
            raise InputError(f"there are more columns than the limit of {MOST_COLUMNS:,}")

    @classmethod
    def of(cls, cells: pl.LazyFrame) -> "Table":
        """Of a format whose columns have names and types."""
        return cls(cells, [name.strip() for name in cells.collect_schema()])

    @cached_property
    def columns(self) -> dict[str, int]:
        """Each column's position, by a name that is its alone: its own, or "@3" for the third."""
        counts, columns = Counter(self.header), {}
        for at, name in enumerate(self.header):
            # Polars takes * and ^a$ for patterns.
            usable = counts[name] == 1 and not re.fullmatch(r"|@\d+|\*|\^.*\$", name)
            columns[name if usable else f"@{at + 1}"] = at
        return columns

    def matches(self, name: str) -> list[str]:
        """The columns that a name may mean. Letter case counts only where it tells two apart."""
        if name in self.columns:
            return [name]
        key = column_key(name)
        return [
            column
            for column, at in self.columns.items()
            if name == f"@{at + 1}" or key == column_key(self.header[at])
        ]

    def require(self, name: object, option: str) -> str:
        """The one column that an option names."""
        found = self.matches(str(name))
        if len(found) == 1:
            return found[0]
        reason = f"`{option}={name}` names no column. The columns are {self.listed()}"
        if found:
            reason = f"several columns are named {name!r}; choose one, as in `{option}={found[0]}`"
        raise InputError(reason, option=option)

    def place(self, row: int) -> str:
        """Where the user finds a row."""
        return f"line {self.first_line + row:,}" if self.first_line else f"row {row + 1:,}"

    def listed(self) -> str:
        """The columns, and the notes that may explain them, such as which sheet is read."""
        return " ".join([f"{list_names(list(self.columns), 20)}.", *self.notes])

    def batches(
        self, columns: Iterable[str], classes: Sequence[str] = ()
    ) -> Iterator[pl.DataFrame]:
        """These columns, and each row's position as `ROW`. No batch is empty.

        In the columns that hold ``classes``, a word such as "Total" may be one.
        """
        names = list(dict.fromkeys(columns))
        wanted = pl.nth([self.columns[name] for name in names])
        # Polars notices a stray quotation mark or an extra cell only if it parses every column.
        cells = self.cells if self.first_line else self.cells.select(wanted)
        start, kept, last = 0, 0, None
        for batch in cells.collect_batches(chunk_size=batch_rows(cells.collect_schema())):
            rows = pl.int_range(start, start + len(batch), dtype=pl.UInt32, eager=True).alias(ROW)
            start += len(batch)
            if self.separator:
                self._refuse_extra_cells(batch, rows)
            if self.quoted:
                self._refuse_joined_rows(batch, rows)
            if self.first_line:
                holds_data = self._holds_data(batch)
                if not holds_data.all():
                    batch, rows = batch.filter(holds_data), rows.filter(holds_data)
                self._refuse_gaps(batch, rows, kept)
                kept += len(batch)
                last = (batch.to_series(0), rows) if len(batch) else last
                batch = batch.select(wanted)
            if len(batch):
                batch.columns = names
                yield batch.hstack([rows])
        if last and next(iter(self.columns)) not in classes:
            _refuse_totals(*last)

    def _holds_data(self, batch: pl.DataFrame) -> pl.Series:
        """False for a row that is empty or repeats the header. A column or two usually tell."""
        empty = pl.repeat(True, len(batch), eager=True)
        if self.quoted and len(self.header) == 1:  # pandas writes "" for a missing value.
            empty = batch.to_series(0).ne_missing("")
        # In a single column, such as "correct", the name may be a value too.
        repeats = pl.repeat(len(self.header) > 1, len(batch), eager=True)
        for cells, name in zip(batch, self.header, strict=False):
            text = cells.fill_null("").str.strip_chars()
            empty, repeats = empty & (text == ""), repeats & (text == name)
            if not (empty.any() or repeats.any()):
                break
        return ~(empty | repeats)

    def _refuse_extra_cells(self, batch: pl.DataFrame, rows: pl.Series) -> None:
        extra = batch[OVERFLOW].str.strip_chars() != ""
        if extra.any():
            reason = (
                f"the row has more cells than the header's {len(self.header):,}. A cell that holds "
                f"{self.separator!r} needs a quotation mark at each end"
            )
            raise InputError(reason, row=rows[first_row(extra)])

    def _refuse_gaps(self, batch: pl.DataFrame, rows: pl.Series, kept: int) -> None:
        """A missing value that has left no empty cell. ``kept`` rows of data came before these."""
        if len(self.header) == 1:
            expected = pl.int_range(kept, kept + len(rows), eager=True)
            if (rows != expected).any():
                reason = (
                    "in a table of one column, an empty row may be a lost value; fill or delete it"
                )
                raise InputError(reason, row=expected[first_row(rows != expected)])
        elif self.separator == " " and (short := batch.to_series(-2).is_null()).any():
            reason = "a cell is missing, and spaces do not show which; save the table with commas"
            raise InputError(reason, row=rows[first_row(short)])

    def _refuse_joined_rows(self, batch: pl.DataFrame, rows: pl.Series) -> None:
        """Two stray quotation marks make one cell of the end of a row, whole rows, and a start."""
        mark, width = self.separator, len(self.header)
        # Prose has a space after a comma, which tells it from cells unless those have one too.
        space = " " if mark == "," and not self.spaced else ""
        cell = f"(?:[^\\n{space}{mark}][^\\n{mark}]*)?"
        further = f"(?:[{mark}]{cell})"
        for at, cells in enumerate(batch[:, :width]):
            if cells.str.contains("\n", literal=True).any():
                end = f"^[^\\n{mark}]*{further}{{{width - 1 - at}}}"
                whole = f"(?:\\n{cell}{further}{{{width - 1}}}|\\n)*"
                joined = cells.str.contains(f"{end}{whole}\\n{cell}{further}{{{at}}}\\n?$")
                if joined.any():
                    reason = "a stray quotation mark joins rows into one cell; delete or double it"
                    raise InputError(reason, row=rows[first_row(joined)])


def _refuse_totals(first_column: pl.Series, rows: pl.Series) -> None:
    totals = first_column.str.contains(_TOTALS)
    if totals[-1] and totals.sum() == 1:
        reason = f"the last row starts with {first_column[-1]!r}, so it holds totals; delete it"
        raise InputError(reason, row=rows[-1])
