"""Tables that Polars or pandas holds: a data frame, Feather, or a folder of Parquet parts."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import polars as pl

from shiftcert.readers.table import HEAD_ROWS, Table

_NO_TEXT = (pl.Binary, pl.Object, pl.Duration, pl.Extension)


class PolarsTable(Table):
    """A lazy frame is collected a batch at a time."""

    def __init__(self, name: str, frame: pl.DataFrame | pl.LazyFrame) -> None:
        super().__init__(name)
        self._frame = frame.lazy()
        with self._reading():
            schema, rows = frame.collect_schema(), self._frame.select(pl.len()).collect().item()
        bulky = [n for n, kind in schema.items() if kind.is_nested() or isinstance(kind, _NO_TEXT)]
        self._describe(schema.names(), rows, bulky)

    def _select(self, names: Sequence[str]) -> pl.LazyFrame:
        return self._frame.select(pl.nth(self._position[name]).alias(name) for name in names)

    def head(self, names: Sequence[str]) -> pl.DataFrame:
        with self._reading():
            return self._select(names).head(HEAD_ROWS).collect()

    def _read(self, numbers: Sequence[str], texts: Sequence[str]) -> Iterator[pl.DataFrame]:
        names = [*numbers, *texts]
        with self._reading():
            yield from self._select(names).collect_batches(chunk_size=self._batch_rows(names))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise self.error(f"a part is damaged, or unlike the others ({cause})") from error


class PandasTable(Table):
    """Only the columns in use are converted. A named index counts as a column."""

    def __init__(self, name: str, frame: Any) -> None:
        super().__init__(name)
        levels = [level for level in frame.index.names if level and level not in frame.columns]
        self._frame = frame
        for level in levels:
            self._frame = self._frame.assign(**{str(level): frame.index.get_level_values(level)})
        header = list(map(str, self._frame.columns))
        first = self._frame.iloc[0] if len(frame) else ()
        sized = [hasattr(cell, "__len__") and not isinstance(cell, str) for cell in first]
        self._describe(
            header, len(frame), (n for n, big in zip(header, sized, strict=False) if big)
        )

    def _slice(self, names: Sequence[str], start: int, rows: int) -> pl.DataFrame:
        part = self._frame.iloc[start : start + rows]
        return pl.DataFrame([_converted(part.iloc[:, self._position[n]]).alias(n) for n in names])

    def head(self, names: Sequence[str]) -> pl.DataFrame:
        return self._slice(names, 0, HEAD_ROWS)

    def _read(self, numbers: Sequence[str], texts: Sequence[str]) -> Iterator[pl.DataFrame]:
        names = [*numbers, *texts]
        rows = self._batch_rows(names)
        return (self._slice(names, start, rows) for start in range(0, len(self._frame), rows))


def _converted(cells: Any) -> pl.Series:
    """Mixed types, intervals and periods become the text that a CSV file would hold."""
    if cells.dtype.kind not in "Om" or any(getattr(cell, "ndim", 0) for cell in cells.head(1)):
        return pl.Series(pl.from_pandas(cells))
    return pl.Series(pl.from_pandas(cells.astype("string")))
