"""Tell a table's format by its content, and hand it to the library that reads it."""

import errno
import os
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any

import polars as pl
import pyarrow as pa
from xopen import xopen

from shiftcert.errors import InputError
from shiftcert.readers.columnar import is_parquet, of_feather, of_frame, of_npz, of_parquet
from shiftcert.readers.delimited import of_arff, of_csv
from shiftcert.readers.json_rows import of_json
from shiftcert.readers.source import Source
from shiftcert.readers.spreadsheet import SPREADSHEET_MEMBERS, write_sheet
from shiftcert.readers.table import HeaderTest, Table
from shiftcert.readers.text import Text, decode

_PARQUET, _FEATHER, _ZIP, _OLD_EXCEL = b"PAR1", b"ARROW1", b"PK\3\4", b"\xd0\xcf\x11\xe0"
# What the libraries raise for bytes that they cannot read.
_UNREADABLE = (
    EOFError,
    LZMAError,
    NotImplementedError,
    OSError,
    RecursionError,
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
            with _blaming_the_file():
                if source.frame is not None:
                    table = of_frame(source.frame)
                elif source.in_parts and (len(source.files) > 1 or is_parquet(source.files[0])):
                    table = of_parquet(source.files, Path(source.origin.name))
                else:
                    table = _of_file(source.files[0], is_name, sheet, Path(scratch))
            table.read = partial(_read_or_blame, table.read)
            yield table
    except InputError as error:
        error.source = source.origin.name
        if table is not None and error.row is not None:
            error.place = table.place(error.row)
        raise


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except _UNREADABLE as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        cause = str(error).partition("\n")[0][:200]
        raise InputError(f"it is cut short or damaged ({cause})") from error


def _read_or_blame(read: Callable, positions: Sequence[int]) -> Iterator[pl.DataFrame]:
    with _blaming_the_file():
        yield from read(positions)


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
        return of_parquet([path], path)
    if start.startswith(_FEATHER):
        return of_feather(path)

    if start.startswith(_ZIP):
        with zipfile.ZipFile(path) as archive:
            members = [name for name in archive.namelist() if not re.search("/$|^__MACOSX", name)]
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise InputError("the archive is locked with a password; unpack it first")
            if members and all(name.endswith(".npy") for name in members):
                return of_npz(path, archive)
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
        return of_json(text)
    if re.search(r"(?im)^@attribute\s", text.head) and re.search(r"(?im)^@relation", text.head):
        return of_arff(text)
    return of_csv(text, is_name)
