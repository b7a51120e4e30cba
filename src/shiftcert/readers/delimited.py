"""CSV, TSV and their kin. Polars parses regular blocks; the csv module says where others fail."""

import csv
import io
import itertools
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers import limits, odd_rows
from shiftcert.readers.header import find_header
from shiftcert.readers.odd_rows import LINE
from shiftcert.readers.table import BATCH_CELLS, HEAD_ROWS, Table
from shiftcert.readers.text import Text, decoded

_HEAD_BYTES = 2**16


class DelimitedTable(Table):
    """Text with one row a line. ``is_wanted`` recognises the names in its header.

    Frames are keyed by position until the end, as `odd_rows` takes them.
    """

    def __init__(self, text: Text, is_wanted: Callable[[str], bool]) -> None:
        super().__init__(text.source.name)
        csv.field_size_limit(limits.LINE_BYTES)
        self._text = text
        self._long_rows: list[range] = []
        start = decoded(next(text.blocks(_HEAD_BYTES), b""))
        lines = start.split("\n", limits.TITLE_LINES + 2)[: limits.TITLE_LINES + 2]
        if not "".join(lines).strip():
            raise self.error(f"the file is empty, or its first {limits.TITLE_LINES} lines are")
        widest = max(map(next(filter(str.strip, lines)).count, ",;\t| "))
        self.check_limit("columns", widest, limits.COLUMNS)
        self._header = header = find_header(lines, is_wanted)
        self._describe(header.names)
        self.notes += header.notes
        self.semicolons = header.separator == ";"
        # Polars takes a quote that follows a space as part of the cell.
        self._padded = header.separator == " " or f'{header.separator} "' in start

    def head(self, names: Sequence[str]) -> pl.DataFrame:
        return pl.DataFrame([self._head[str(self._position[name])].alias(name) for name in names])

    @cached_property
    def _head(self) -> pl.DataFrame:
        """Faults are left for the full reading, which can say where they are."""
        with suppress(InputError):
            for frame in self._frames(self._schema(()), (), _HEAD_BYTES):
                return odd_rows.without_empty_rows(self, frame.head(HEAD_ROWS), "0")
        return pl.DataFrame(schema=self._schema(()))

    def _schema(self, numbers: Sequence[str]) -> dict[str, type[pl.DataType]]:
        as_text = dict.fromkeys(map(str, range(len(self.columns))), pl.String)
        return {**as_text, **{str(self._position[name]): pl.Float64 for name in numbers}}

    def aside(self, names: Sequence[str]) -> Iterator[pl.DataFrame]:
        return self._read((), names, checked=False)

    def _read(
        self, numbers: Sequence[str], texts: Sequence[str], *, checked: bool = True
    ) -> Iterator[pl.DataFrame]:
        kept = {str(self._position[name]): name for name in [*numbers, *texts]}
        self._blank, long_rows = 0, self._long_rows
        long_rows.clear()
        for frame in self._frames(self._schema(numbers), list(map(int, kept)) * checked):
            parsed = frame.height
            frame = odd_rows.without_empty_rows(self, frame, next(iter(kept)))
            self._count_blank(parsed - 2 * frame.height)
            frame = odd_rows.without_headers(self, frame, next(iter(kept)))
            if checked:
                odd_rows.check_for_totals(self, frame, kept)
                self._lines.append(_compact(frame[LINE]))
            frame = frame.select(list(kept))
            frame.columns = list(kept.values())
            yield frame
        if long_rows:
            self.notes.append(
                f"Rows with a quoted cell that spans several lines: {len(long_rows):,}, the first "
                f"on lines {long_rows[0][0]} to {long_rows[0][-1]}. Each counts as one row."
            )

    def _frames(
        self, schema: dict[str, type[pl.DataType]], used: Sequence[int], size: int | None = None
    ) -> Iterator[pl.DataFrame]:
        """Every column is parsed, used or not: only then is a surplus cell noticed."""
        blocks, above = self._text.blocks(size, whole_quotes=True), self._header.line + 1
        line, start = above + 1, next(blocks).split(b"\n", above)[above:]
        for block in filter(None, itertools.chain(start, blocks)):
            if self._header.comment:
                block = re.sub(f"(?m)^{self._header.comment}.*".encode(), b"", block)
            count = np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))
            if count > HEAD_ROWS and len(schema) > 1 and block.isspace():
                self._count_blank(int(count))
                line += int(count)
                continue
            frame = self._parse_regular(block, schema, int(count) + (block[-1:] != b"\n"))
            if frame is None:
                yield from self._parse_irregular(decoded(block), line, used)
            else:
                yield frame.with_row_index(LINE, line)
            line += int(count)

    def _parse_regular(
        self, block: bytes, typed: dict[str, type[pl.DataType]], lines: int
    ) -> pl.DataFrame | None:
        # Polars would pad short lines to full rows, however little text they are.
        if self._padded or lines * max(len(typed), 2) > 2 * len(block) + 99:
            return None
        # It also takes a point for a decimal mark, even where the point may set off thousands.
        comma = self.decimal == ","
        doubtful = (comma or (self.semicolons and not self.decimal)) and b"." in block
        for schema in (typed, None)[doubtful:]:
            with suppress(pl.exceptions.PolarsError):
                frame = pl.read_csv(
                    block,
                    has_header=False,
                    separator=self._header.separator,
                    schema=schema or self._schema(()),
                    decimal_comma=comma and self._header.separator != ",",
                )
                return frame if frame.height == lines else None
        return None

    def _parse_irregular(
        self, block: str, first_line: int, used: Sequence[int]
    ) -> Iterator[pl.DataFrame]:
        width, separator = len(self.columns), self._header.separator
        text = odd_rows.escape_stray_quotes(block, width) if separator == "\t" else block
        spans: list[range] = []
        rows = self._rows(text, first_line, spans)
        schema = {LINE: pl.UInt32} | self._schema(())
        while some := list(itertools.islice(rows, BATCH_CELLS // (width + 4) + 1)):
            frame = pl.DataFrame(some, schema=schema, orient="row")
            if spans and used:
                lines = block.split("\n")
                joined = [lines[s.start - first_line : s.stop - first_line] for s in spans]
                odd_rows.refuse_joined_rows(self, frame, used, separator, spans, joined)
                self._long_rows.extend(spans)
            spans.clear()
            yield frame

    def _rows(self, text: str, first_line: int, spans: list[range]) -> Iterator[list]:
        """Each row's line and cells. The lines of a row that has several are added to ``spans``."""
        width, separator, line = len(self.columns), self._header.separator, first_line
        reader = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        try:
            for cells in reader:
                if len(cells) > width and any(cell.strip() for cell in cells[width:]):
                    raise self.error(
                        f"line {line} has {len(cells)} cells, but the header has {width}. Put "
                        f"quotes around a cell that holds {separator!r}."
                    )
                start, line = line, first_line + reader.line_num
                if line - start > 1:
                    spans.append(range(start, line))
                if width > 1 and not "".join(cells).strip():
                    self._count_blank(1)
                else:
                    yield [start, *cells[:width], *[None] * (width - len(cells))]
        except csv.Error as error:
            raise self.error(f"line {line} has a quotation mark that is not closed") from error


def _compact(lines: pl.Series) -> Sequence[int]:
    if lines.len() and lines[-1] - lines[0] == lines.len() - 1:
        return range(lines[0], lines[-1] + 1)
    return array("I", lines.to_list())
