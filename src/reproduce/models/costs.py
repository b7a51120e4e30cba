"""The table with which a rehearsal ends: what each model would cost at paper scale."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from reproduce.files import atomic, read_json, write_json
from reproduce.job import run

HEADINGS = ["Model", "Training step", "Prediction step", "Peak memory", "Hours"]
SMALLER_BATCHES = (
    "With no GPU, the batches were an eighth of the paper's. The hours are rough, and a full "
    "batch needs more memory."
)
UNKNOWN_ROWS = "The total leaves out the models marked ?. Give their data set `training_rows`."


def main(*, timings: list[Path], table: Path, total: Path) -> None:
    """Each of ``timings`` is named after its model."""
    models = {path.stem: read_json(path) for path in timings}
    hours = {name: _hours(timing) for name, timing in models.items()}
    known = sum(value for value in hours.values() if value is not None)
    slowest_first = sorted(models, key=lambda name: -(hours[name] or 0))
    device = models[slowest_first[0]]["device"]
    rows = [_row(name, models[name], hours[name]) for name in slowest_first]
    paragraphs = [
        f"# What `paper` would take on {device}",
        _markdown([HEADINGS, *rows, ["All, one after another", "", "", "", _shown(known)]]),
        "The hours are those of training and prediction, projected from the time of a step.",
    ]
    if any(timing["smaller_batches"] for timing in models.values()):
        paragraphs.append(SMALLER_BATCHES)
    if None in hours.values():
        paragraphs.append(UNKNOWN_ROWS)
    with atomic(table) as temporary:
        temporary.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
    write_json(total, {"device": device, "hours": known})


def _hours(timing: Mapping[str, Any]) -> float | None:
    hours = [stage["hours"] for stage in timing["stages"].values()]
    return None if None in hours else float(sum(hours))


def _row(name: str, timing: Mapping[str, Any], hours: float | None) -> list[str]:
    steps = [_step(timing["stages"].get(stage)) for stage in ("training", "prediction")]
    return [name, *steps, f"{timing['peak_gigabytes']:.1f} GB", _shown(hours)]


def _step(stage: Mapping[str, Any] | None) -> str:
    return f"{stage['step_seconds']:.3f} s for {stage['batch_size']:>3} rows" if stage else ""


def _shown(hours: float | None) -> str:
    return "?" if hours is None else f"{hours:,.2f}"


def _markdown(rows: Sequence[Sequence[str]]) -> str:
    """Padded, so that it also reads well in a terminal."""
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    padded = [[name.ljust(name_width), *map(str.rjust, cells, widths)] for name, *cells in rows]
    padded.insert(1, ["-" * name_width, *(":".rjust(width, "-") for width in widths)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)


if __name__ == "__main__":
    run(main)
