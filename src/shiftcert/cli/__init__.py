"""The ``shiftcert`` command. Its exit status is a gate's answer, so it is decided only here."""

import contextlib
import os
import shlex
import sys
import traceback
from collections.abc import Sequence
from enum import IntEnum
from typing import NoReturn

from shiftcert.api.assumptions import Unstated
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
    if sys.stdout is not None:
        # Always buffered: an unbuffered stream takes a partial write for a whole one.
        sys.stdout = open(  # noqa: SIM115
            1, "w", encoding=sys.stdout.encoding, errors="backslashreplace", closefd=False
        )
    status = run(sys.argv[1:])
    for stream in filter(None, (sys.stdout, sys.stderr)):
        # Python would try again to write what is left, and replace the status with 120.
        with contextlib.suppress(OSError):
            stream.close()
    sys.exit(status)


def run(arguments: Sequence[str]) -> Status:
    """Run the command with these arguments."""
    try:
        from shiftcert.cli.app import invoke  # in here, so that a broken install counts as a crash

        invoke(arguments)
    except Rejected:
        return Status.REJECTED
    except Unstated as error:
        stated = [as_flags(f"`{name}={value}`") for name, value in error.missing.items()]
        _complain(
            f"shiftcert: error: {as_flags(str(error))} Put your own values into this command:",
            f"    shiftcert {arguments[0]} {' '.join(stated)} {shlex.join(arguments[1:])}",
        )
        return Status.BAD_INPUT
    except InputError as error:
        _complain(f"shiftcert: error: {as_flags(str(error))}")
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
            f"shiftcert: stopped without an answer: {type(error).__name__}: {error} "
            "(SHIFTCERT_TRACEBACK=1 shows where)"
        )
        return Status.CRASHED
    return Status.DONE


def _complain(*lines: str) -> None:
    with contextlib.suppress(OSError):  # a full disk must not turn the status into Python's 1
        for line in lines:
            print("".join(char if char.isprintable() else " " for char in line), file=sys.stderr)
