"""Outputs that appear whole or not at all."""

import glob
import json
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary name beside ``path``; rename it once the block has written it.

    The block may write a file or a folder. The suffix is kept, since writers choose formats by it.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".partial-{socket.gethostname()}-"
    # A killed writer cannot clean up. Of another machine's writers, we cannot tell which are dead.
    for leftover in path.parent.glob(f"{glob.escape(prefix)}*~{glob.escape(path.name)}"):
        writer = leftover.name.removeprefix(prefix).partition("~")[0]
        if writer.isdecimal() and not _is_another_live_process(int(writer)):
            remove(leftover)
    temporary = path.with_name(f"{prefix}{os.getpid()}~{path.name}")
    try:
        yield temporary
        if temporary.is_dir():
            remove(path)
        temporary.replace(path)
    finally:
        remove(temporary)


def _is_another_live_process(pid: int) -> bool:
    try:
        os.kill(pid, 0)  # Signal 0 only asks.
    except ProcessLookupError:
        return False
    except PermissionError:
        return True
    return pid != os.getpid()


def remove(path: Path) -> None:
    """Delete a file, a link or a whole folder, if there is one."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    """Write strict JSON; NumPy arrays and scalars become lists and numbers."""
    text = json.dumps(
        value, indent=1, allow_nan=False, ensure_ascii=False, default=lambda array: array.tolist()
    )
    with atomic(path) as temporary:
        temporary.write_text(text + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
