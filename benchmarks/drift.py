"""``monitor`` and ``compare`` as whole processes, on large files."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from benchmarks.command import BLOCK_ROWS, CLASSES, COMMAND, block_of_rows, only_pandas
from benchmarks.harness import Case

_WINDOWS = 1000


def cases(factor: int) -> Iterator[Case]:
    if factor != 1:  # These sizes are the largest that have a target.
        return
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "source.parquet"), Path(folder, "target.parquet")
        _write(source, [_scores(0).head(100_000)])
        _write(target, map(_scores, range(1, 11)))
        for options in (
            ["--radius", "history"],
            ["--metric", "f1", "--segment", "region"],
            ["--sampled", "sampled"],
        ):
            yield Case(
                f"monitor {' '.join(options)}, {10 * BLOCK_ROWS:,} rows in {_WINDOWS:,} windows",
                [*COMMAND, "monitor", source, target, "--window", "day", *options],
                baseline=only_pandas("read_parquet", target),
                baseline_name="a process that only calls pandas.read_parquet",
                repeats=1,
                max_seconds=20,
                max_megabytes=600,
            )

        old, new = source.with_suffix(".csv"), target.with_suffix(".csv")
        block_of_rows(0).write_csv(old)
        _shifted(1).write_csv(new)
        yield Case(
            f"compare, two CSV files of {BLOCK_ROWS:,} rows × {CLASSES} classes",
            [*COMMAND, "compare", old, new],
            baseline=[*COMMAND, "certify", old],
            baseline_name="certify of one",
            min_speedup=1 / 3,
        )
        _write(source, map(block_of_rows, range(10)))
        _write(target, map(_shifted, range(10, 20)))
        yield Case(
            f"compare, two Parquet files of {10 * BLOCK_ROWS:,} rows × {CLASSES} classes",
            [*COMMAND, "compare", source, target],
            baseline=[*COMMAND, "certify", source],
            baseline_name="certify of one",
            repeats=1,
            max_megabytes=1000,
        )


def _write(path: Path, blocks: Iterable[pl.DataFrame]) -> None:
    tables = (block.to_arrow() for block in blocks)
    first = next(tables)
    with pq.ParquetWriter(path, first.schema, use_dictionary=False) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _scores(index: int) -> pl.DataFrame:
    """A hundred days, in which both the scores and, unseen, the labels drift."""
    rng = np.random.default_rng(index)
    day = (index * BLOCK_ROWS + np.arange(BLOCK_ROWS)) * _WINDOWS // (10 * BLOCK_ROWS)
    scores = 1 / (1 + np.exp(rng.normal(1 - day / _WINDOWS, 2)))
    labels = rng.random(BLOCK_ROWS) < scores + day / _WINDOWS / 20
    regions = pl.Series(["north", "south", "east", "west"]).gather(rng.integers(4, size=len(day)))
    columns = {"label": labels.astype(np.int8), "score": scores, "region": regions}
    columns["sampled"] = rng.random(BLOCK_ROWS) < 0.03
    return pl.DataFrame({"day": pl.Series(day + 18_000).cast(pl.Date), **columns})


def _shifted(seed: int) -> pl.DataFrame:
    """With a third of the rows of classes 0 and 1 replaced by others."""
    block = block_of_rows(seed)
    rare = (pl.col("label") < 2) & (pl.int_range(pl.len()) % 3 == 0)
    kept = block.filter(~rare)
    return pl.concat([kept, block_of_rows(seed + 100).filter(~rare).head(len(block) - len(kept))])
