"""Say how far a long run has come, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# A terminal gets one line that is rewritten, and a log a new line now and then.
_SECONDS_BETWEEN = {True: 0.5, False: 10.0}


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    live, last, shown = sys.stderr.isatty(), time.monotonic(), False

    def show(text: str) -> None:
        nonlocal last, shown
        if (now := time.monotonic()) - last >= _SECONDS_BETWEEN[live]:
            last, shown = now, True
            sys.stderr.write(f"\r{text}\x1b[K" if live else f"shiftcert: {text}\n")
            sys.stderr.flush()

    try:
        yield show
    finally:
        if live and shown:
            sys.stderr.write("\r\x1b[K")
