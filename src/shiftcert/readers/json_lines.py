"""JSON Lines, or one JSON array of objects."""

import io
import itertools
import json
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import polars as pl

from shiftcert.readers import limits
from shiftcert.readers.table import Table
from shiftcert.readers.text import Text, decoded

_FIRST_ROWS = 200
Record = dict[str, Any]


class JsonTable(Table):
    """One object a row. The columns are the keys of the first objects."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.source.name)
        self._text = text
        self._array = self._parse_array() if text.start.lstrip().startswith("[") else None
        rows = self._array or (row for _, row in self._parse_lines(next(text.blocks()), 1))
        self._first = list(itertools.islice(rows, _FIRST_ROWS))
        cells = [item for record in self._first for item in record.items()]
        self._nested = {key: value for key, value in cells if isinstance(value, list | dict)}
        self._describe(list(dict(cells)), len(self._array) if self._array else None, self._nested)

    def head(self, names: Sequence[str]) -> pl.DataFrame:
        return self._as_text(self._first, names)

    def _read(self, numbers: Sequence[str], texts: Sequence[str]) -> Iterator[pl.DataFrame]:
        for name in self._nested.keys() & texts:
            if _as_text(self._nested[name]).startswith(("[", "{")):
                raise self.error(
                    "expected one value in each object. Save an object for each row, as pandas "
                    "does with to_json(orient='records', lines=True).",
                    column=name,
                )
        names = [*numbers, *texts]
        if self._array:
            yield self._as_text(self._array, names)
            return
        schema: dict[str, Any] = dict.fromkeys(texts, pl.String)
        for name in numbers:
            schema[name] = (
                pl.List(pl.Float64) if len(self._nested.get(name, ())) > 1 else pl.Float64
            )
        line = 1
        for block in self._text.blocks():
            count, frame = block.count(b"\n") + (block[-1:] != b"\n"), pl.DataFrame()
            # Polars takes no NaN, comment or number in quotes, and cannot say where one is.
            if all(isinstance(self._nested.get(n, []), list) for n in numbers):
                with suppress(pl.exceptions.PolarsError):
                    frame = pl.read_ndjson(block, schema=schema)
            if frame.height == count and not self._nested.keys() & texts:
                self._lines.append(range(line, line + count))
            else:
                records = dict(self._parse_lines(block, line))
                self._lines.append(array("I", records))
                frame = self._as_text(records.values(), names)
            line += count
            yield frame

    def _parse_lines(self, block: bytes, first_line: int) -> Iterator[tuple[int, Record]]:
        for line, text in enumerate(map(decoded, io.BytesIO(block)), first_line):
            skipped = not text.strip() or text.startswith(("#", "//", "```"))
            self._count_blank(1 if skipped else -1)
            if skipped:
                continue
            try:
                record = json.loads(text.rstrip().removesuffix(","))
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                raise self.error(f"line {line} is not one whole JSON object, as JSON Lines needs")
            yield line, record

    def _parse_array(self) -> list[Record]:
        content = self._text.source.start(limits.DOCUMENT_BYTES + 1)
        if len(content) > limits.DOCUMENT_BYTES:
            raise self.error(
                f"a JSON array is read up to {limits.DOCUMENT_BYTES >> 20} MB; "
                "save one object a line (JSON Lines) instead"
            )
        try:
            records = json.loads(content.decode(self._text.encoding).removeprefix("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise self.error(f"this is not valid JSON ({error})") from error
        if not records or not all(isinstance(record, dict) for record in records):
            raise self.error("a JSON array must hold one object for each row")
        return list(records)

    def _as_text(self, records: Iterable[Record], names: Sequence[str]) -> pl.DataFrame:
        keys = {name: self.header[self._position[name]] for name in names}
        columns = {name: [_as_text(row.get(key)) for row in records] for name, key in keys.items()}
        return pl.DataFrame(columns, schema=dict.fromkeys(names, pl.String))


def _as_text(value: object) -> str:
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, list) and len(value) == 1:
        [value] = value
    if isinstance(value, list | dict):
        return json.dumps(value)
    return "" if value is None else str(value).encode(errors="backslashreplace").decode()
