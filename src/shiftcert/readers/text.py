"""Decode text once, into a temporary file of UTF-8 with plain line ends."""

import io
import itertools
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from shiftcert.errors import InputError

MOST_LINE_CHARACTERS = 16 * 2**20
MOST_EMPTY_CHARACTERS = 64 * 2**20
MOST_DOCUMENT_BYTES = 256 * 2**20  # for a file that is parsed whole, such as a JSON array

_CHUNK = 2**20
_HEAD_LINES = 500
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_ONLY_SPACES = re.compile(r"\n[ \t]+(?=\n|$)")


@dataclass(frozen=True)
class Text:
    """``head`` holds the first lines. No line has more than ``longest_line`` bytes."""

    path: Path
    head: str
    longest_line: int
    has_quotes: bool
    is_json: bool


def decode(content: Any, path: Path) -> Text:
    """Copy a stream of bytes to ``path``, and refuse one that is past a limit."""
    encoding = _encoding(content.read(2**16))
    content.seek(0)
    # A stray byte garbles how a name is shown, but keeps it distinct.
    stream = io.TextIOWrapper(content, encoding, errors="backslashreplace")
    start = stream.read(2**10).lstrip("\ufeff \t\n")
    stream.seek(0)
    if len(re.findall("[\0-\x08]", start)) > 2:
        raise InputError("this is not CSV, JSON, Parquet, Feather, ARFF, a spreadsheet or .npz")
    is_array = bool(re.match(r'\[\s*([\[\]{]|[\d"-][^\n]*,)', start))
    is_json = is_array or bool(re.match(r'\{\s*["}]', start)) or start.count('\n{"') > 1

    longest, has_quotes = 0, False
    with path.open("wb") as copy:
        for chunk in _chunks(stream, whole_lines=not is_array):
            longest = max(longest, copy.write(chunk.encode()))
            if is_array and copy.tell() > MOST_DOCUMENT_BYTES:
                limit = f"{MOST_DOCUMENT_BYTES >> 20} MB"
                raise InputError(f"a JSON array is past the limit of {limit}; use JSON Lines")
            has_quotes = has_quotes or '"' in chunk
    head = start if is_array else _head(path)
    if not head.strip():
        raise InputError("the file is empty")
    return Text(path, head, longest, has_quotes, is_json)


def _encoding(start: bytes) -> str:
    if start.startswith(b"\x93NUMPY"):
        raise InputError("an .npy file has one array; save labels and outputs with numpy.savez")
    if start.count(0) > len(start) / 20 or start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        matches = from_bytes(start, cp_isolation=_WIDE_ENCODINGS, threshold=9)
    else:  # A sample that ends within a character is not valid UTF-8.
        lines = start[: start.rfind(b"\n") + 1] or start
        matches = from_bytes(lines, cp_isolation=["utf_8", "cp1252"], threshold=9)
    possible = [name for match in matches for name in match.could_be_from_charset]
    return possible[0] if possible and "utf_8" not in possible else "utf_8"


def _chunks(stream: io.TextIOWrapper, *, whole_lines: bool) -> Iterator[str]:
    empty = 0
    while chunk := stream.read(_CHUNK):
        if whole_lines:
            rest = stream.readline(MOST_LINE_CHARACTERS)
            if len(chunk) - chunk.rfind("\n") + len(rest) > MOST_LINE_CHARACTERS:
                limit = f"{MOST_LINE_CHARACTERS >> 20} MB"
                raise InputError(f"a line is longer than the limit of {limit}; use Parquet or .npz")
            chunk += rest
        sample = chunk[::61]
        if sum(map(sample.count, "\n ,;\t")) > 0.98 * len(sample):
            empty += len(chunk)
        if empty > MOST_EMPTY_CHARACTERS:
            limit = f"{MOST_EMPTY_CHARACTERS >> 20} MB"
            raise InputError(f"there are more empty rows than the limit of {limit}")
        # Joined files have a byte order mark at each seam.
        chunk = chunk.replace("\ufeff", "")
        if whole_lines and (" " in chunk or "\t" in chunk):
            chunk = _ONLY_SPACES.sub("\n", f"\n{chunk}")[1:]
        yield chunk


def _head(path: Path) -> str:
    """The first lines: fewer if they are long, but never fewer than four."""
    lines: list[str] = []
    size = 0
    with path.open(encoding="utf-8") as file:
        for line in itertools.islice(file, _HEAD_LINES):
            lines.append(line)
            size += len(line)
            if size > _CHUNK and len(lines) >= 4:
                break
    return "".join(lines)
