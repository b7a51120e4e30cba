"""Tell a table's format by its content, and hand it to the library that reads it."""

import errno
import math
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from lzma import LZMAError
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import polars as pl
from xopen import xopen

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import as_frame
from shiftcert.readers.header import HeaderTest
from shiftcert.readers.source import Source
from shiftcert.readers.spreadsheet import SPREADSHEET_MEMBERS, of_sheet
from shiftcert.readers.table import Table
from shiftcert.readers.text import of_text

MOST_ROWS = 200_000_000
MOST_ARRAY_BYTES = 8 * 2**30

# Otherwise Polars refuses a whole file for one column in a time zone such as +05:30.
os.environ.setdefault("POLARS_IGNORE_TIMEZONE_PARSE_ERROR", "1")

_SLICE_ROWS = 2**20
_PARQUET, _FEATHER, _ZIP, _OLD_EXCEL = b"PAR1", b"ARROW1", b"PK\3\4", b"\xd0\xcf\x11\xe0"
_JOINED = (
    "several files are joined end to end, which hides all but the last. For Parquet parts, give "
    "their folder, or a quoted pattern such as 'parts/*.parquet'"
)
# What the libraries raise for bytes that they cannot read.
_UNREADABLE = (
    EOFError,
    LZMAError,
    OSError,
    RuntimeError,
    ValueError,
    pl.exceptions.PanicException,
    pl.exceptions.PolarsError,
    zipfile.BadZipFile,
    zlib.error,
)


@contextmanager
def open_table(source: Source, is_name: HeaderTest, sheet: str | None = None) -> Iterator[Table]:
    """An `InputError` that is raised meanwhile is given the file's name and its row's place."""
    table = None
    try:
        with tempfile.TemporaryDirectory(prefix="shiftcert-") as scratch:
            if source.frame is not None:
                table = _of_frame(source.frame)
            elif source.root and (len(source.files) > 1 or _is_parquet(source.files[0])):
                table = _of_parquet(source.files, source.root)
            else:
                table = _of_file(source.files[0], Path(scratch), is_name, sheet)
            yield table
    except InputError as error:
        error.source = source.origin.name
        if table and error.row is not None:
            error.place = table.place(error.row)
        raise
    except _UNREADABLE as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        reason = "it cannot be read, and may be cut short or damaged"
        if table and table.separator:
            reason = "a row has more cells than the header, or a stray quotation mark"
        cause = str(error).partition("\n")[0][:200]
        unreadable = InputError(f"{reason} ({cause})")
        unreadable.source = source.origin.name
        raise unreadable from error


def _of_file(path: Path, scratch: Path, is_name: HeaderTest, sheet: str | None) -> Table:
    with ExitStack() as stack:
        content = _unpacked(path, stack)
        start = content.read(8)
        content.seek(0)
        if start.startswith(b"\x93NUMPY"):
            raise InputError("an .npy file has one array; save labels and outputs with numpy.savez")
        if not start.startswith((_PARQUET, _FEATHER, _ZIP, _OLD_EXCEL)):
            return of_text(content, scratch / "text", is_name)
        with path.open("rb") as stored:
            packed = stored.read(8) != start
        if packed:
            path = scratch / "unpacked"
            with path.open("wb") as copy:
                shutil.copyfileobj(content, copy)
    if start.startswith(_PARQUET):
        return _of_parquet([path], path.parent)
    if start.startswith(_FEATHER):
        _refuse_joined(path, _FEATHER)
        return _in_local_time(pl.scan_ipc(path, glob=False))
    if start.startswith(_ZIP) and not SPREADSHEET_MEMBERS.intersection(_members(path)):
        return _of_npz(path)
    return of_sheet(path, sheet, is_name)


def _unpacked(path: Path, stack: ExitStack) -> Any:
    """The bytes of a file, decompressed, or those of the one file in a zip archive."""
    members = _members(path) if zipfile.is_zipfile(path) else []
    if len(members) == 1 and not members[0].endswith(".npy"):
        return stack.enter_context(stack.enter_context(zipfile.ZipFile(path)).open(members[0]))
    # Opened by number, so that its content tells the compression and its name does not.
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    stored = stack.enter_context(os.fdopen(descriptor, "rb"))
    return stack.enter_context(xopen(stored, "rb", threads=0))


