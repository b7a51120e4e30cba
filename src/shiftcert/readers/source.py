"""Where a table comes from: a file, a pipe, a folder of parts, or a data frame."""

import glob
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from xopen import xopen

from shiftcert.errors import InputError

STANDARD_INPUT = "-"


@dataclass(frozen=True, eq=False)
class Source:
    """Input that can be read more than once. ``name`` is what messages call it.

    It has either a function that opens its ``stored`` bytes, or ``parts``, or a ``frame``.
    """

    name: str
    stored: Callable[[], IO[bytes]] | None = None
    parts: tuple[Path, ...] = ()
    frame: Any = None

    @contextmanager
    def open(self) -> Iterator[Any]:
        """The content, decompressed. Each library has errors of its own for damaged bytes."""
        assert self.stored is not None
        try:
            with self.stored() as stored, xopen(stored, "rb", threads=0) as content:
                yield content
        except (InputError, MemoryError):
            raise
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{self.name}: the file is cut short or damaged ({cause})") from error

    def start(self, size: int) -> bytes:
        """The first ``size`` bytes of the content."""
        with self.open() as content:
            return content.read(size)

    def sha256(self) -> str | None:
        """What ``sha256sum`` prints for the file, or for the parts joined; None for a frame."""
        digest = hashlib.sha256()
        for stored in [self.stored()] if self.stored else (p.open("rb") for p in self.parts):
            with stored:
                while block := stored.read(2**20):
                    digest.update(block)
        return digest.hexdigest() if self.frame is None else None


@contextmanager
def open_source(data: Any) -> Iterator[Source]:
    """A data frame, file, folder or glob pattern, or standard input for ``-``."""
    if not isinstance(data, str | os.PathLike):
        if not {"iloc", "lazy"} & set(dir(data)) or not hasattr(type(data), "columns"):
            raise InputError(f"expected a path or a data frame, not {type(data).__name__}")
        yield Source("the data frame", frame=data)
        return
    name, path = os.fspath(data), Path(data)
    with ExitStack() as stack:
        if name == STANDARD_INPUT:
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("'-' reads standard input, but nothing is piped into it")
            yield _copied("standard input", sys.stdin.buffer, stack)
            return
        try:
            parts = _parts(path)
            stream = None if parts else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise InputError(f"{name}: {error.strerror}") from error
        if stream is None:
            yield Source(name, parts=parts)
        elif path.is_file():
            # Opened by number, so that its content tells the compression and its name does not.
            flags = os.O_RDONLY | getattr(os, "O_BINARY", 0)
            yield Source(name, lambda: os.fdopen(os.open(path, flags), "rb"))
        else:
            yield _copied(name, stream, stack)


def _copied(name: str, stream: IO[bytes], stack: ExitStack) -> Source:
    """A pipe can be read only once. Its copy has no name, so even a killed process leaves none."""
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.flush()

    def from_the_start() -> IO[bytes]:
        os.lseek(copy.fileno(), 0, os.SEEK_SET)
        return os.fdopen(os.dup(copy.fileno()), "rb")

    return Source(name, from_the_start)


def _parts(path: Path) -> tuple[Path, ...]:
    """The files of a folder or a pattern, less Spark's _SUCCESS, .crc and the like."""
    if not path.is_dir():
        found = [] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
        return tuple(p for p in sorted(map(Path, found)) if p.is_file() and p.name[0] != "_")
    if (path / "_delta_log").exists():
        raise InputError(f"{path}: a Delta table keeps deleted rows too; export it as Parquet")
    files = (file for file in sorted(path.rglob("*")) if file.is_file())
    return tuple(f for f in files if not any(n[0] in "._" for n in f.relative_to(path).parts))
