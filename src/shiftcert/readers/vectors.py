"""A row's outputs held in one cell: a list, an object by class or a Spark vector, or such text."""

import ast
import json
import re
from typing import Any

import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers.table import NEVER_DROPPED, listed

_OPENING = re.compile(r"\s*(\w+\()?[\[{]")
_TYPE_NAMES = r"\b(np\.float\d+|^array|^tensor|^DenseVector|dtype=[\w.]+)"


def holds_many(cells: pl.Series) -> bool:
    """Whether this column has several numbers in each cell."""
    if cells.dtype != pl.String:
        return cells.dtype.is_nested()
    return bool(_OPENING.match(cells.drop_nulls().first() or ""))  # type: ignore[arg-type]


class Vectors:
    """Unpacks one column. ``keys`` are the first row's names for its entries, if it has any."""

    def __init__(self) -> None:
        self.keys: tuple[str, ...] | None = None
        self.width = 0

    def entries(self, cells: pl.Series) -> pl.Series:
        """All entries, row after row."""
        lists = self._as_lists(cells)
        if isinstance(lists.dtype, pl.Array) and not lists.has_nulls():
            self.width = lists.dtype.size
            return lists.arr.explode(empty_as_null=False)
        lengths = (lists.arr if isinstance(lists.dtype, pl.Array) else lists.list).len()
        lengths = lengths.fill_null(0)
        self.width = self.width or lengths[0]
        for row in ((lengths != self.width) | (lengths == 0)).arg_true().head(1):
            problem = f"{lengths[row]} numbers, but the first row has {self.width}"
            problem = problem if lengths[row] else f"the cell is empty. {NEVER_DROPPED}"
            raise InputError(problem, row=row, column=cells.name)
        return lists.list.explode(empty_as_null=False)

    def _as_lists(self, cells: pl.Series) -> pl.Series:
        if cells.dtype == pl.String:
            cells = cells.str.replace_all(_TYPE_NAMES, "")
            if not cells.str.contains(":", literal=True).any():
                return cells.str.extract_all(r"""[^\s,;\[\]{}()'"]+""")
        elif isinstance(cells.dtype, pl.List | pl.Array) and cells.dtype.inner != pl.Struct:
            return cells
        rows = []
        for row, cell in enumerate(cells.to_list()):
            try:
                rows.append(self._listed(cell))
            except (ValueError, SyntaxError, TypeError, LookupError, RecursionError) as error:
                kind = f"a number for each of {listed(self.keys)}" if self.keys else "numbers"
                problem = f"expected {kind}, not {str(cell)[:60]!r}"
                raise InputError(problem, row=row, column=cells.name) from error
        return pl.Series(cells.name, rows, pl.List(pl.Float64))

    def _listed(self, cell: Any) -> list[float]:
        if isinstance(cell, str):
            cell = json.loads(cell) if '"' in cell[:3] else ast.literal_eval(cell.strip())
        if isinstance(cell, list):  # a Parquet map, or the pairs of a Hugging Face pipeline
            pairs = ([*pair.values()] for pair in cell if isinstance(pair, dict))
            cell = dict(pair[::-1] if isinstance(pair[0], float) else pair for pair in pairs)
        cell = {str(key): value for key, value in dict(cell).items()}
        if isinstance(cell.get("values"), list):  # Spark's; only a sparse one has a size
            sparse = dict(zip(cell.get("indices") or (), cell["values"], strict=False))
            return [sparse.get(at, 0.0) for at in range(cell.get("size") or 0)] or cell["values"]
        self.keys = self.keys or tuple(cell)
        if len(cell) != len(self.keys):
            raise KeyError(cell)
        return [float(cell[key]) for key in self.keys]
