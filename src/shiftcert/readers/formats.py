"""Tell a table's format by its content, and hand it to the library that reads it."""

import json
import math
import os
import re
import shlex
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import numpy as np
import polars as pl
import pyarrow as pa
from xopen import xopen

from shiftcert.errors import InputError
from shiftcert.evaluation.classes import MOST_CLASSES
from shiftcert.readers.delimited import of_arff, of_csv
from shiftcert.readers.source import Source
from shiftcert.readers.spreadsheet import SPREADSHEET_MEMBERS, write_sheet
from shiftcert.readers.table import MOST_ROWS, HeaderTest, Table, batch_rows, of_polars
from shiftcert.readers.text import MOST_DOCUMENT_BYTES, Text, decode

MOST_ARRAY_BYTES = 8 * 2**30
_PARQUET, _FEATHER, _ZIP, _OLD_EXCEL = b"PAR1", b"ARROW1", b"PK\3\4", b"\xd0\xcf\x11\xe0"
# What the libraries raise for bytes that they cannot read.
_UNREADABLE = (
    EOFError,
    LZMAError,
    NotImplementedError,
    OSError,
    ValueError,
    pa.ArrowException,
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
            elif source.files == source.origin.paths != (Path(source.origin.name),):
                table = _of_parts(source.files, Path(source.origin.name), is_name, Path(scratch))
            else:
                table = _of_file(source.files[0], is_name, sheet, Path(scratch))
            yield table
    except InputError as error:
        error.source = source.origin.name
        if table is not None and error.row is not None:
            error.place = table.place(error.row)
        raise
    except _UNREADABLE as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) not in (None, 22):
            raise  # The machine's fault, such as a full disk, and not the file's.
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"{source.origin.name}: it is cut short or damaged ({cause})") from error


@contextmanager
def _content(path: Path) -> Iterator[Any]:
    # Opened by number, so that its content tells the compression and its name does not.
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0))
    with os.fdopen(descriptor, "rb") as stored, xopen(stored, "rb", threads=0) as content:
        yield content


def _of_file(path: Path, is_name: HeaderTest, sheet: str | None, scratch: Path) -> Table:
    with _content(path) as content:
        start = content.read(8)
    if not start.startswith((_PARQUET, _FEATHER, _ZIP, _OLD_EXCEL)):
        with _content(path) as content:
            return _of_text(decode(content, scratch / "text"), is_name)
    with path.open("rb") as stored:
        compressed = stored.read(8) != start
    if compressed:
        with _content(path) as content:
            path = _unpacked(content, scratch)
    if start.startswith(_PARQUET):
        return _of_parquet([path], [{}])
    if start.startswith(_FEATHER):
        return _of_feather(path)

    if start.startswith(_ZIP):
        with zipfile.ZipFile(path) as archive:
            members = [name for name in archive.namelist() if not re.search("/$|^__MACOSX", name)]
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError("the archive is locked with a password; unpack it first")
            if members and all(name.endswith(".npy") for name in members):
                return _of_npz(path, archive)
            if not SPREADSHEET_MEMBERS & set(members):
                if len(members) != 1:
                    raise InputError(f"the archive holds {len(members)} files, not one; unpack it")
                with archive.open(members[0]) as content:
                    return _of_text_or_file(content, is_name, sheet, scratch)
    notes = write_sheet(path, sheet, scratch / "sheet")
    with (scratch / "sheet").open("rb") as content:
        table = of_csv(decode(content, scratch / "text"), is_name, separators=",")
    table.notes += notes
    return table


def _of_text_or_file(content: Any, is_name: HeaderTest, sheet: str | None, scratch: Path) -> Table:
    """Text goes straight to the decoder, which stops at its limits."""
    start = content.peek(8)
    if start.startswith((_PARQUET, _FEATHER, _ZIP, _OLD_EXCEL)):
        if len(list(scratch.iterdir())) > 2:
            raise InputError("archives lie within archives; unpack them")
        return _of_file(_unpacked(content, scratch), is_name, sheet, scratch)
    return _of_text(decode(content, scratch / "text"), is_name)


def _unpacked(content: IO[bytes], scratch: Path) -> Path:
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
        shutil.copyfileobj(content, copy)
    return Path(copy.name)


def _of_text(text: Text, is_name: HeaderTest) -> Table:
    if text.is_json:
        return _of_json(text)
    if re.search(r"(?im)^@attribute\s", text.head) and re.search(r"(?im)^@relation", text.head):
        return of_arff(text)
    return of_csv(text, is_name)


