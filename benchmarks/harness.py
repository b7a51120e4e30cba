"""Time a job beside its baseline, and measure its peak memory."""

import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

# A function to call in this process, or a command to run as a whole process.
Work = Callable[[], object] | Sequence[str | Path]


@dataclass(frozen=True)
class Case:
    """One row of the table. Its targets apply at size factor 1.

    A function may return a string, which is shown as a remark (such as a distance reached).
    ``baseline_multiple`` scales the time of a baseline that was run on a part of the work.
    """

    name: str
    work: Work
    baseline: Work | None = None
    baseline_name: str = ""
    baseline_multiple: float = 1
    repeats: int = 3
    max_seconds: float | None = None
    min_speedup: float | None = None
    max_megabytes: float | None = None


@dataclass(frozen=True)
class Measurement:
    """The median time, and the peak memory: a command's in all, a function's beyond its inputs."""

    seconds: float
    megabytes: float
    remark: str = ""


def measure(works: Sequence[Work], repeats: int) -> list[Measurement]:
    """They take turns, so that a slow spell of the machine falls on each alike."""
    rounds = [[_call(w) if callable(w) else _spawn(w) for w in works] for _ in range(repeats)]
    return [
        Measurement(
            statistics.median(run.seconds for run in runs),
            max(run.megabytes for run in runs),
            runs[-1].remark,
        )
        for runs in zip(*rounds, strict=True)
    ]


def _call(function: Callable[[], object]) -> Measurement:
    process = psutil.Process()
    before = peak = process.memory_info().rss
    finished = threading.Event()

    def watch() -> None:
        nonlocal peak
        while not finished.wait(0.002):
            peak = max(peak, process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        result = function()
        seconds = time.perf_counter() - start
    finally:
        finished.set()
        watcher.join()
    return Measurement(seconds, (peak - before) / 1e6, result if isinstance(result, str) else "")


# A child inherits its parent's peak memory as a floor, so a small process stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _spawn(command: Sequence[str | Path]) -> Measurement:
    launcher = [sys.executable, "-c", _LAUNCHER, *map(os.fspath, command)]
    finished = subprocess.run(launcher, capture_output=True, text=True)
    if finished.returncode:
        raise RuntimeError(f"{command} failed:\n{finished.stderr}")
    seconds, peak = map(float, finished.stdout.split())
    return Measurement(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
