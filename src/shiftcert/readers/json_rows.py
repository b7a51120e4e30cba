"""JSON Lines, or a JSON array, with an object for each row."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers.table import Table, of_polars
from shiftcert.readers.text import MOST_DOCUMENT_BYTES, Text


def of_json(text: Text) -> Table:
    """Any row may bring a new key, so the columns are inferred from all of them."""
    start = text.head.lstrip()
    if start.startswith("["):
        if not re.match(r"\[\s*\{", start):
            raise InputError("a JSON array must hold an object for each row")
        return of_polars(pl.read_json(text.path, infer_schema_length=None))
    if not re.search(r"\}\s*\n\s*\{", start) and text.path.stat().st_size <= MOST_DOCUMENT_BYTES:
        _refuse_rows_in_one_object(text.path)
    try:
        return of_polars(pl.scan_ndjson(text.path, infer_schema_length=None))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        _explain_failure(text.path)
        raise


def _explain_failure(path: Path) -> None:
    """Polars does not say on which line it stopped."""
    with path.open(encoding="utf-8") as file:
        for number, line in enumerate(file, 1):
            try:
                is_object = not line.strip() or isinstance(json.loads(line), dict)
            except json.JSONDecodeError:
                is_object = False
            if not is_object:
                raise InputError(f"line {number:,} is not a JSON object: {line.strip()[:60]!r}")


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
