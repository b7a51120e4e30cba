"""Tables whose columns have types: Parquet, Feather, data frames and .npz."""

import math
import os
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import polars as pl
import pyarrow as pa

from shiftcert.errors import InputError
from shiftcert.evaluation.classes import MOST_CLASSES
from shiftcert.readers.table import Table, batch_rows

MOST_ROWS = 200_000_000
MOST_ARRAY_BYTES = 8 * 2**30


def of_parquet(files: Sequence[Path], root: Path) -> Table:
    """PyArrow reads a batch at a time however large the row groups, and takes any time zone."""
    import pyarrow.parquet as pq

    names: dict[str, None] = {}
    partitions = [_partition(path, root) for path in files]
    for path, partition in zip(files, partitions, strict=True):
        if not is_parquet(path):
            raise InputError(f"the parts of a table must all be Parquet, but {path.name!r} is not")
        _refuse_joined_parquet(path)
        with pq.ParquetFile(path) as file:
            if file.metadata.num_rows > MOST_ROWS:
                raise InputError(f"there are more rows than the limit of {MOST_ROWS:,}")
            if len(set(file.schema_arrow.names)) < len(file.schema_arrow.names):
                raise InputError("several columns have the same name; rename all but one")
            names |= dict.fromkeys([*file.schema_arrow.names, *partition])
    header = list(names)

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        wanted = [header[at] for at in positions]
        for path, partition in zip(files, partitions, strict=True):
            # Without a buffer size, or with pre-buffering, whole row groups are loaded.
            options = {"buffer_size": 2**16, "pre_buffer": False}
            with pq.ParquetFile(path, page_checksum_verification=True, **options) as file:
                stored = set(file.schema_arrow.names)
                own = [name for name in wanted if name in stored]
                rest = {n: pl.lit(partition.get(n), pl.String) for n in wanted if n not in stored}
                nested = any(
                    field.type.num_fields for field in file.schema_arrow if field.name in own
                )
                size = batch_rows(200 if nested else len(own))
                for batch in file.iter_batches(size, columns=own or None, use_threads=False):
                    frame = _from_arrow(batch).with_columns(**rest)
                    yield pl.DataFrame([frame[name] for name in wanted])

    return Table(header, read)


def is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PAR1"


def _partition(path: Path, root: Path) -> dict[str, str]:
    """A folder such as day=3, below the one that the user gave, gives its parts a column."""
    shared = os.path.commonpath([root.absolute(), path.absolute()])
    folders = path.absolute().relative_to(shared).parent.parts
    pairs = [folder.split("=", 1) for folder in folders if "=" in folder]
    return {key: unquote(value) for key, value in pairs}


def _refuse_joined_parquet(path: Path) -> None:
    """The last footer tells of the last file alone."""
    with path.open("rb") as file:
        end = b""
        while block := file.read(2**20):
            if b"\0PAR1PAR1" in block or b"\0PAR1PAR1" in end + block[:8]:
                raise InputError(
                    "several Parquet files are joined end to end, which hides all but one; give "
                    "their folder, or a quoted pattern such as 'parts/*.parquet'"
                )
            end = block[-8:]


def of_feather(path: Path) -> Table:
    with pa.OSFile(str(path)) as file:
        cells = pa.ipc.open_file(file).read_all()

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        return map(_from_arrow, cells.select(positions).to_batches(batch_rows(len(positions))))

    return Table(cells.column_names, read)


def _from_arrow(batch: pa.RecordBatch) -> pl.DataFrame:
    """Column by column, or one that is kept would keep the whole batch in memory."""
    columns = {}
    for field, cells in zip(batch.schema, batch.columns, strict=True):
        # Polars refuses a zone such as +05:30, so times with a zone become ISO 8601 text.
        has_zone = getattr(field.type, "tz", None)
        columns[field.name] = pl.Series(cells.cast(pa.string()) if has_zone else cells)
    return pl.DataFrame(columns)


def of_frame(frame: Any) -> Table:
    if not hasattr(frame, "iloc"):
        return _of_polars(frame)
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    for name in levels:  # A named index counts as a column.
        frame = frame.assign(**{str(name): frame.index.get_level_values(name)})

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        columns = {str(at): _from_pandas(frame.iloc[:, at]) for at in positions}
        return pl.DataFrame(columns).iter_slices(batch_rows(len(positions)))

    return Table([str(name) for name in frame.columns], read)


