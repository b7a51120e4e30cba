"""Where a table comes from: a file, a pipe, a folder of parts, or a data frame."""

import glob
import hashlib
import itertools
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shiftcert.errors import InputError
from shiftcert.evaluation.predictions import Origin

STANDARD_INPUT = "-"


@dataclass(frozen=True, eq=False)
class Source:
    """Input that can be read more than once: one file, the parts of a folder, or a frame.

    Attributes:
        root: The folder in which the parts were sought, if the table comes in parts.
    """

    origin: Origin
    files: tuple[Path, ...] = ()
    frame: Any = None
    root: Path | None = None


@contextmanager
def open_source(data: Any) -> Iterator[Source]:
    """A data frame, file, folder or glob pattern, or standard input for ``-``.

    A report vouches for its input by the hash, so a file must not change while this is open.
    """
    if isinstance(data, Source):
        yield data
    elif not isinstance(data, str | os.PathLike):
        if not {"iloc", "lazy"} & set(dir(data)) or not hasattr(type(data), "columns"):
            raise InputError(f"expected a path or a data frame, not {type(data).__name__}")
        yield Source(Origin("the data frame"), frame=data)
    elif files := _files(os.fspath(data)):
        with _unchanged(os.fspath(data)):
            origin = Origin(os.fspath(data), _sha256(files), tuple(map(Path.absolute, files)))
            yield Source(origin, files, root=None if files == (Path(data),) else _root(Path(data)))
    else:
        with tempfile.TemporaryDirectory(prefix="shiftcert-") as folder:
            copy = Path(folder, "input")
            name = _copy_pipe(os.fspath(data), copy)
            yield Source(Origin(name, _sha256([copy])), (copy,))


def _files(name: str) -> tuple[Path, ...]:
    """A file, or those of a folder or a pattern, less Spark's _SUCCESS, .crc and the like."""
    path = Path(name)
    if name == STANDARD_INPUT:
        return ()
    if os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises if it may not look.)
        return (path,)
    if os.path.isdir(name):  # noqa: PTH112
        if (path / "_delta_log").exists():
            raise InputError(f"{name}: a Delta table keeps deleted rows too; export it as Parquet")
        found = sorted(path.rglob("*"))
    else:
        found = sorted(map(Path, glob.glob(name, recursive=True)))  # noqa: PTH207
    root = _root(path)
    files = {file: file.relative_to(root).parts for file in found if file.is_file()}
    return tuple(file for file, names in files.items() if all(n[0] not in "._" for n in names))


def _root(path: Path) -> Path:
    """A folder itself, or the one above a pattern's first wildcard."""
    if os.path.isdir(path):  # noqa: PTH112
        return path
    return Path(*itertools.takewhile(lambda name: not re.search(r"[*?[]", name), path.parts))


def _copy_pipe(name: str, copy: Path) -> str:
    """A pipe can be read only once. Returns what messages call it."""
    with copy.open("wb") as target:
        if name == STANDARD_INPUT:
            if sys.stdin is None or sys.stdin.isatty():
                raise InputError("'-' reads standard input, but nothing is piped into it")
            shutil.copyfileobj(sys.stdin.buffer, target)
            return "standard input"
        with _opened(Path(name)) as pipe:
            shutil.copyfileobj(pipe, target)
    return name


def _opened(path: Path) -> Any:
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _sha256(files: Sequence[Path]) -> str:
    """What ``sha256sum`` prints for the file, or for the parts joined."""
    digest = hashlib.sha256()
    for path in files:
        with _opened(path) as file:
            while block := file.read(2**20):
                digest.update(block)
    return digest.hexdigest()


@contextmanager
def _unchanged(name: str) -> Iterator[None]:
    def state() -> list[tuple[int, ...]]:
        found = (path.stat() for path in _files(name))
        return [(s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in found]

    before = state()
    try:
        yield
    finally:  # The change is also the likely cause of any error in reading.
        if state() != before:
            raise InputError(f"{name}: it changed while it was read; try again once it is complete")
