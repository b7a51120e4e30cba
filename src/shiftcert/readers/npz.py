"""NumPy's .npz as a table: each array is a column. Nothing is ever unpickled."""

import math
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.readers import limits
from shiftcert.readers.source import Source
from shiftcert.readers.table import HEAD_ROWS, Table


class NpzTable(Table):
    """The first axis of each array runs over the rows; ``classes`` names the second axis."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.name)
        self._source = source
        self._loaded: dict[str, pl.Series] = {}
        with source.open() as content, zipfile.ZipFile(content) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".npy")]
            self._headers = {m.filename[:-4]: _header(archive, m) for m in members}
        self._describe(list(self._headers))
        classes = self.find("classes")
        lengths = {
            name: shape[0]
            for name, (shape, dtype, _) in self._headers.items()
            if shape and math.prod(shape[1:]) == 1 and dtype.kind in "biufSU" and name != classes
        }
        self.rows = max(lengths.values(), default=None)
        self.plain = tuple(name for name in self.columns if lengths.get(name, -1) == self.rows)
        if classes:
            self.classes = tuple(map(str, self._load(classes).ravel().tolist()))

    def _load(self, name: str) -> NDArray[Any]:
        shape, dtype, stored = self._headers[name]
        size = math.prod(shape) * dtype.itemsize
        if dtype.hasobject:
            raise self.error(
                f"the array {name!r} holds pickled Python objects, which are never loaded; save "
                "it with .astype(str) or .astype(float)"
            )
        self.check_limit("rows", shape[0] if shape else 0, limits.ROWS)
        self.check_limit("classes", math.prod(shape[1:2]), limits.CLASSES)
        if size > limits.ARRAY_BYTES:
            raise self.error(
                f"the array {name!r} is larger than the limit of {limits.ARRAY_BYTES >> 30} GB; "
                "save it as Parquet, which is read in batches"
            )
        if size > stored:
            raise self.error(f"the array {name!r} is cut short or damaged")
        with self._source.open() as content, np.load(content, allow_pickle=False) as arrays:
            values = arrays[name]
        if dtype.kind == "S":
            return np.char.decode(values, errors="backslashreplace")
        if dtype.kind not in "biufUM":
            raise self.error(f"the array {name!r} holds {dtype}, not numbers or text")
        native = np.float64 if dtype == np.longdouble else dtype.newbyteorder("=")
        return values.astype(native, order="C", copy=False)

    def _column(self, name: str) -> pl.Series:
        if name not in self._loaded:
            values = self._load(name)
            if values.ndim not in (1, 2) or 0 in values.shape[1:]:
                raise self.error(
                    f"the array {name!r} has shape {values.shape}, not (rows,) or (rows, classes)"
                )
            self._loaded[name] = pl.Series(
                name, values[:, 0] if values.shape[1:] == (1,) else values
            )
        return self._loaded[name]

    def head(self, names: Sequence[str]) -> pl.DataFrame:
        columns = list(map(self._column, names))
        return pl.DataFrame([cells.head(min(HEAD_ROWS, *map(len, columns))) for cells in columns])

    def _read(self, numbers: Sequence[str], texts: Sequence[str]) -> Iterator[pl.DataFrame]:
        columns = list(map(self._column, [*texts, *numbers]))
        if len(set(map(len, columns))) > 1:
            counts = ", ".join(f"{cells.name!r} has {len(cells):,}" for cells in columns)
            raise self.error(f"the arrays differ in their number of rows: {counts}")
        yield pl.DataFrame(columns)


def _header(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo
) -> tuple[tuple[int, ...], np.dtype, int]:
    """An array's shape and type, as it claims them, and the bytes that it really has."""
    with archive.open(member) as content:
        first = np.lib.format.read_magic(content) == (1, 0)
        read = np.lib.format.read_array_header_1_0 if first else np.lib.format.read_array_header_2_0
        shape, _, dtype = read(content)
    return shape, dtype, member.file_size
