"""A few lines on a plan: its scale, its downloads and its hours."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

# For a whole run. docs/benchmarks.md and docs/models.md give the methods.
EXPECTED = {
    "demo": "a few minutes on two cores",
    "laptop": "about 20 minutes on two cores",
    "paper": "an estimated 11 to 24 GPU hours",
}


def summary(
    settings: Mapping[str, Any],
    jobs: Sequence[Mapping[str, Any]],
    megabytes: Sequence[float | None],
) -> str:
    """``jobs`` are the threads and resources of each job; ``megabytes``, of each download."""
    scale = settings["scale"]
    lines = [f"Plan: {len(jobs)} job{'s' * (len(jobs) != 1)} at {scale.upper()} scale"]
    if not Path("figures", scale).is_dir():
        built = [name for name in EXPECTED if Path("figures", name).is_dir()]
        lines += [f"  Not your {name} run: for that, add --config scale={name}" for name in built]
    if settings["skip"]:
        lines.append(f"  Leaving out, as asked: {', '.join(settings['skip'])}")
    lines.append(f"  Downloads: {_size(megabytes)}")
    gpu, cpu = (
        sum(job.get(unit, 0) * job.get("runtime", 0) for job in jobs) / 60
        for unit in ("gpu", "threads")
    )
    lines.append(f"  These jobs' time limits: {gpu:.1f} GPU hours, {cpu:.1f} CPU core hours")
    if scale in EXPECTED:
        lines.append(f"  All figures, with the shipped models, take {EXPECTED[scale]}")
    return "\n".join(lines)


def _size(megabytes: Sequence[float | None]) -> str:
    if not megabytes:
        return "none"
    known = [size for size in megabytes if size is not None]
    unknown = len(megabytes) - len(known)
    return f"{sum(known) / 1000:.2f} GB" + f", and {unknown} of unknown size" * bool(unknown)
