"""The ``shiftcert`` command. Its exit status is a gate's answer, so it is decided only here."""

import contextlib
import gc
import io
import os
import sys
import traceback
from collections.abc import Sequence
from enum import IntEnum
from typing import NoReturn

from shiftcert.cli.terms import Rejected, as_flags
from shiftcert.errors import InputError

__all__ = ["Status", "main", "run"]


class Status(IntEnum):
    """The exit status. Python exits with 1 in a crash, so its own is not passed on."""

    DONE = 0
    REJECTED = 1
    BAD_INPUT = 2
    CRASHED = 3
    INTERRUPTED = 130


def main() -> NoReturn:
    """The entry point."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Searching the imported libraries for garbage, as they load and again at exit, finds none
    # and takes a fifth of a short run.
    gc.set_threshold(500_000)
    sys.setswitchinterval(1e-4)  # so that the thread that reads ahead is not held up
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: Sequence[str]) -> Status:
    """Run the command with these arguments."""
    try:
        from shiftcert.cli.app import invoke  # in here, so that a broken install counts as a crash

        invoke(arguments)
    except Rejected:
        return Status.REJECTED
    except InputError as error:
        _complain(f"error: {_worded(error)}")
        return Status.BAD_INPUT
    except SystemExit as stop:
        passed_on = (Status.DONE, Status.BAD_INPUT, Status.INTERRUPTED)
        return Status(stop.code) if stop.code in passed_on else Status.CRASHED
    except KeyboardInterrupt:
        return Status.INTERRUPTED
    except BaseException as error:  # a panic in Polars is not an Exception
        if os.environ.get("SHIFTCERT_TRACEBACK"):
            traceback.print_exc()
        _complain(
            f"stopped without an answer: {type(error).__name__}: {error} "
            "(SHIFTCERT_TRACEBACK=1 shows where)"
        )
        return Status.CRASHED
    return Status.DONE


def _worded(error: InputError) -> str:
    advice = f"; use `{error.option}=`" if error.option and not error.advises else ""
    return as_flags(error.reason + advice)


def _complain(message: str) -> None:
    line = "".join(char if char.isprintable() else " " for char in message)
    with contextlib.suppress(OSError):  # a full disk must not turn the status into Python's 1
        print(f"shiftcert: {line}", file=sys.stderr)
