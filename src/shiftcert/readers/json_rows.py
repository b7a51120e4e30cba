"""JSON Lines, or a JSON array, with an object for each row."""

import itertools
import json
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers.table import Table
from shiftcert.readers.text import MOST_DOCUMENT_BYTES, Text

_BATCH_ROWS = 10_000


def of_json(text: Text) -> Table:
    """Polars would refuse the whole file for a NaN, or for an unused key of mixed types."""
    if text.head.lstrip().startswith("["):
        array = json.loads(text.path.read_bytes())
        if not all(isinstance(row, dict) for row in array):
            raise InputError("a JSON array must hold an object for each row")
        return _of_objects(lambda: iter(array))
    several = re.search(r"\}\s*\n\s*\{", text.head)
    if not several and text.path.stat().st_size <= MOST_DOCUMENT_BYTES:
        _refuse_rows_in_one_object(text.path)
    table = _of_objects(lambda: _lines(text.path))
    table.place = lambda row: f"line {row + 1:,}"
    return table


def _lines(path: Path) -> Iterator[dict | None]:
    """Each line's object, or None for an empty line."""
    with path.open(encoding="utf-8") as file:
        for number, line in enumerate(file, 1):
            try:
                row = None if line.isspace() else json.loads(line)
            except json.JSONDecodeError:
                row = line
            if row is not None and not isinstance(row, dict):
                reason = f"line {number:,} is not a whole JSON object: {line.strip()[:60]!r}"
                raise InputError(f"{reason}. Each row must be one, on a line of its own")
            yield row


def _of_objects(rows: Callable[[], Iterator[dict | None]]) -> Table:
    """Any row may bring a new key, so a first pass collects them."""
    header = list(dict.fromkeys(key for row in rows() for key in row or ()))

    def read(positions: Sequence[int]) -> Iterator[pl.DataFrame]:
        keys, remaining = [header[at] for at in positions], rows()
        while batch := list(itertools.islice(remaining, _BATCH_ROWS)):
            columns = [_column([row.get(key) if row else None for row in batch]) for key in keys]
            keep = pl.Series([row is not None for row in batch])
            yield pl.DataFrame({str(at): cells for at, cells in enumerate([*columns, keep])})

    return Table(header, read)


def _column(values: list[Any]) -> pl.Series:
    """Single values become the text that a CSV file would hold."""
    first = next((value for value in values if value is not None), None)
    if isinstance(first, dict) and all(isinstance(value, dict | None) for value in values):
        objects = [value or {} for value in values]
        return pl.DataFrame(objects, infer_schema_length=None, strict=False).to_struct()
    return pl.Series([None if value is None else str(value) for value in values], dtype=pl.String)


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
        f"import json, sys, polars as pl; d = json.load(sys.stdin); {rows}.write_ndjson(sys.stdout)"
    )
    quoted = shlex.quote(program) if re.search(r'["$`\\!]', program) else f'"{program}"'
    raise InputError(
        "the rows lie inside one JSON object, but each must be an object on a line of its own. "
        f"This converts the file: python -c {quoted} < FILE > rows.jsonl"
    )


def _lists_of_objects(value: Any, path: str) -> list[tuple[int, str]]:
    """The length of each, and how Python reaches it."""
    if isinstance(value, dict):
        return [f for key in value for f in _lists_of_objects(value[key], f"{path}[{key!r}]")]
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [(len(value), path)]
    return []
