"""What every format is read as: named columns that arrive in batches of rows."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers import limits

BATCH_CELLS = 2**20
HEAD_ROWS = 1_000
NEVER_DROPPED = "Fill it in or remove the row: no row is dropped for you."
_UNUSABLE = re.compile(r"|\*|\^.*\$")  # Polars reads the last two as patterns.
_WORD_SEPARATORS = re.compile(r"[\s_-]+")


def column_key(name: str) -> str:
    """A column's name without what varies between saves: case, spaces and word separators."""
    return _WORD_SEPARATORS.sub("_", unicodedata.normalize("NFKC", name).strip().casefold())


def listed(names: Sequence[object], most: int = 12) -> str:
    """The first few names, quoted, for a message."""
    shown = ", ".join(repr(str(name)[:40]) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


class Table(ABC):
    """An opened table.

    Attributes:
        header: The columns' names as they are written.
        columns: The same, but "@3" for a third column whose name is empty or not its own.
        plain: The columns with one small value in each row.
        rows: Their number, if the format records it.
        classes: Names that the file gives to the entries of a column of lists.
        decimal: The decimal mark, once it is known.
        semicolons: Whether it was saved where 1.234 may mean 1234.
    """

    classes: tuple[str, ...] | None = None
    decimal: str | None = None
    semicolons = False

    def __init__(self, name: str) -> None:
        self.name = name
        self.notes: list[str] = []
        self._blank = 0
        self._lines: list[Sequence[int]] = []  # per batch, in a text file: where each row stands

    def _describe(
        self, header: Sequence[str], rows: int | None = None, bulky: Iterable[str] = ()
    ) -> None:
        self.check_limit("columns", len(header), limits.COLUMNS)
        self.check_limit("rows", rows or 0, limits.ROWS)
        uses, bulky = Counter(header), set(bulky)
        self.header, self.rows = tuple(header), rows
        self.columns = tuple(
            name if uses[name] == 1 and not _UNUSABLE.fullmatch(name) else f"@{at}"
            for at, name in enumerate(header, 1)
        )
        self.plain = tuple(c for c, n in zip(self.columns, header, strict=True) if n not in bulky)
        self._position = {name: at for at, name in enumerate(self.columns)}
        self._keys = list(map(column_key, header))

    @abstractmethod
    def head(self, names: Sequence[str]) -> pl.DataFrame:
        """The first rows of these columns. Not to be asked for in the middle of `batches`."""

    @abstractmethod
    def _read(self, numbers: Sequence[str], texts: Sequence[str]) -> Iterator[pl.DataFrame]: ...

    def batches(
        self, numbers: Sequence[str], texts: Sequence[str]
    ) -> Iterator[tuple[range, pl.DataFrame]]:
        """These columns, batch by batch, each with the indices of its rows.

        A column of ``numbers`` may still come as text, where some cell is not plainly a number.
        """
        self._lines.clear()
        self._blank = 0
        rows, as_text = 0, dict.fromkeys(texts)
        numbers = [name for name in dict.fromkeys(numbers) if name not in as_text]
        for frame in _read_ahead(self._read(numbers, list(as_text))):
            self.check_limit("rows", rows + frame.height, limits.ROWS)
            if frame.height:
                yield range(rows, rows + frame.height), frame
            rows += frame.height
        if not rows:
            raise self.error("there are no rows of data")

    def aside(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        """These columns as text, for a look that is not the reading of the rows."""
        return self._read((), list(dict.fromkeys(names)))

    def _batch_rows(self, names: Sequence[str]) -> int:
        """How many rows make a batch, where a column may hold a list in each."""
        lists = list(set(names).difference(self.plain))
        first = self.head(lists).head(1).rows() if lists else []
        entries = sum(len(cell) for row in first for cell in row if isinstance(cell, list | dict))
        return max(1, BATCH_CELLS // (len(names) + entries))

    def _count_blank(self, lines: int) -> None:
        """Count blank lines, or rows as negative: a small gzip can hold gigabytes of the first."""
        self._blank += lines
        self.check_limit("empty rows", self._blank, limits.BLANK_LINES)

    def check_limit(self, what: str, count: int, limit: int) -> None:
        if count > limit:
            raise self.error(f"more {what} than the limit of {limit:,}")

    def find(self, *names: str) -> str | None:
        """The column with the first of these names that the table has."""
        for name in names:
            if name in self._position:
                return name
            if re.fullmatch(r"@[1-9]\d{0,9}", name) and int(name[1:]) <= len(self.columns):
                return self.columns[int(name[1:]) - 1]
            key = column_key(name)
            found = [at for at, own in enumerate(self._keys) if own == key and key]
            if len(found) > 1:
                places = " or ".join(f"@{at + 1}" for at in found[:3])
                raise self.error(f"{len(found)} columns are named {name!r}; name one as {places}")
            if found:
                return self.columns[found[0]]
        return None

    def require(self, name: object, option: str) -> str:
        """The column that an option names."""
        column = self.find(str(name))
        if column is None:
            problem = f"no column is named {name!r} (`{option}=`). {self.describe_columns()}"
            raise self.error(problem, option=option)
        return column

    def describe_columns(self) -> str:
        """A sentence that lists the columns."""
        return f"The columns are {listed(self.columns)}."

    def place(self, row: int) -> str:
        """Where the user finds the row with this index."""
        index = row
        for lines in self._lines:
            if index < len(lines):
                return f"row {row + 1} (line {lines[index]})"
            index -= len(lines)
        return f"row {row + 1} (index {row})"

    def error(
        self,
        problem: str,
        row: int | None = None,
        column: str | None = None,
        option: str | None = None,
    ) -> InputError:
        """An error whose message starts with the table, the row and the column."""
        where = [self.name]
        if row is not None:
            where.append(self.place(row))
        if column is not None:
            where.append(f"column {column!r}")
        return InputError(f"{', '.join(where)}: {problem}", option=option)

    @contextmanager
    def locating(self, rows: Any, columns: Mapping[str, str] | None = None) -> Iterator[None]:
        """Place errors about arrays, whose rows are these ``rows``, in the table."""
        try:
            yield
        except InputError as error:
            row = None if error.row is None else int(rows[error.row])
            column = (columns or {}).get(error.column or "", error.column)
            raise self.error(error.reason, row, column, error.option) from error


def _read_ahead(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Parse the next batch on another core while the caller works on this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, frames, None)
        while (frame := coming.result()) is not None:
            coming = reader.submit(next, frames, None)
            yield frame
