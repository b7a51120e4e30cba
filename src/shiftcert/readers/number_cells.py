"""Cells to numbers: decimal commas, grouped thousands and missing values, without guessing."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.readers.table import NEVER_DROPPED, Table
from shiftcert.readers.vectors import Vectors, holds_many

MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "nat", "-", "?", r"\n")
PASSES = dict.fromkeys(("true", "t", "yes", "y", "pass", "passed", "correct"), "1")
PASSES |= dict.fromkeys(("false", "f", "no", "n", "fail", "failed", "incorrect"), "0")
_OTHER_MARK = {".": ",", ",": "."}


def _grouped_by(mark: str) -> str:
    """A pattern for a number whose thousands are set off by ``mark``."""
    return rf"^[+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{_OTHER_MARK[mark]}]\d*)?$"


class NumberReader:
    """Reads some columns of a table, which has one decimal mark throughout.

    Its errors count rows within the frame; `Table.locating` places them.
    """

    def __init__(
        self,
        table: Table,
        names: Sequence[str],
        *,
        percentages: bool = False,
        words: Mapping[str, str] | None = None,
    ) -> None:
        self._table, self.names = table, names
        self._percentages, self._words = percentages, words
        self.met_percentages = False
        head = table.head(names[:20])
        self.vectors = Vectors() if len(names) == 1 and holds_many(head[names[0]]) else None
        texts = [_tidy(cells) for cells in head if cells.dtype == pl.String]
        if texts and not self.vectors and not table.decimal:
            table.decimal = _proven_mark(pl.concat(texts))  # so that Polars can parse the rest

    def read(self, frame: pl.DataFrame, *, gaps: bool = False) -> NDArray[np.floating[Any]]:
        """A rows-by-columns array. A missing value is an error, or NaN where ``gaps`` is set."""
        width = len(self.names)
        floats = set(frame.dtypes[:width]) in ({pl.Float64()}, {pl.Float32()})
        if floats and frame.columns[:width] == list(self.names):
            values = frame.select(pl.nth(range(width))).to_numpy()
            if not np.isnan(values.min()):
                return values
        columns = [frame[name] for name in self.names]
        if self.vectors:
            columns = [self.vectors.entries(columns[0])]
        length = len(columns[0])
        each = length // frame.height  # entries in a cell
        parsed = list(map(_as_floats, columns))
        places = [at for at, cells in enumerate(parsed) if cells.dtype == pl.String]
        if places:  # One long column is far quicker to parse than a thousand short ones.
            text = _tidy(pl.concat([parsed[at] for at in places]))
            mark = "." if self.vectors else self._table.decimal or _proven_mark(text)
            for index in () if mark else self._doubtful(text):
                raise InputError(
                    f"the mark in {text[index]!r} may be decimal or may set off thousands. Give "
                    "the decimal mark: `decimal=.` or `decimal=,`",
                    row=index % length,
                    column=columns[places[index // length]].name,
                    option="decimal",
                )
            self._table.decimal = self._table.decimal if self.vectors else mark
            numbers = self._parse(text, mark or ".")
            for order, at in enumerate(places):
                parsed[at] = numbers.slice(order * length, length).alias(columns[at].name)
        values = pl.DataFrame(parsed).to_numpy().reshape(frame.height, -1)
        for row, index in np.argwhere(np.isnan(values)) if np.isnan(values.min()) else ():
            cells = columns[index // each]
            cell = cells[int(row * each + index % each)]
            if not (gaps and str(cell).strip().lower() in MISSING):
                raise InputError(self._fault(cell), row=int(row), column=cells.name)
        return values

    def _doubtful(self, text: pl.Series) -> pl.Series:
        pattern = _grouped_by(",") + ("|" + _grouped_by(".") if self._table.semicolons else "")
        return text.str.contains(pattern).arg_true().head(1)

    def _parse(self, cells: pl.Series, decimal: str) -> pl.Series:
        """Floats, with null for each cell that is not a number."""
        thousands, text = _OTHER_MARK[decimal], pl.first()
        if self._words:
            cells = cells.str.to_lowercase().replace(dict(self._words))
        if cells.str.contains(thousands, literal=True).any():
            text = (
                pl.when(text.str.contains(_grouped_by(thousands)))
                .then(text.str.replace_all(thousands, "", literal=True))
                .when(~text.str.contains(thousands, literal=True))
                .then(text)
            )
        if decimal == ",":
            text = text.str.replace(",", ".", literal=True)
        if self._percentages and cells.str.ends_with("%").any():
            text, self.met_percentages = text.str.replace(r"%$", "e-2"), True
        return cells.to_frame().select(text.cast(pl.Float64, strict=False)).to_series()

    def _fault(self, cell: object) -> str:
        shown, mark = str(cell).strip()[:40], self._table.decimal
        if shown.lower() in MISSING:
            return f"the cell is {repr(shown) if cell and shown else 'empty'}. {NEVER_DROPPED}"
        if mark and _OTHER_MARK[mark] in shown:
            return f"{shown!r} is not a number with `decimal={mark}`, the mark of this table"
        return f"{shown!r} is not a number" + (", pass or fail" if self._words else "")


def glance(cells: pl.Series) -> NDArray[np.float64]:
    """A rough reading, to tell what a column holds: NaN for each cell that is not a number."""
    cells = _as_floats(cells)
    if cells.dtype == pl.String:
        cells = _tidy(cells).str.replace(",", ".").str.replace("%$", "e-2")
    return cells.cast(pl.Float64, strict=False).to_numpy()


def _proven_mark(text: pl.Series) -> str | None:
    """The mark that some cell proves to be decimal, such as the comma of 0,5 or 1.234,5."""
    for mark in ".,":
        ends_in_fraction = text.str.contains(rf"^[\d.,+-]*[{mark}]\d+([eE][+-]?\d+)?%?$")
        if (ends_in_fraction & ~text.str.contains(_grouped_by(mark))).any():
            return mark
    return None


def _as_floats(cells: pl.Series) -> pl.Series:
    """Floats as they are stored, or else text."""
    dtype = cells.dtype
    if dtype in (pl.Float32, pl.Float64):
        return cells
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Null):
        return cells.cast(pl.Float32 if dtype.is_float() else pl.Float64)
    if dtype.is_nested() or dtype in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series(cells.name, map(str, cells.to_list()), pl.String)
    return cells.cast(pl.String)


def _tidy(text: pl.Series) -> pl.Series:
    """Text with typography removed."""
    if text.str.contains(r"[^0-9.,eE+-]").any():
        text = text.str.normalize("NFKC").str.strip_chars().str.replace("\u2212", "-")
        text = text.str.replace_all(r"[ '\u2019](\d{3}\b|%)", "${1}")  # 1 234, 1'234 and 5 %
    return text
