"""Text is decoded once, into a temporary file of UTF-8 that Polars scans."""

import csv
import io
import itertools
import json
import re
import shlex
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
from charset_normalizer import from_bytes

from shiftcert.errors import InputError
from shiftcert.readers.header import MOST_TITLE_LINES, HeaderTest, find_header
from shiftcert.readers.table import OVERFLOW, Table

MOST_LINE_CHARACTERS = 16 * 2**20
MOST_EMPTY_CHARACTERS = 32 * 2**20
MOST_DOCUMENT_BYTES = 256 * 2**20  # for a file that is parsed whole, such as a JSON array

_CHUNK = 2**20
# A row ends with its line, unless that is within a cell in quotation marks.
_ROW = re.compile(r'((?:[^\n"]++|(?<![^\n\t,;])"(?:[^"]|"")*+"(?![^\n\t,;])|")*+)\n?')
_QUOTED = r'"[^"]*"'
_ARFF_ATTRIBUTE = re.compile(r"""(?im)^@attribute\s+('[^']*'|"[^"]*"|\S+)""")
# Python writes NaN into JSON, which has no such word.
_JSON_NAN = re.compile(r'(?<=[^\\]":) ?NaN\b')
_JSON_AS_TEXT = (
    "import json, sys; [print(json.dumps({k: str(v) for k, v in json.loads(line).items() "
    "if v is not None})) for line in sys.stdin if line.strip()]"
)


def of_text(content: Any, copy: Path, is_name: HeaderTest) -> Table:
    """Delimited text, ARFF or JSON, from a stream of bytes."""
    encoding = _encoding(content.read(2**16))
    content.seek(0)
    # A stray byte garbles how a name is shown, but keeps it distinct.
    text = io.TextIOWrapper(content, encoding, errors="backslashreplace")
    start = text.read(2**16).lstrip("\ufeff \t\n")
    text.seek(0)
    if len(re.findall("[\0-\x08]", start[:1000])) > 2:
        raise InputError("this is not CSV, JSON, Parquet, Feather, ARFF, a spreadsheet or .npz")
    if re.match(r'\[\s*[\[\]{]|\{\s*["}]', start):
        return _of_json(text, copy, is_array=start.startswith("["))
    if _ARFF_ATTRIBUTE.search(start):
        return _of_arff(_chunks(text), copy)
    return _of_csv(_chunks(text), copy, is_name)


def _encoding(start: bytes) -> str:
    if start.count(0) > len(start) / 20 or start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        encodings = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
    else:  # A sample that ends within a character is not valid UTF-8.
        start, encodings = start[: start.rfind(b"\n") + 1] or start, ["utf_8", "cp1252"]
    matches = from_bytes(start, cp_isolation=encodings, threshold=9)
    possible = [name for match in matches for name in match.could_be_from_charset]
    return possible[0] if possible and "utf_8" not in possible else "utf_8"


def _chunks(text: io.TextIOWrapper) -> Iterator[str]:
    """Whole lines, many at a time, for as long as they keep within the limits."""
    empty = 0
    while chunk := text.read(_CHUNK):
        chunk += text.readline(MOST_LINE_CHARACTERS)
        if len(chunk) - chunk.rfind("\n", 0, -1) > MOST_LINE_CHARACTERS:
            limit = f"{MOST_LINE_CHARACTERS >> 20} MB"
            raise InputError(f"a line is longer than the limit of {limit}; use Parquet or .npz")
        if not chunk.strip("\n\t ,;"):
            empty += len(chunk)
        if empty > MOST_EMPTY_CHARACTERS:
            limit = f"{MOST_EMPTY_CHARACTERS >> 20} MB"
            raise InputError(f"there are more empty rows than the limit of {limit}")
        yield chunk.replace("\ufeff", "")  # Joined files have one at each seam.


def _of_csv(chunks: Iterator[str], copy: Path, is_name: HeaderTest) -> Table:
    """The header's own line tells the separator."""
    start = "".join(itertools.islice(chunks, 2))
    lines = [row[1] for row in itertools.islice(_ROW.finditer(start), 2 * MOST_TITLE_LINES)]
    # Spaces separate cells only if nothing else does, or a title would pass for a header.
    last = next((line.strip() for line in reversed(lines) if line.strip()), "")
    otherwise = " " if " " in last and not _separator(last) else "\t"
    separators = [_separator(line) or otherwise for line in lines]
    separator = separators[find_header(list(map(_split, lines, separators)), is_name).line]
    header = find_header([_split(line, separator) for line in lines], is_name)

    above = sum(line.count("\n") + 1 for line in lines[: header.lines_above])
    body: Iterator[str] = itertools.chain(start.split("\n", above)[above:], chunks)
    if separator == " ":  # Columns may be lined up with several.
        body = (re.sub(r"(?m)^ +| +$| +(?= )", "", chunk) for chunk in body)
    table = _scanned(body, copy, header.names, above, separator, quote='"')
    return replace(
        table, notes=header.notes, spaced=", " in re.sub(_QUOTED, "", lines[header.line])
    )


