"""The demo from nothing, beside that of the last release, and Snakemake's own cost."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Case

RELEASE = "d12ca12"
# That release forked its jobs from processes that had done their imports.
MOST_SLOWDOWN = 1.7


def check_out(commit: str, folder: Path) -> Path:
    archive, root = folder.with_suffix(".tar"), Path(__file__).parents[1]
    subprocess.run(["git", "archive", "--output", archive, commit], cwd=root, check=True)
    shutil.unpack_archive(archive, folder)
    return folder


def demo(folder: Path, *arguments: str) -> list[str | Path]:
    where = ["--snakefile", folder / "Snakefile", "--directory", folder]
    snakemake = [sys.executable, "-m", "snakemake", *where, "--cores", "all"]
    return [*snakemake, *arguments, "--config", "scale=demo"]


def cases(factor: int) -> Iterator[Case]:
    if factor != 1:
        return  # The demo has one size.
    with tempfile.TemporaryDirectory() as scratch:
        ours = check_out("HEAD", Path(scratch, "ours"))
        theirs = check_out(RELEASE, Path(scratch, "theirs"))
        yield Case(
            "`make demo`",
            demo(ours),
            demo(theirs),
            "Version 0.2",
            repeats=1,
            min_speedup=1 / MOST_SLOWDOWN,
        )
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