def _of_json(text: Text) -> Table:
    """Any row may bring a new key, so the columns are inferred from all of them."""
    start = text.head.lstrip()
    if start.startswith("["):
        if not re.match(r"\[\s*\{", start):
            raise InputError("a JSON array must hold an object for each row")
        return of_polars(pl.read_json(text.path, infer_schema_length=None))
    if not re.search(r"\}\s*\n\s*\{", start) and text.path.stat().st_size <= MOST_DOCUMENT_BYTES:
        _refuse_rows_in_one_object(text.path)
    return of_polars(pl.scan_ndjson(text.path, infer_schema_length=None))


def _refuse_rows_in_one_object(path: Path) -> None:
    try:
        document = json.loads(path.read_bytes())
    except json.JSONDecodeError:
        return  # It has several objects after all.
    lists = _lists_of_objects(document, "d")
    if {"columns", "data"} <= document.keys():
        rows = "pl.DataFrame(d['data'], d['columns'], orient='row', strict=False)"
    elif lists:
        rows = f"pl.json_normalize({max(lists)[1]}, infer_schema_length=None)"
    elif document and all(isinstance(column, dict) for column in document.values()):
        rows = "pl.DataFrame({k: list(v.values()) for k, v in d.items()}, strict=False)"
    elif document and all(isinstance(column, list) for column in document.values()):
        rows = "pl.DataFrame(d, strict=False)"
    else:
        return  # It is a table of one row.
    program = (
        f"import json, sys, polars as pl; d = json.load(sys.stdin); print({rows}.write_ndjson())"
    )
    quoted = shlex.quote(program) if re.search(r'["$`\\!]', program) else f'"{program}"'
    raise InputError(
        "the rows lie inside one JSON object, but each must be an object on a line of its own. "
        f"This converts the file:\n  python -c {quoted} < FILE > rows.jsonl"
    )


def _lists_of_objects(value: Any, path: str) -> list[tuple[int, str]]:
    """The length of each, and how Python reaches it."""
    if isinstance(value, dict):
        return [f for key in value for f in _lists_of_objects(value[key], f"{path}[{key!r}]")]
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [(len(value), path)]
    return []


def _of_parts(files: Sequence[Path], root: Path, is_name: HeaderTest, scratch: Path) -> Table:
    """A folder such as day=3 gives its parts a column."""
    for path in files:
        with path.open("rb") as file:
            if file.read(4) == _PARQUET:
                continue
        if len(files) == 1:
            return _of_file(path, is_name, None, scratch)
        raise InputError(f"the parts of a table must all be Parquet, but {path.name!r} is not")
    shared = len(os.path.commonpath([root.absolute(), *(path.absolute() for path in files)]))
    folders = [
        re.findall(r"([^/\\=]+)=([^/\\]*)", str(p.absolute().parent)[shared:]) for p in files
    ]
    return _of_parquet(files, [{key: unquote(value) for key, value in f} for f in folders])


def _of_parquet(files: Sequence[Path], partitions: Sequence[dict[str, str]]) -> Table:
    """PyArrow reads a batch at a time however large the row groups, and takes any time zone."""
    import pyarrow.parquet as pq

    names: dict[str, None] = {}
    for path, partition in zip(files, partitions, strict=True):
        _refuse_joined_parquet(path)
        with pq.ParquetFile(path) as file:
            if file.metadata.num_rows > MOST_ROWS:
                raise InputError(f"there are more rows than the limit of {MOST_ROWS:,}")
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


def _of_feather(path: Path) -> Table:
    with pa.OSFile(str(path)) as file:
        cells = pa.ipc.open_file(file).read_all()

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        return map(_from_arrow, cells.select(positions).to_batches(batch_rows(len(positions))))

    return Table(cells.column_names, read)


def _from_arrow(batch: pa.RecordBatch) -> pl.DataFrame:
    """Polars refuses a zone such as +05:30, so times with a zone become ISO 8601 text."""
    for at, field in enumerate(batch.schema):
        if getattr(field.type, "tz", None):
            batch = batch.set_column(at, field.name, batch.column(at).cast(pa.string()))
    return pl.DataFrame(batch)


def _of_frame(frame: Any) -> Table:
    if not hasattr(frame, "iloc"):
        return of_polars(frame)
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    for name in levels:  # A named index counts as a column.
        frame = frame.assign(**{str(name): frame.index.get_level_values(name)})

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        columns = {str(at): _from_pandas(frame.iloc[:, at]) for at in positions}
        return pl.DataFrame(columns).iter_slices(batch_rows(len(positions)))

    return Table([str(name) for name in frame.columns], read)


def _from_pandas(cells: Any) -> pl.Series:
    """Mixed types, intervals, periods and times become the text that a CSV file would hold."""
    nested = any(isinstance(cell, list | dict | np.ndarray) for cell in cells.head(1))
    if cells.dtype.kind in "OMm" and not nested:
        cells = cells.astype("string")
    return pl.Series(pl.from_pandas(cells))


def _of_npz(path: Path, archive: zipfile.ZipFile) -> Table:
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
