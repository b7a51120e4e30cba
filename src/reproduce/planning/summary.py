"""A few lines on a plan: its scale, its downloads and its hours."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from reproduce.files import read_json

# For a whole run. docs/benchmarks.md gives the methods.
EXPECTED = {
    "demo": "a few minutes on two cores",
    "laptop": "about 15 minutes on two cores",
    "rehearsal": "about 10 minutes on two cores",
}
PROJECTION = Path("data/rehearsal/costs.json")


def summary(settings: Mapping[str, Any], jobs: int, megabytes: Sequence[float | None]) -> str:
    """``megabytes`` holds the size of each download."""
    scale = settings["scale"]
    lines = [f"Plan: {jobs} {'job' if jobs == 1 else 'jobs'} at {scale.upper()} scale"]
    if not Path("figures", scale).is_dir():
        built = [name for name in EXPECTED if Path("figures", name).is_dir()]
        lines += [f"  Not your {name} run: for that, add --config scale={name}" for name in built]
    if settings["skip"]:
        lines.append(f"  Leaving out, as asked: {', '.join(settings['skip'])}")
    lines.append(f"  Downloads: {_size(megabytes)}")
    if scale in EXPECTED:
        lines.append(f"  All figures, with the shipped models, take {EXPECTED[scale]}")
    elif scale == "paper":
        lines.append(f"  Time: {_projection()}")
    return "\n".join(lines)


def _projection() -> str:
    if not PROJECTION.exists():
        return "not measured yet; --config scale=rehearsal projects the hours on your device"
    total = read_json(PROJECTION)
    return (
        f"all models take {total['hours']:,.1f} hours on {total['device']}, "
        "by figures/rehearsal/costs.md"
    )


def _size(megabytes: Sequence[float | None]) -> str:
    if not megabytes:
        return "none"
    known = [size for size in megabytes if size is not None]
    total = f"{sum(known) / 1000:.2f} GB"
    unknown = len(megabytes) - len(known)
    return f"{total}, and {unknown} of unknown size" if unknown else total
