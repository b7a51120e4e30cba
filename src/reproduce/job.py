"""Run a module's ``main`` as a workflow job: arguments, a log, a progress bar, plain errors."""

from __future__ import annotations

import json
import os
import sys
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TextIO, TypeVar, get_args, get_type_hints

T = TypeVar("T")

ERROR = "Error: "

_terminal: TextIO = sys.stderr


class JobError(Exception):
    """A failure that the user can mend, shown as one message with no traceback."""


def run(main: Callable[..., None]) -> None:
    """Call ``main`` as ``planning.calls.JOB`` asks, sending all that it prints to the log."""
    log, settings, offered = sys.argv[1:]
    _redirect_output(Path(log))
    try:
        main(**_arguments(main, json.loads(settings), json.loads(offered)))
    except JobError as error:
        _fail(str(error))
    except Exception as error:
        traceback.print_exc()
        _fail(f"{type(error).__name__}: {error} (traceback in {log})")


def logged_error(log: Path) -> str | None:
    """The message with which a job failed. One that was killed, or never began, left none."""
    text = log.read_text(errors="replace") if log.exists() else ""
    _, found, message = text.rpartition(f"\n{ERROR}")
    return ERROR + message.strip() if found else None


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterable[T]:
    """Show a bar on the user's terminal, if there is one, once the work has taken two seconds."""
    from tqdm import tqdm

    return tqdm(items, description, total, leave=False, file=_terminal, disable=None, delay=2)


def warn(message: str) -> None:
    """Tell the user, who does not see what goes to the log."""
    print(message, file=_terminal, flush=True)


def _fail(message: str) -> None:
    print(f"\n{ERROR}{message}")
    warn(ERROR + message)
    sys.exit(1)


def _redirect_output(log: Path) -> None:
    global _terminal
    _terminal = os.fdopen(os.dup(2), "w")
    log.parent.mkdir(parents=True, exist_ok=True)
    # At the level of descriptors, so that compiled libraries and child processes follow.
    with log.open("w") as stream:
        os.dup2(stream.fileno(), 1)
        os.dup2(stream.fileno(), 2)
    sys.stdout = sys.stderr


def _arguments(
    main: Callable[..., None], settings: dict[str, Any], offered: dict[str, Any]
) -> dict[str, Any]:
    hints = get_type_hints(main)
    wanted = {name: value for name, value in offered.items() if name in hints}
    return {name: _typed(value, hints.get(name)) for name, value in (wanted | settings).items()}


def _typed(value: Any, hint: Any) -> Any:
    """Files and wildcards arrive as text; Snakemake writes "no file" as an empty list."""
    if isinstance(hint, UnionType) and NoneType in get_args(hint):
        return None if value in (None, []) else _typed(value, get_args(hint)[0])
    if hint == list[Path]:
        return [Path(item) for item in (value if isinstance(value, list) else [value])]
    if hint is Path and isinstance(value, list):
        (value,) = value
    return hint(value) if hint in (Path, int, float) else value
