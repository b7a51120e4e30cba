"""A sheet of a spreadsheet, with each cell as the text that a CSV file would hold."""

import io
import re
import zipfile
from pathlib import Path

import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.classes import list_names
from shiftcert.readers.header import MOST_TITLE_LINES, HeaderTest, find_header
from shiftcert.readers.table import Table
from shiftcert.readers.text import MOST_DOCUMENT_BYTES

MOST_CELLS = 20_000_000
# A zip archive with one of these is a spreadsheet.
SPREADSHEET_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def of_sheet(path: Path, sheet: str | None, is_name: HeaderTest) -> Table:
    """Text stays text, and numbers keep all of their digits."""
    import fastexcel

    try:
        book = fastexcel.read_excel(_prepared(path))
        names = book.sheet_names
        if sheet is not None and sheet not in names:
            raise InputError(f"`sheet={sheet}` is not one of {list_names(names)}", option="sheet")
        chosen = names[0] if sheet is None else sheet
        texts, numbers = (
            book.load_sheet(chosen, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
            for dtype in ("string", "float")
        )
    except fastexcel.FastExcelError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"the spreadsheet is damaged or locked ({cause})") from error
    cells = pl.DataFrame(list(map(_exact, texts, numbers)))
    header = find_header(cells.head(2 * MOST_TITLE_LINES).fill_null("").rows(), is_name)
    notes = header.notes
    if sheet is None and len(names) > 1:
        notes.append(f"Of {len(names)} sheets, {chosen!r} is read; `sheet=` chooses another.")
    above = header.lines_above
    return Table(cells[above:].lazy(), header.names, first_line=above + 1, notes=notes)


def _exact(text: pl.Series, number: pl.Series) -> pl.Series:
    """As text, the library rounds a number to nine decimals."""
    rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
    return number.cast(pl.String).zip_with(rounded, text)


def _prepared(path: Path) -> bytes:
    """The workbook with errors such as #N/A as text, which the library would take for empty."""
    if not zipfile.is_zipfile(path):
        _check_size(path.stat().st_size)
        return path.read_bytes()
    copy = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(copy, "w") as prepared:
        _check_size(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            content = archive.read(name)
            if re.fullmatch(r"xl/worksheets/[^/]*\.xml", name):
                _check_extent(content)
                content = re.sub(rb"""( t=["'])e(["'])""", rb"\1str\2", content)
            prepared.writestr(name, content)
    return copy.getvalue()


def _check_size(size: int) -> None:
    if size > MOST_DOCUMENT_BYTES:
        limit = f"{MOST_DOCUMENT_BYTES >> 20} MB"
        raise InputError(f"the spreadsheet unpacks to more than the limit of {limit}; use CSV")


def _check_extent(sheet: bytes) -> None:
    """The library sets memory aside for every cell up to the farthest one that is filled."""
    columns, rows = b"A", 1
    for cell in re.finditer(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]+)(\d+)[^>/]*>""", sheet):
        if (len(cell[1]), cell[1]) > (len(columns), columns):
            columns = cell[1]
        rows = max(rows, int(cell[2]))
    width = sum(26**at * (letter - ord("A") + 1) for at, letter in enumerate(reversed(columns)))
    if width * rows > MOST_CELLS:
        raise InputError(
            f"a sheet reaches to column {columns.decode()} and row {rows:,}, past the limit of "
            f"{MOST_CELLS:,} cells. Delete any stray cells far from the table, or save it as CSV"
        )
