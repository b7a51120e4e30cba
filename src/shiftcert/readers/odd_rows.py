"""Lines of text that are no row of data, or are several. Frames have the columns "0", "1"..."""

import math
import re
from collections.abc import Collection, Sequence

import polars as pl

from shiftcert.readers.table import Table

LINE = "line"
_FENCE = "```"  # below a table that was copied from Markdown
_TOTALS = re.compile(r"\s*((grand )?totals?|sum|average):?\s*", re.IGNORECASE)
_QUOTED = re.compile(r' *"([^"]|"")*"')
_NUMBER = re.compile(r"\s*[+-]?[.,]?\d[\d\s.,:/%eETZ+-]*")  # or a date


def without_empty_rows(table: Table, frame: pl.DataFrame, used: str) -> pl.DataFrame:
    """Drop rows with nothing in any cell."""
    column = frame[used]
    if not column.has_nulls() and (
        column.dtype != pl.String or not column.str.strip_chars().is_in(["", _FENCE]).any()
    ):
        return frame
    cells = pl.exclude(LINE).cast(pl.String).str.strip_chars().fill_null("")
    empty = pl.all_horizontal(cells.is_in(["", _FENCE]))
    if len(table.columns) == 1:  # A missing value is then saved as "", or as a blank line.
        last_value = pl.col(LINE).filter(~empty).max().fill_null(0)
        empty &= (pl.col(LINE) > last_value) & pl.col(used).cast(pl.String).ne_missing("")
    return frame.filter(~empty)


def without_headers(table: Table, frame: pl.DataFrame, used: str) -> pl.DataFrame:
    """Drop the header where joined files repeat it. One that differs would mix up the columns."""
    if frame[used].dtype != pl.String or pl.Float64 in frame.dtypes:
        return frame
    header = [name.lower() for name in table.header]
    names = pl.Series([name for name in header if name], dtype=pl.String).implode()
    cells = frame[used].unique().str.strip_chars().str.to_lowercase()
    if not cells.is_in(names).any():
        return frame
    tidy = frame.select(LINE, pl.exclude(LINE).str.strip_chars().str.to_lowercase().fill_null(""))
    lines, named = [], sum(map(bool, header))
    suspects = tidy.filter(pl.sum_horizontal(pl.exclude(LINE).is_in(names)) * 2 >= named)
    for line, *row in suspects.iter_rows():
        if row == header:
            lines.append(line)
        elif len(set(row) & set(header) - {""}) * 2 > named:
            raise table.error(
                f"line {line} is a second header, whose columns differ from the first one's. Join "
                "the files by column name, or give each the same columns in the same order."
            )
    return frame.filter(~pl.col(LINE).is_in(lines))


def check_for_totals(table: Table, frame: pl.DataFrame, used: Collection[str]) -> None:
    """A spreadsheet's last row of sums could otherwise pass for one more example."""
    for line, *cells in frame.tail(1).iter_rows():
        for index, cell in enumerate(cells):
            word = isinstance(cell, str) and _TOTALS.fullmatch(cell)
            if not word or (frame[str(index)] == cell).sum() > 1:
                continue
            leads, mean = not any(cells[:index]), word[1].lower() == "average"
            if (
                str(index) in used
                or (leads and not mean)
                or _ends_in_summary(frame.select(list(used)), mean=mean)
            ):
                raise table.error(f"line {line} looks like a row of totals; remove it")
            if leads:
                table.notes.append(f"Line {line} starts with {cell!r}, but counts as data.")


def _ends_in_summary(frame: pl.DataFrame, *, mean: bool) -> bool:
    """Whether the last row's numbers are the rounded means, or sums, of the rows above."""
    text = pl.all().cast(pl.String).str.strip_chars().str.replace(",", ".", literal=True)
    varies = False
    for column in frame.select(text.cast(pl.Float64, strict=False)):
        above, last = column.head(-1).drop_nulls().to_numpy(), column[-1]
        if last is None or not above.size:
            continue
        if not math.isclose(last, above.mean() if mean else above.sum(), abs_tol=0.0051):
            return False
        varies |= bool((above != last).any())
    return varies


def escape_stray_quotes(text: str, width: int) -> str:
    """Many programs write tabs without any quoting: where each line is whole, a quote is text."""
    rows = [line.split("\t") for line in text.split("\n")] if '"' in text and width > 1 else []
    if not rows or any(len(cells) != width for cells in rows if "".join(cells).strip()):
        return text

    def escaped(cell: str) -> str:
        if '"' not in cell or _QUOTED.fullmatch(cell):
            return cell
        return '"' + cell.replace('"', '""') + '"'

    return "\n".join("\t".join(map(escaped, cells)) for cells in rows)


def refuse_joined_rows(
    table: Table,
    frame: pl.DataFrame,
    used: Sequence[int],
    separator: str,
    spans: Sequence[range],
    joined: Sequence[Sequence[str]],
) -> None:
    """Tell a cell that spans several lines from rows that two stray quotation marks have joined.

    One line of a true multi-line row may well look whole: the one that holds the other cells.
    """
    known = {at: set(frame[str(at)].drop_nulls().str.strip_chars()) for at in used}
    wordy = {at for at in used if any(cell and not _NUMBER.fullmatch(cell) for cell in known[at])}

    def fits(cell: str, at: int) -> bool:
        # Prose has a space after its commas; a class that no other row has is likely one word.
        is_word = at in wordy and cell.split() == [cell]
        return is_word or cell.strip() in known[at] or bool(_NUMBER.fullmatch(cell))

    for span, lines in zip(spans, joined, strict=True):
        rows = (line.replace('"', "").split(separator) for line in lines)
        whole = [row for row in rows if len(row) == len(table.columns)]
        if sum(all(fits(row[at], at) for at in used) for row in whole) > 1:
            raise table.error(
                f"quotation marks join lines {span[0]} to {span[-1]} into one row, but they look "
                "like separate rows. Remove the stray marks or, if it is one row, save the table "
                "as Parquet or JSON Lines."
            )
