"""The command as a whole process: its start, a large CSV file and a larger Parquet file."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from benchmarks.harness import Case

COMMAND = (sys.executable, "-m", "shiftcert")
EXAMPLE = Path(__file__).parents[1] / "examples" / "predictions.csv"
CLASSES = 10
BLOCK_ROWS = 1_000_000


def cases(factor: int) -> Iterator[Case]:
    if factor == 1:
        yield Case("shiftcert --help", [*COMMAND, "--help"], repeats=5)
        yield Case(
            "certify, the example file",
            [*COMMAND, "certify", EXAMPLE],
            baseline=only_pandas("read_csv", EXAMPLE),
            baseline_name="a process that only calls pandas.read_csv",
            repeats=5,
        )

    # Each file repeats one block of rows: that is quick to write, and no quicker to read.
    block = block_of_rows(0)
    repeats = 5 if factor == 1 else 1
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "predictions.csv")
        with path.open("wb") as file:
            for index in range(factor):
                block.write_csv(file, include_header=index == 0)
        yield Case(
            f"certify, CSV of {factor * BLOCK_ROWS:,} rows × {CLASSES} classes",
            [*COMMAND, "certify", path],
            baseline=only_pandas("read_csv", path),
            baseline_name="a process that only calls pandas.read_csv",
            repeats=repeats,
            min_speedup=1 / 1.5,
            max_megabytes=400,
        )

    with tempfile.TemporaryDirectory() as folder:
        plain, european = Path(folder, "plain.csv"), Path(folder, "european.csv")
        rows, classes = factor * 10_000, 1_000
        wide = block_of_rows(0, rows, classes)
        wide.write_csv(plain)
        wide.write_csv(european, separator=";", decimal_comma=True)
        yield Case(
            f"certify, semicolons and decimal commas, {rows:,} rows × {classes:,} classes",
            [*COMMAND, "certify", european],
            baseline=[*COMMAND, "certify", plain],
            baseline_name="the same table with commas and points",
            repeats=repeats,
            min_speedup=1 / 2,
        )

    with tempfile.TemporaryDirectory() as folder:
        path, table = Path(folder, "predictions.parquet"), block.to_arrow()
        with pq.ParquetWriter(path, table.schema, use_dictionary=False) as writer:
            for _ in range(10 * factor):
                writer.write_table(table)
        yield Case(
            f"certify, Parquet of {10 * factor * BLOCK_ROWS:,} rows × {CLASSES} classes",
            [*COMMAND, "certify", path],
            baseline=only_pandas("read_parquet", path),
            baseline_name="a process that only calls pandas.read_parquet",
            repeats=repeats,
            max_megabytes=600,
        )


def only_pandas(function: str, path: Path) -> list[str | Path]:
    return [sys.executable, "-c", f"import sys, pandas; pandas.{function}(sys.argv[1])", path]


def block_of_rows(seed: int, rows: int = BLOCK_ROWS, classes: int = CLASSES) -> pl.DataFrame:
    """Single-precision probabilities, as a network gives them, of a model that is mostly right."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=rows)
    logits = rng.standard_normal((classes, rows), dtype=np.float32)
    logits[labels, np.arange(rows)] += 3
    weights = np.exp(logits)
    columns = {f"prob_{k}": column for k, column in enumerate(weights / weights.sum(axis=0))}
    return pl.DataFrame({"label": labels, **columns})
