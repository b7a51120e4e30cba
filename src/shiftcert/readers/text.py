"""Decode text once, into a temporary file of UTF-8 with plain line ends."""

import io
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from shiftcert.errors import InputError

MOST_LINE_CHARACTERS = 16 * 2**20
MOST_EMPTY_CHARACTERS = 64 * 2**20
MOST_DOCUMENT_BYTES = 256 * 2**20  # for a JSON array or a spreadsheet, which is parsed whole
HEAD_LINES = 400

_CHUNK = 2**20
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
# Python writes these, but they are not JSON.
_NOT_JSON = re.compile(r'((?:": ?|[\[,] ?))(?:NaN|-?Infinity)(?=[,\]}\n])')


@dataclass(frozen=True)
class Text:
    """``head`` holds the first lines. No line has more than ``longest_line`` bytes."""

    path: Path
    head: str
    last_line: str
    longest_line: int
    has_quotes: bool
    is_json: bool


def decode(content: Any, path: Path) -> Text:
    """Copy a stream of bytes to ``path``, and refuse one that is past a limit."""
    encoding = _encoding(content.read(2**16))
    content.seek(0)
    # A stray byte garbles how a name is shown, but keeps it distinct.
    stream = io.TextIOWrapper(content, encoding, errors="backslashreplace")
    head, last_line, longest, empty, has_quotes, first = "", "", 0, 0, False, ""
    with path.open("wb") as copy:
        while chunk := stream.read(_CHUNK):
            # Joined files have a byte order mark at each seam.
            chunk = chunk.replace("\ufeff", "")
            first = first or chunk.lstrip()[:64]
            is_array = bool(re.match(r'\[\s*[\[\]{]|\[\s*[\d"-][^\n]*,', first))
            is_json = is_array or bool(re.match(r'\{\s*["}]', first))
            rest = stream.readline(MOST_LINE_CHARACTERS).replace("\ufeff", "")
            line = len(chunk) - chunk.rfind("\n") + len(rest)
            if line > MOST_LINE_CHARACTERS and not is_array:
                limit = f"{MOST_LINE_CHARACTERS >> 20} MB"
                raise InputError(f"a line is longer than the limit of {limit}; use Parquet or .npz")
            chunk += rest
            empty += _empty_characters(chunk)
            if empty > MOST_EMPTY_CHARACTERS:
                limit = f"{MOST_EMPTY_CHARACTERS >> 20} MB"
                raise InputError(f"there are more empty rows than the limit of {limit}")
            if is_json and ("NaN" in chunk or "Infinity" in chunk):
                chunk = _NOT_JSON.sub(r"\1null", chunk)
            longest = max(longest, copy.write(chunk.encode()))
            if is_array and copy.tell() > MOST_DOCUMENT_BYTES:
                limit = f"{MOST_DOCUMENT_BYTES >> 20} MB"
                raise InputError(
                    f"a JSON array is larger than the limit of {limit}; use JSON Lines"
                )
            if (len(head) < 4 * _CHUNK and head.count("\n") < HEAD_LINES) or head.count("\n") < 2:
                head += "" if is_json and head else chunk
            has_quotes = has_quotes or '"' in chunk
            last_line = chunk.rstrip("\n ,;\t").rpartition("\n")[2] or last_line
    if not first:
        raise InputError("the file is empty")
    if re.search("[\0-\x08]", head[:200]):
        raise InputError("this is not CSV, JSON, Parquet, Feather, ARFF, a spreadsheet or .npz")
    head = "\n".join(head.split("\n", HEAD_LINES)[:HEAD_LINES])
    return Text(path, head, last_line, longest, has_quotes, is_json)


def _encoding(start: bytes) -> str:
    if start.startswith(b"\x93NUMPY"):
        raise InputError("an .npy file has one array; save labels and outputs with numpy.savez")
    if b"\0" in start:
        best = from_bytes(start, cp_isolation=_WIDE_ENCODINGS, threshold=9).best()
    else:  # A sample that ends within a character is not valid UTF-8.
        lines = start[: start.rfind(b"\n") + 1] or start
        best = from_bytes(lines, cp_isolation=["utf_8", "cp1252"], threshold=9).best()
    return best.encoding if best else "utf_8"


def _empty_characters(chunk: str) -> int:
    """The length of a chunk that is almost nothing but line ends and separators; else 0."""
    sample = chunk[::61]
    filler = sum(map(sample.count, "\n ,;\t"))
    return len(chunk) if filler > 0.98 * len(sample) else 0
