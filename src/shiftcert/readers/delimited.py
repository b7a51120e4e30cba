"""CSV and its kin. PyArrow reads them, since Polars can lose rows at a stray quotation mark."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl
import pyarrow as pa
from pyarrow import csv as arrow_csv

from shiftcert.errors import InputError
from shiftcert.readers.table import HeaderTest, Table
from shiftcert.readers.text import MOST_DOCUMENT_BYTES, Text, decode

MOST_TITLE_LINES = 200
_NUMBER = re.compile(r"\s*[+-]?\d*[.,]?\d+([eE][+-]?\d+)?\s*")
_ARFF_VALUE = re.compile(r"""\s*(?:'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([^,]*))\s*(?:,|$)""")


@dataclass(frozen=True)
class _Reading:
    """The first lines as one separator splits them.

    Attributes:
        rows: Each line that is not empty, after the number of lines above it.
        width: The usual number of cells.
        at: The header's position in ``rows``, or else that of the first row of the usual width.
        known: How many of that row's cells are names that could be used.
    """

    separator: str
    rows: list[tuple[int, list[str]]]
    width: int
    at: int
    known: int

    @property
    def merit(self) -> tuple:
        regular = sum(len(cells) == self.width for _, cells in self.rows)
        fits = len(self.rows[self.at][1]) == self.width
        return self.known, fits, self.width > 1, regular


def of_csv(text: Text, is_name: HeaderTest, separators: str = "\t;|, ") -> Table:
    """The header is the line with the most usable names, among those as wide as the rest."""
    if not re.search("[\t;|,]", text.head) and re.search(r"(?m)  |^ ", text.head):
        text = _without_padding(text)
    readings = [r for separator in separators if (r := _split(text.head, separator, is_name))]
    if not readings:
        raise InputError("there are no rows")
    reading = max(readings, key=lambda reading: reading.merit)
    titles = [cells for _, cells in reading.rows[: reading.at]]
    (line, header), *below = reading.rows[reading.at :]
    body = [cells for _, cells in below if len(cells) == reading.width]
    _check_titles(titles, reading.width)

    if not reading.known and _is_data(header, body):
        header = [""] * reading.width
    else:
        header[0] = header[0].removeprefix("#")  # as numpy.savetxt writes it
        line += 1 + "".join(header).count("\n")
        header = _fitted(header, body)
    table = _streamed(text, header, line, reading.separator)
    table.semicolons = reading.separator == ";"
    if titles:
        table.notes.append(f"Lines above the table are left out: {len(titles):,}.")
    return table


def _without_padding(text: Text) -> Text:
    """Columns that are lined up with spaces, with one space between them."""
    content = re.sub(rb"(?m)^ +| +$| +(?= )", b"", text.path.read_bytes())
    return decode(io.BytesIO(content), text.path)


def _split(head: str, separator: str, is_name: HeaderTest) -> _Reading | None:
    csv.field_size_limit(2**30)
    reader, rows, line = csv.reader(io.StringIO(head), delimiter=separator), [], 0
    for cells in reader:
        if any(cell.strip() for cell in cells):
            rows.append((line, cells))
        line = reader.line_num
    if not rows:
        return None
    widths = Counter(len(cells) for _, cells in reversed(rows[len(rows) // 2 :]))
    width = max(widths, key=lambda width: (widths[width], width))
    known = {}
    for at, (line, cells) in enumerate(rows):
        if line > MOST_TITLE_LINES:
            break
        words = [cell for cell in cells[:50] + cells[50:][-50:] if any(map(str.isalpha, cell))]
        count = sum(is_name(word.removeprefix("#")) for word in words)
        # One usable name may be a title, but two between commas are not.
        if len(cells) in (width, width - 1) or (count > 1 and separator != " "):
            known[at] = count
    at = max(known, key=lambda at: known[at], default=0)
    if not known.get(at):
        at = _first_full_row([cells for _, cells in rows], width)
    return _Reading(separator, rows, width, at, known.get(at, 0))


def _first_full_row(rows: Sequence[list[str]], width: int) -> int:
    """A spreadsheet pads its titles with empty cells. R leaves out the first cell of its header."""
    for at, cells in enumerate(rows):
        filled = sum(bool(cell.strip()) for cell in cells)
        if len(cells) in (width, width - 1) and filled >= min(2, width):
            return at
    return 0


def _is_data(first: Sequence[str], body: Sequence[list[str]]) -> bool:
    """Whether a first row without usable names is like the rows below it."""
    if any(re.fullmatch(r"\s*-?\d*[.,]\d+\s*", cell) for cell in first):
        return True
    for at, cell in enumerate(first):
        if not _NUMBER.fullmatch(cell) and all(cells[at] != cell for cells in body):
            return False
    return True


def _fitted(header: list[str], body: Sequence[list[str]]) -> list[str]:
    """Allows for a separator that ends only the header or only the rows, and for R's row names."""
    if body and len(header) > len(body[0]) and not any(header[len(body[0]) :]):
        return header[: len(body[0])]
    if body and len(header) < len(body[0]):
        if not any(cells[-1].strip() for cells in body):
            return [*header, ""]
        if len({cells[0] for cells in body}) == len(body):
            return ["", *header]
    return header


def _check_titles(titles: Sequence[list[str]], width: int) -> None:
    if len(titles) > MOST_TITLE_LINES:
        raise InputError(f"more lines lie above the header than the limit of {MOST_TITLE_LINES}")
    full = [cells for cells in titles if len(cells) == width and all(cells)]
    if len(full) > 10 or any(all(map(_NUMBER.fullmatch, cells)) for cells in full):
        raise InputError("there are rows above the header; move it to the top")


def _streamed(text: Text, header: Sequence[str], lines_above: int, separator: str) -> Table:
    names = [str(at) for at in range(len(header))]
    block_size = max(2**21, text.longest_line + 2**10)
    options = (
        arrow_csv.ReadOptions(column_names=names, skip_rows=lines_above, block_size=block_size),
        arrow_csv.ParseOptions(
            delimiter=separator, newlines_in_values=text.has_quotes, ignore_empty_lines=False
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        start = 0
        try:
            for batch in arrow_csv.open_csv(pa.OSFile(str(text.path)), *options):
                frame = pl.DataFrame(batch)
                if text.has_quotes:
                    _refuse_joined_rows(frame, separator, lines_above + start)
                start += len(frame)
                chosen = [frame.to_series(at) for at in positions]
                yield pl.DataFrame([*chosen, _holds_data(frame, header)])
        except pa.ArrowInvalid:
            _explain_failure(text, len(header), lines_above, separator)
            raise

    return Table(header, read, typed=False, place=lambda row: f"line {lines_above + row + 1:,}")


def _explain_failure(text: Text, width: int, lines_above: int, separator: str) -> None:
    """PyArrow does not say on which line it stopped."""
    with text.path.open(encoding="utf-8", newline="") as file:
        reader = csv.reader(itertools.islice(file, lines_above, None), delimiter=separator)
        line = lines_above + 1
        for cells in reader:
            if cells and len(cells) != width:
                raise InputError(
                    f"line {line:,} has {len(cells):,} cells, where the header has {width:,}: "
                    f"{separator.join(cells)[:60]!r}. Mend or delete it. A cell that holds "
                    f"{separator!r} needs a quotation mark at each end"
                )
            line = lines_above + reader.line_num + 1
    if not reader.line_num:
        raise InputError("there are no rows")


def _holds_data(frame: pl.DataFrame, header: Sequence[str]) -> pl.Series:
    """False for a row that is empty or repeats the header. The first columns usually settle it."""
    empty = repeats = pl.repeat(True, len(frame), eager=True)
    for cells, name in zip(frame, header, strict=True):
        if empty.any():
            empty = empty & (cells.str.strip_chars() == "")
        if repeats.any():
            repeats = repeats & (cells == name)
        if not empty.any() and not repeats.any():
            break
    return (~empty & ~repeats).alias("keep")


def _refuse_joined_rows(frame: pl.DataFrame, separator: str, lines_above: int) -> None:
    """Two stray quotation marks make one cell of the end of a row, whole rows, and a start."""
    mark = f"[{separator}]"
    # Prose has a space after a comma, and cells seldom do.
    cell = f"(?:[^\\n {separator}][^\\n{separator}]*)?"
    for at, cells in enumerate(frame):
        if not cells.str.contains("\n", literal=True).any():
            continue
        after, before = frame.width - 1 - at, at
        whole = f"\\n{cell}(?:{mark}{cell}){{{frame.width - 1}}}"
        pattern = f"^[^\\n{separator}]*(?:{mark}{cell}){{{after}}}(?:{whole}|\\n)*"
        joined = cells.str.contains(f"{pattern}\\n{cell}(?:{mark}{cell}){{{before}}}\\n?$")
        if joined.any():
            line = lines_above + int(joined.arg_true()[0]) + 1
            reason = f"a stray quotation mark in line {line:,} joins several rows into one cell"
            raise InputError(f"{reason}; delete it")


def of_arff(text: Text) -> Table:
    """ARFF is CSV with its own header and quotes. SciPy's reader refuses columns of strings."""
    if text.path.stat().st_size > MOST_DOCUMENT_BYTES:
        raise InputError(f"an ARFF file is larger than the limit of {MOST_DOCUMENT_BYTES >> 20} MB")
    header: list[str] = []
    copy, in_data = io.StringIO(), False
    writer = csv.writer(copy, lineterminator="\n")
    for line in map(str.strip, text.path.read_text(encoding="utf-8").split("\n")):
        attribute = re.match(r"""(?i)@attribute\s+('[^']*'|"[^"]*"|\S+)""", line)
        if attribute:
            header.append(attribute[1].strip("'\""))
        if in_data and line.startswith("{"):
            raise InputError("sparse ARFF is not read; save the table as CSV")
        if in_data and line and not line.startswith("%"):
            values = _ARFF_VALUE.findall(line)[:-1]
            quoted = [re.sub(r"\\(.)", r"\1", single or double) for single, double, _ in values]
            bare = [re.sub(r"^\?$", "", value.strip()) for _, _, value in values]
            writer.writerow(a or b for a, b in zip(quoted, bare, strict=True))
        else:
            copy.write("\n")  # so that lines keep their numbers
        in_data = in_data or line.lower() == "@data"
    return _streamed(decode(io.BytesIO(copy.getvalue().encode()), text.path), header, 0, ",")
