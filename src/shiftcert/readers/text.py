"""Text in any common encoding and with any line ends, as blocks of whole lines."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import IO

from shiftcert.errors import InputError
from shiftcert.readers import limits
from shiftcert.readers.source import Source

BLOCK_BYTES = 6 * 2**20
_QUOTED_CELL_BYTES = 2**20
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]


class Text:
    """The text of a source. ``start`` is its first 64 KB, cut anywhere."""

    def __init__(self, source: Source) -> None:
        self.source = source
        sample, self.encoding = source.start(8 * 2**20), "utf_8"
        wide = b"\0" in sample[:256]
        whole = sample if wide or sample.isascii() else sample[: sample.rfind(b"\n") + 1] or sample
        # Valid UTF-8 is no guess, and the detector would take some of it for a code page.
        if wide or not (whole.isascii() or whole.decode(errors="ignore").encode() == whole):
            from charset_normalizer import from_bytes

            best = from_bytes(whole, cp_isolation=_WIDE if wide else ["cp1252"], threshold=9).best()
            self.encoding = best.encoding if best else "utf_8" if wide else "latin_1"
        self.start = decoded(_plain(sample[: 2**16].decode(self.encoding, "replace").encode()))
        self._as_stored = self.encoding == "utf_8" and b"\n" in sample

    def blocks(self, size: int | None = None, *, whole_quotes: bool = False) -> Iterator[bytes]:
        """UTF-8 with LF. With ``whole_quotes``, a block does not end inside double quotes."""
        with self.source.open() as content:
            stream = content if self._as_stored else _Recoded(content, self.encoding)
            while block := stream.read(size or BLOCK_BYTES):
                last_line = len(block) - 1 - block.rfind(b"\n" if b"\n" in block else b"\r")
                block += (rest := stream.readline(limits.LINE_BYTES + 1))
                if len(rest) + last_line > limits.LINE_BYTES:
                    raise InputError(
                        f"{self.source.name}: a line is longer than the limit of "
                        f"{limits.LINE_BYTES >> 20} MB; save wide outputs as Parquet or .npz"
                    )
                if whole_quotes and b'"' in block and block.count(b'"') % 2:
                    block += _up_to_closing_quote(stream)
                yield _plain(block)


def decoded(block: bytes) -> str:
    """A stray byte garbles how a name is shown, but keeps it distinct."""
    return block.decode(errors="backslashreplace")


class _Recoded:
    def __init__(self, content: IO[bytes], encoding: str) -> None:
        text = io.TextIOWrapper(content, encoding, "backslashreplace", newline="")
        self.read = lambda size: text.read(size).encode()
        self.readline = lambda size: text.readline(size).encode()


def _up_to_closing_quote(stream: IO[bytes] | _Recoded) -> bytes:
    lines = bytearray()
    while len(lines) < _QUOTED_CELL_BYTES and (line := stream.readline(limits.LINE_BYTES)):
        lines += line
        if line.count(b'"') % 2:
            break
    return bytes(lines)


def _plain(block: bytes) -> bytes:
    """Joined files have a byte order mark at each seam; csv.writer on Windows doubles each CR."""
    for old, new in ((BOM_UTF8, b""), (b"\r\n", b"\n"), (b"\r\n", b"\n"), (b"\r", b"\n")):
        block = block.replace(old, new) if old[0] in block else block
    return block