def _members(path: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        if min((member.header_offset for member in archive.infolist()), default=0) > len(_ZIP):
            raise InputError(_JOINED)
        return [name for name in archive.namelist() if not re.search("/$|^__MACOSX", name)]


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == _PARQUET


def _of_parquet(files: Sequence[Path], root: Path) -> Table:
    slices, total = [], 0
    for path in files:
        if not _is_parquet(path):
            raise InputError(f"all parts must be Parquet, but {path.name!r} is not, or is empty")
        _refuse_joined(path, _PARQUET)
        part = pl.scan_parquet(path, glob=False, hive_partitioning=False)
        part = _with_partitions(part, path.parent.relative_to(root))
        length = part.select(pl.len()).collect().item()
        total += length
        if total > MOST_ROWS:
            raise InputError(f"there are more rows than the limit of {MOST_ROWS:,}")
        # Polars reads far ahead within one scan, but takes the members of a concat in turn.
        slices += [part.slice(at, _SLICE_ROWS) for at in range(0, max(length, 1), _SLICE_ROWS)]
    return _in_local_time(pl.concat(slices, how="diagonal_relaxed"))


def _with_partitions(part: pl.LazyFrame, folder: Path) -> pl.LazyFrame:
    """A folder such as day=3 gives its rows a column of text, unless they have that column.

    Polars would also heed the folders above the table's own, and read 1.1 and 1.10 as one.
    """
    for name in folder.parts:
        key, is_partition, value = map(unquote, name.partition("="))
        if is_partition and key not in part.collect_schema():
            cell = None if value == "__HIVE_DEFAULT_PARTITION__" else value
            part = part.with_columns(pl.lit(cell, pl.String).alias(key))
    return part


def _refuse_joined(path: Path, mark: bytes) -> None:
    """A file of Parquet or Feather starts and ends with its format's mark."""
    with path.open("rb") as file:
        end = b""
        while block := file.read(2**20):
            if b"\0" + 2 * mark in end + block:
                raise InputError(_JOINED)
            end = block[-2 * len(mark) :]


def _in_local_time(cells: pl.LazyFrame) -> Table:
    """Polars cannot work in a time zone such as +05:30, so those times lose theirs."""
    for at, dtype in enumerate(cells.collect_schema().dtypes()):
        if isinstance(dtype, pl.Datetime) and (dtype.time_zone or "").startswith(("+", "-")):
            offset = datetime.strptime(str(dtype.time_zone), "%z").utcoffset()
            in_utc = pl.nth(at).cast(pl.Int64).cast(pl.Datetime(dtype.time_unit))
            cells = cells.with_columns(in_utc + offset)
    return Table.of(cells)


def _of_frame(frame: Any) -> Table:
    if not hasattr(frame, "iloc"):
        return Table.of(frame.lazy())
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    frame = frame.reset_index(levels) if levels else frame  # A named index counts as a column.
    columns = {str(at): _from_pandas(frame.iloc[:, at]) for at in range(frame.shape[1])}
    return Table(pl.LazyFrame(columns), [str(name).strip() for name in frame.columns])


def _from_pandas(cells: Any) -> pl.Series:
    """Anything but numbers and arrays becomes the text that a CSV file would hold."""
    holds_vectors = any(isinstance(cell, np.ndarray) and cell.ndim == 1 for cell in cells.head(1))
    is_text = cells.dtype.kind not in "biuf" and not holds_vectors
    try:
        return pl.Series(pl.from_pandas(cells.astype("string") if is_text else cells))
    except (TypeError, ValueError):  # Such a column, as of images, is refused only if it is used.
        return pl.Series(list(cells), dtype=pl.Object)


def _of_npz(path: Path) -> Table:
    """Each array is a column, and ``classes`` names the outputs. Nothing is ever unpickled."""
    members = _members(path)
    if not members or not all(name.endswith(".npy") for name in members):
        raise InputError(f"the archive holds {len(members)} files, not one table; unpack it")
    with zipfile.ZipFile(path) as archive:
        names = [name[:-4] for name in members if _is_column(archive, name)]
    with np.load(path, allow_pickle=False) as stored:
        arrays = {name: stored[name] for name in names}
    classes = arrays.pop("classes", np.array([])).astype(str).ravel().tolist()
    return replace(Table.of(as_frame(arrays).lazy()), classes=classes)


def _is_column(archive: zipfile.ZipFile, member: str) -> bool:
    """NumPy sets memory aside for whatever shape an array claims, so that is checked first."""
    with archive.open(member) as content:
        if np.lib.format.read_magic(content) == (1, 0):
            shape, _, dtype = np.lib.format.read_array_header_1_0(content)
        else:
            shape, _, dtype = np.lib.format.read_array_header_2_0(content)
    if len(shape) not in (1, 2):
        return False
    if dtype.hasobject:
        raise InputError(
            f"the array {member[:-4]!r} holds pickled Python objects, which are never loaded; "
            "save it with .astype(str) or .astype(float)"
        )
    if shape[0] > MOST_ROWS or math.prod(shape) * dtype.itemsize > MOST_ARRAY_BYTES:
        limit = f"{MOST_ROWS:,} rows or {MOST_ARRAY_BYTES >> 30} GB"
        raise InputError(f"the array {member[:-4]!r} of shape {shape} is past the limit of {limit}")
    return True
