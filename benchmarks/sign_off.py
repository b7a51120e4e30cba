"""``certify`` as a whole process: what weights and clusters add."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.command import COMMAND
from benchmarks.harness import Case


def cases(factor: int) -> Iterator[Case]:
    n = 1_000_000 * factor
    with tempfile.TemporaryDirectory() as folder:
        rng, path = np.random.default_rng(0), Path(folder, "predictions.csv")
        labels = rng.integers(2, size=n)
        scores = 1 / (1 + np.exp(-rng.normal(2 * labels - 1)))
        users = pl.Series(rng.integers(n // 10, size=n)).cast(pl.String)
        columns = {
            "label": labels,
            "score": scores,
            "w": rng.lognormal(size=n),
            "user": "u" + users,
        }
        pl.DataFrame(columns).write_csv(path, float_precision=6)
        plain = [*COMMAND, "certify", str(path)]
        for flags in ("--weight w", "--cluster user", "--weight w --cluster user"):
            name = f"certify {flags}, {n:,} rows"
            yield Case(name, plain + flags.split(), plain, "without", min_speedup=0.5)
