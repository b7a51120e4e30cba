"""The demo from nothing, beside that of another commit, and Snakemake's own cost."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Case
from benchmarks.release import BASELINE, check_out


def demo(folder: Path, *arguments: str) -> list[str | Path]:
    where = ["--snakefile", folder / "Snakefile", "--directory", folder]
    snakemake = [sys.executable, "-m", "snakemake", *where, "--cores", "all"]
    return [*snakemake, *arguments, "--config", "scale=demo"]


def cases(factor: int) -> Iterator[Case]:
    if factor != 1:
        return  # The demo has one size.
    with tempfile.TemporaryDirectory() as scratch:
        ours = check_out("HEAD", Path(scratch, "ours"))
        theirs = check_out(BASELINE, Path(scratch, "theirs"))
        yield Case("`make demo`", demo(ours), demo(theirs), BASELINE, repeats=1, min_speedup=2)
        yield Case(
            "Snakemake with nothing to do, `demo` scale",
            demo(ours),
            [sys.executable, "-c", "import snakemake.cli, snakemake.workflow"],
            "importing Snakemake",
            max_seconds=4,
        )
        yield Case(
            "Snakemake redrawing Figure 4",
            demo(ours, "fig04", "--forcerun", "plot_fig04"),
            max_seconds=10,
        )
