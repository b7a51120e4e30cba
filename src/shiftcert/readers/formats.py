"""Tell a table's format from its first bytes, so that its name does not matter."""

import io
import re
import zipfile
from collections.abc import Callable
from typing import IO

import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers import limits
from shiftcert.readers.delimited import DelimitedTable
from shiftcert.readers.frames import PandasTable, PolarsTable
from shiftcert.readers.json_lines import JsonTable
from shiftcert.readers.npz import NpzTable
from shiftcert.readers.source import Source, open_source
from shiftcert.readers.table import Table, listed
from shiftcert.readers.text import Text

IsWanted = Callable[[str], bool]
_FORMATS = "CSV, Parquet, Feather, JSON Lines, a spreadsheet or .npz"
_JOINED = "several files are joined end to end, which hides all but one; save their rows as one"
_REFUSED = {
    rb"\x93NUMPY": (
        "a .npy file holds one array, which may be pickled, and is not read; save labels and "
        "outputs together with numpy.savez(path, labels=..., probs=...)"
    ),
    rb"\x80[\x02-\x05]": f"pickles are never loaded, since they can run code; save as {_FORMATS}",
}


def open_table(source: Source, is_wanted: IsWanted, sheet: str | None = None) -> Table:
    """Open a table of any supported format. ``is_wanted`` recognises the names in a header."""
    if source.frame is not None:
        kind = PandasTable if hasattr(source.frame, "iloc") else PolarsTable
        return kind(source.name, source.frame)
    if source.parts:
        return _open_parts(source)
    start = source.start(8)
    if start.startswith(b"PAR1"):
        from shiftcert.readers.parquet import ParquetTable  # pyarrow is slow to import

        return ParquetTable(source)
    if start.startswith((b"ARROW1", b"\xff\xff\xff\xff")):
        return _open_arrow(source)
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _open_archive(source, is_wanted, sheet)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return _open_spreadsheet(source, is_wanted, sheet)
    for pattern, problem in _REFUSED.items():
        if re.match(pattern, start):
            raise InputError(f"{source.name}: {problem}")
    text = Text(source)
    if re.match(r'\s*((#|//|```).*\s*)?(\{\s*["}]|\[\s*[\[\]{])', text.start):
        return JsonTable(text)
    if re.match(r".*[\0-\x08]", text.start):
        raise InputError(f"{source.name}: this is not {_FORMATS}")
    return DelimitedTable(text, is_wanted)


def _open_arrow(source: Source) -> Table:
    import pyarrow as pa

    with source.open() as content:
        data = content.read()
    if data.startswith(b"ARROW1"):
        frame, joined = pl.read_ipc(data), b"\0ARROW1ARROW1" in data
    else:
        frame = pl.DataFrame(pa.ipc.open_stream(stream := pa.BufferReader(data)).read_all())
        joined = stream.tell() < len(data)
    if joined:
        raise InputError(f"{source.name}: {_JOINED}")
    return PolarsTable(source.name, frame)


def _open_parts(source: Source) -> Table:
    for path in source.parts:
        with open_source(path) as part:
            if part.start(4) != b"PAR1":
                raise InputError(
                    f"{source.name}: a directory or pattern must hold only Parquet parts, but "
                    f"{path.name!r} is not one. Name one file, or join parts of text with cat."
                )
    parts = pl.scan_parquet(list(source.parts), glob=False, hive_partitioning=True)
    table = PolarsTable(source.name, parts)
    table.notes.append(f"Files read: {listed([path.name for path in source.parts], 3)}.")
    return table


def _open_archive(source: Source, is_wanted: IsWanted, sheet: str | None) -> Table:
    with source.open() as content, zipfile.ZipFile(content) as archive:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        if min((member.header_offset for member in archive.infolist()), default=0):
            raise InputError(f"{source.name}: {_JOINED}")
    names = [name for name in sizes if not re.search(r"/$|^__MACOSX/|\.DS_Store$", name)]
    if {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & sizes.keys():
        if sum(sizes.values()) > limits.DOCUMENT_BYTES:
            raise InputError(
                f"{source.name}: a spreadsheet is read up to {limits.DOCUMENT_BYTES >> 20} MB, "
                "unpacked; save the sheet as CSV"
            )
        return _open_spreadsheet(source, is_wanted, sheet)
    if any(name.endswith("data.pkl") for name in names):
        raise InputError(f"{source.name}: torch files hold pickles and are not read; use .npz")
    if any(name.endswith(".npy") for name in names):
        return NpzTable(source)
    if len(names) != 1 or names[0].lower().endswith(".zip"):
        raise InputError(f"{source.name}: this is a zip archive of {listed(names)}; unpack it")

    def member() -> IO[bytes]:
        assert source.stored is not None
        with source.stored() as stored:
            return zipfile.ZipFile(io.BytesIO(stored.read())).open(names[0])

    return open_table(Source(source.name, member), is_wanted, sheet)


def _open_spreadsheet(source: Source, is_wanted: IsWanted, sheet: str | None) -> Table:
    """A sheet is read as the CSV file that it would be saved as, titles and totals included."""
    import fastexcel

    with source.open() as content:
        book = fastexcel.read_excel(content.read())

        def cells(name: str, kind: "fastexcel.DType") -> pl.DataFrame:
            return book.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()

        sheets = {name: cells(name, "string") for name in book.sheet_names if sheet in (None, name)}
        filled = [name for name, frame in sheets.items() if frame.height] or list(sheets)
        tops = {name: sum(sheets[name].head(limits.TITLE_LINES).rows(), ()) for name in filled}
        fitting = [name for name in filled if any(map(is_wanted, filter(None, tops[name])))]
        if len(fitting := fitting or filled) != 1:
            problem = f"the sheets are {listed(book.sheet_names)}; name one with `sheet=`"
            raise InputError(f"{source.name}: {problem}", option="sheet")
        # As text, a fraction is rounded to nine decimals.
        pairs = zip(sheets[fitting[0]], cells(fitting[0], "float"), strict=True)
        exact = [n.cast(pl.String).zip_with((n % 1 > 0).fill_null(False), t) for t, n in pairs]
        saved = pl.DataFrame(exact).write_csv(include_header=False).encode()
    name = source.name + f", sheet {fitting[0]!r}" * (len(book.sheet_names) > 1)
    return DelimitedTable(Text(Source(name, lambda: io.BytesIO(saved))), is_wanted)