def _of_polars(frame: pl.DataFrame | pl.LazyFrame) -> Table:
    schema = frame.collect_schema()

    def read(positions: Sequence[int]) -> Iterable[pl.DataFrame]:
        dtypes = [schema.dtypes()[at] for at in positions] if len(positions) < 100 else []
        width = len(positions) + sum(dtype.size for dtype in dtypes if isinstance(dtype, pl.Array))
        chosen = frame.select(pl.nth(positions))
        if isinstance(chosen, pl.DataFrame):
            return chosen.iter_slices(batch_rows(width))
        return chosen.collect_batches(chunk_size=batch_rows(width))

    return Table(schema.names(), read)


def _from_pandas(cells: Any) -> pl.Series:
    """Mixed types, intervals, periods and times become the text that a CSV file would hold."""
    nested = any(isinstance(cell, list | dict | np.ndarray) for cell in cells.head(1))
    if cells.dtype.kind in "OMm" and not nested:
        cells = cells.astype("string")
    return pl.Series(pl.from_pandas(cells))


def of_npz(path: Path, archive: zipfile.ZipFile) -> Table:
    """Each array is a column, and ``classes`` names the outputs. Nothing is ever unpickled."""
    shapes = {m.filename[:-4]: _claimed_shape(archive, m) for m in archive.infolist()}
    names = [name for name, shape in shapes.items() if shape and name != "classes"]

    def load(name: str) -> np.ndarray:
        with np.load(path, allow_pickle=False) as arrays:
            try:
                values = arrays[name]
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                raise InputError(
                    f"the array {name!r} holds pickled Python objects, which are never loaded; "
                    "save it with .astype(str) or .astype(float)"
                ) from error
        if values.ndim > 2 or values.dtype.kind not in "biufSUM":
            raise InputError(f"the array {name!r} is not a list or a table of numbers or text")
        if values.dtype.kind == "S":
            return np.char.decode(values, errors="backslashreplace")
        native = np.float64 if values.dtype == np.longdouble else values.dtype.newbyteorder("=")
        values = values.astype(native, order="C", copy=False)
        return values[:, 0] if values.shape[1:] == (1,) else values

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        arrays = {names[at]: load(names[at]) for at in positions}
        lengths = {len(array) for array in arrays.values()}
        if len(lengths) > 1:
            counts = ", ".join(f"{name!r} has {len(array):,}" for name, array in arrays.items())
            raise InputError(f"the arrays differ in their number of rows: {counts}")
        step = batch_rows(sum(math.prod(array.shape[1:]) for array in arrays.values()))
        for start in range(0, max(lengths), step):
            yield pl.DataFrame({name: a[start : start + step] for name, a in arrays.items()})

    classes = [str(name) for name in load("classes").ravel()] if "classes" in shapes else []
    return Table(names, read, classes=classes)


def _claimed_shape(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> tuple[int, ...]:
    """NumPy sets memory aside for whatever shape an array claims, so that is checked first."""
    with archive.open(member) as content:
        if np.lib.format.read_magic(content) == (1, 0):
            shape, _, dtype = np.lib.format.read_array_header_1_0(content)
        else:
            shape, _, dtype = np.lib.format.read_array_header_2_0(content)
    name, size = member.filename[:-4], math.prod(shape) * dtype.itemsize
    if math.prod(shape[:1]) > MOST_ROWS or math.prod(shape[1:2]) > MOST_CLASSES:
        limit = f"{MOST_ROWS:,} rows and {MOST_CLASSES:,} classes"
        raise InputError(f"the array {name!r} has the shape {shape}, past the limit of {limit}")
    if size > MOST_ARRAY_BYTES:
        limit = f"{MOST_ARRAY_BYTES >> 30} GB"
        raise InputError(f"the array {name!r} is larger than the limit of {limit}; use Parquet")
    if size > member.file_size and not dtype.hasobject:
        raise InputError(f"the array {name!r} is cut short or damaged")
    return shape
