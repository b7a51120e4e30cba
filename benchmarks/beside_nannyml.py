"""Print how ``monitor`` and NannyML's CBPE estimate the error in the same windows.

    python -m benchmarks.beside_nannyml [ENVIRONMENT]

NannyML is installed into a virtual environment of its own, unless that folder has one. The census
data comes with it. The flights are used if SHIFTCERT_DATA_MIRROR has them in ``tables/``.
Two of our rows use labels that NannyML does not, and the table says which.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

import shiftcert

_NANNYML = ("nannyml==0.13.1", "statsmodels")  # It imports this, but does not require it.
_ROWS, _DRAWN, _REPEATS = 5000, 300, 3
_COLUMNS = {"employed": "label", "predicted_probability": "score", "prediction": "prediction"}


def main(folder: Path, environment: Path) -> None:
    python = environment / "bin" / "python"
    if not python.exists():
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--python", sys.executable, environment], check=True)
        install = [*uv, "pip", "install", "--compile-bytecode", "--python", python, *_NANNYML]
        subprocess.run(install, check=True)

    print("| Data | Tool | Labels | Mean miss | Windows inside | Median width | Process | Call |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- |")
    source, target = folder / "source.parquet", folder / "target.parquet"
    for name, before, after in _data(environment):
        after = after.head(len(after) // _ROWS * _ROWS)
        wrong = (after["label"] != after["prediction"]).to_numpy()
        truth = wrong.reshape(-1, _ROWS).mean(axis=1)
        before.write_parquet(source)

        after.drop("label").write_parquet(target)
        runs = _runs([python, Path(__file__).with_name("cbpe.py"), source, target, _ROWS])
        call = statistics.median(found["seconds"] for found, _ in runs)
        _print_row(f"{name} | NannyML's CBPE | None", truth, runs, call)

        for option, value, labels, table in (
            ("radius", 0, "None", after.drop("label")),
            ("radius", "history", "All, of earlier windows", after),
            ("sampled", "sampled", f"{_DRAWN} at random in each window", _with_sample(after)),
        ):
            table.write_parquet(target)
            options = ["--rows", _ROWS, f"--{option}", value, "--json"]
            runs = _runs([sys.executable, "-m", "shiftcert", "monitor", source, target, *options])
            keywords: dict[str, Any] = {"rows": _ROWS, option: value}
            calls = []
            for _ in range(_REPEATS):
                start = time.perf_counter()
                shiftcert.monitor(source, target, **keywords)
                calls.append(time.perf_counter() - start)
            heading = f"{name} | `--{option} {value}` | {labels}"
            _print_row(heading, truth, runs, statistics.median(calls))


def _with_sample(table: pl.DataFrame) -> pl.DataFrame:
    """With labels only for the rows that are drawn from each window."""
    rng = np.random.default_rng(0)
    drawn = np.concatenate([rng.permutation(_ROWS) < _DRAWN for _ in range(len(table) // _ROWS)])
    return table.with_columns(sampled=drawn).with_columns(label=pl.when("sampled").then("label"))


def _data(environment: Path) -> Iterator[tuple[str, pl.DataFrame, pl.DataFrame]]:
    reference, analysis, labels = (
        pl.read_parquet(next(environment.rglob(f"employment_MA_{part}.pq")))
        for part in ("reference", "analysis", "analysis_target")
    )
    analysis = analysis.with_columns(labels["employed"])
    yield "Census", *(t.select(*_COLUMNS).rename(_COLUMNS) for t in (reference, analysis))
    tables = Path(os.environ.get("SHIFTCERT_DATA_MIRROR", ""), "tables")
    files = [tables / f"flights_time_{side}.parquet" for side in ("source", "target")]
    if all(file.exists() for file in files):
        yield "Flights", *(pl.read_parquet(file, columns=[*_COLUMNS.values()]) for file in files)


def _runs(command: Sequence[object]) -> list[tuple[Any, float]]:
    runs = []
    for _ in range(_REPEATS):
        start = time.perf_counter()
        output = subprocess.check_output(list(map(str, command)))
        runs.append((json.loads(output), time.perf_counter() - start))
    return runs


def _print_row(heading: str, truth: Any, runs: list[tuple[Any, float]], call: float) -> None:
    pairs = list(zip(runs[0][0]["windows"], truth, strict=True))
    miss = statistics.mean(abs(window["estimate"] - value) for window, value in pairs)
    inside = sum(w["lower"] - 1e-12 <= value <= w["upper"] + 1e-12 for w, value in pairs)
    width = statistics.median(window["upper"] - window["lower"] for window, _ in pairs)
    process = statistics.median(seconds for _, seconds in runs)
    print(
        f"| {heading} | {100 * miss:.2f} points | {inside} of {len(pairs)} | "
        f"{100 * width:.1f} points | {process:.2f} s | {call:.2f} s |",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), Path(sys.argv[1]) if sys.argv[1:] else Path(scratch, "nannyml"))
