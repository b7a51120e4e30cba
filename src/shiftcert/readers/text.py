"""Text in any common encoding and with any line ends, as blocks of whole lines."""

import io
from collections.abc import Iterator

from shiftcert.errors import InputError
from shiftcert.readers import limits
from shiftcert.readers.source import Source

BLOCK_BYTES = 4 * 2**20
_QUOTED_CELL_BYTES = 2**20
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NARROW = ["utf_8", "cp1252", "latin_1"]


class Text:
    """The text of a source. ``start`` is its first 64 KB, cut anywhere."""

    def __init__(self, source: Source) -> None:
        self.source = source
        sample, self.encoding = source.start(8 * 2**20), "utf_8"
        wide = b"\0" in sample[:256]
        if wide or not sample.isascii():  # Loading the detector takes as long as a small file.
            from charset_normalizer import from_bytes

            whole = sample if wide else sample[: sample.rfind(b"\n") + 1] or sample
            best = from_bytes(whole, cp_isolation=_WIDE if wide else _NARROW, threshold=1).best()
            self.encoding = best.encoding if best else self.encoding
        self.start = _plain(sample[: 2**16].decode(self.encoding, "replace"))

    def blocks(self, size: int | None = None, *, whole_quotes: bool = False) -> Iterator[str]:
        """With ``whole_quotes``, a block does not end at a line break inside double quotes."""
        with self.source.open() as content:
            # A stray byte garbles how a name is shown, but keeps it distinct.
            text = io.TextIOWrapper(content, self.encoding, "backslashreplace", newline="")
            while block := text.read(size or BLOCK_BYTES):
                last_line = len(block) - 1 - block.rfind("\n" if "\n" in block else "\r")
                block += (rest := text.readline(limits.LINE_BYTES + 1))
                if len(rest) + last_line > limits.LINE_BYTES:
                    raise InputError(
                        f"{self.source.name}: a line is longer than the limit of "
                        f"{limits.LINE_BYTES >> 20} MB; save wide outputs as Parquet or .npz"
                    )
                if whole_quotes and '"' in block and block.count('"') % 2:
                    block += _up_to_closing_quote(text)
                yield _plain(block)


def _up_to_closing_quote(text: io.TextIOWrapper) -> str:
    lines = io.StringIO(newline="")
    while lines.tell() < _QUOTED_CELL_BYTES and (line := text.readline(limits.LINE_BYTES)):
        lines.write(line)
        if line.count('"') % 2:
            break
    return lines.getvalue()


def _plain(block: str) -> str:
    """Joined files have a byte order mark at each seam; csv.writer on Windows doubles each CR."""
    for old, new in (("\ufeff", ""), ("\r\n", "\n"), ("\r\n", "\n"), ("\r", "\n")):
        block = block.replace(old, new) if old[0] in block else block
    return block