def _separator(line: str) -> str | None:
    """A tab or a semicolon comes first, since beside either a comma may be a decimal mark."""
    bare = re.sub(_QUOTED, "", line)
    for mark in ("\t", ";", max(",|", key=bare.count)):
        if mark in bare:
            return mark
    return None


def _split(line: str, separator: str) -> list[str]:
    csv.field_size_limit(2 * MOST_LINE_CHARACTERS)
    line = line.removeprefix("#")  # numpy.savetxt writes one before the header.
    line = line.strip() if separator == " " else line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _scanned(
    body: Iterator[str], copy: Path, header: list[str], above: int, separator: str, quote: str
) -> Table:
    """Polars refuses a mark within a cell, as in 5" disk, so it heeds none unless it must."""
    quoted = False
    with copy.open("w", encoding="utf-8", newline="") as file:
        file.write(separator.join([*map(str, range(len(header))), OVERFLOW]) + "\n")
        for chunk in body:
            file.write(chunk)
            if quote in chunk and not quoted:
                quoted = f"{separator}{quote}" in chunk or f"\n{quote}" in f"\n{chunk}"
    cells = pl.scan_csv(
        copy,
        separator=separator,
        quote_char=quote if quoted else None,
        infer_schema=False,
        glob=False,
    )
    return Table(cells, header, above + 1, separator, quoted)


def _of_arff(chunks: Iterator[str], copy: Path) -> Table:
    """ARFF is CSV under a header of its own. SciPy's reader fails on strings and late quotes."""
    head, *body = re.split(r"(?im)^@data\s*?\n", next(chunks), maxsplit=1)
    if not body or re.search(r"(?m)^\{", body[0]):
        raise InputError("this ARFF file is sparse, or has no rows; save the table as CSV")
    header = [name.strip("'\"") for name in _ARFF_ATTRIBUTE.findall(head)]
    # Comments go, as do the spaces around commas and the ? of a missing value.
    plain = re.compile(r"(?m)^%.*|(?<=,) +(?=')|(?<![^,\n]) *\?(?![^,\n])")
    rows = (plain.sub("", chunk).replace("\\'", "''") for chunk in itertools.chain(body, chunks))
    return _scanned(rows, copy, header, head.count("\n") + 1, ",", quote="'")


def _of_json(text: io.TextIOWrapper, copy: Path, *, is_array: bool) -> Table:
    """An array of objects, or an object on each line. Any row may bring a new key."""
    # An array may be one long line.
    chunks = iter(lambda: text.read(_CHUNK).lstrip("\ufeff"), "") if is_array else _chunks(text)
    with copy.open("w", encoding="utf-8") as file:
        for chunk in chunks:
            file.write(_JSON_NAN.sub("null", chunk) if "NaN" in chunk else chunk)
            if is_array and file.tell() > MOST_DOCUMENT_BYTES:
                limit = f"{MOST_DOCUMENT_BYTES >> 20} MB"
                raise InputError(f"a JSON array is past the limit of {limit}; use JSON Lines")
    if not is_array:
        _refuse_rows_in_one_object(copy)
    try:
        if is_array:
            return Table.of(pl.read_json(copy, infer_schema_length=None).lazy())
        # As text, a key may hold true in one row and 1 in the next.
        found = pl.scan_ndjson(copy, infer_schema_length=None).collect_schema()
        schema = {key: dtype if dtype.is_nested() else pl.String for key, dtype in found.items()}
        return Table.of(pl.scan_ndjson(copy, schema=schema))
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0][:100]
        raise InputError(
            "each row must be a whole JSON object, in one array or on a line of its own "
            f"({cause}). If a key holds Infinity or several kinds, this converts JSON Lines: "
            f'python -c "{_JSON_AS_TEXT}" < FILE > rows.jsonl'
        ) from error


def _refuse_rows_in_one_object(path: Path) -> None:
    with path.open(encoding="utf-8") as file:
        start = file.read(MOST_LINE_CHARACTERS)
    try:
        document = json.loads(start)
    except json.JSONDecodeError:
        return  # It has several objects.
    lists = _lists_of_objects(document, "d")
    if {"columns", "data"} <= document.keys():
        rows = "pl.DataFrame(d['data'], d['columns'], orient='row', strict=False)"
    elif lists:
        rows = f"pl.json_normalize({max(lists)[1]}, infer_schema_length=None)"
    elif all(isinstance(column, dict) for column in document.values()):
        rows = "pl.DataFrame({k: list(v.values()) for k, v in d.items()}, strict=False)"
    elif all(isinstance(column, list) for column in document.values()):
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
