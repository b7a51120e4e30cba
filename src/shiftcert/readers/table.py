"""A table of any format, as named columns that are read in batches."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.classes import list_names
from shiftcert.evaluation.outputs import BATCH_CELLS

MOST_COLUMNS = 101_000
# Every batch has this column. No name of a table's own can be this.
ROW = "@0"

# Tells whether a cell of text names a column that could be used.
HeaderTest = Callable[[str], bool]


def column_key(name: str) -> str:
    """A name without what varies between saves."""
    return re.sub(
        r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().strip('"').casefold()
    )


@dataclass
class Table:
    """A table that can be read more than once.

    Attributes:
        header: The columns' names as written.
        read: Yields frames of the columns at these positions. A last, extra column may mark the
            rows to keep, where some are blank or repeat the header.
        classes: The names that an .npz file gives to its outputs.
        typed: False for a table that a person may have edited, whose cells are all text.
        semicolons: Whether cells are set off as they are where 1.234 is a whole number.
        place: Tells the user where a row is.
        columns: A unique name for each column: its own or, failing that, "@3" for the third.
    """

    header: Sequence[str]
    read: Callable[[Sequence[int]], Iterable[pl.DataFrame]]
    classes: Sequence[str] = ()
    typed: bool = True
    semicolons: bool = False
    notes: list[str] = field(default_factory=list)
    place: Callable[[int], str] = lambda row: f"row {row + 1:,}"
    columns: list[str] = field(init=False)

    def __post_init__(self) -> None:
        if len(self.header) > MOST_COLUMNS:
            raise InputError(f"there are more columns than the limit of {MOST_COLUMNS:,}")
        self.header = [name.strip().strip('"') for name in self.header]
        counts = Counter(self.header)
        self.columns = [
            name if counts[name] == 1 and not re.fullmatch(r"|@\d+", name) else f"@{at}"
            for at, name in enumerate(self.header, 1)
        ]
        self._by_key: dict[str, list[str]] = {}
        for name, column in zip(self.header, self.columns, strict=True):
            self._by_key.setdefault(column_key(name), []).append(column)
        self._positions = {column: at for at, column in enumerate(self.columns)}

    def matches(self, name: str) -> list[str]:
        """The columns that a name may mean. Letter case counts only where it tells two apart."""
        if name in self._positions:
            return [name]
        if re.fullmatch(r"@[1-9]\d*", name):
            return self.columns[int(name[1:]) - 1 :][:1]
        return self._by_key.get(column_key(name), [])

    def require(self, name: object, option: str) -> str:
        """The one column that an option names."""
        found = self.matches(str(name))
        if len(found) == 1:
            return found[0]
        reason = f"`{option}={name}` names no column. The columns are {self.listed()}"
        if found:
            reason = f"several columns are named {name!r}; choose one, as in `{option}={found[0]}`"
        raise InputError(reason, option=option)

    def listed(self) -> str:
        return list_names(self.columns, 20)

    def batches(self, columns: Iterable[str]) -> Iterator[pl.DataFrame]:
        """These columns, and each row's position as `ROW`. No batch is empty."""
        names = list(dict.fromkeys(columns))
        start = 0
        for frame in self.read([self._positions[name] for name in names]):
            keep = frame.to_series(-1) if frame.width > len(names) else None
            cells = frame.get_columns()[: len(names)]
            batch = pl.DataFrame(dict(zip(names, cells, strict=True))).with_row_index(ROW, start)
            start += len(frame)
            batch = batch if keep is None else batch.filter(keep)
            if len(batch):
                yield batch


def batch_rows(width: int) -> int:
    """How many rows of this many cells make a batch."""
    return max(1, min(2**17, BATCH_CELLS // max(1, width)))
