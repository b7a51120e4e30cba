"""``certify`` as a whole process: its start, and what weights and clusters add."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import Case
from benchmarks.release import BASELINE, ROOT, check_out, command_of


def cases(factor: int) -> Iterator[Case]:
    ours, n = command_of(ROOT), 1_000_000 * factor
    with tempfile.TemporaryDirectory() as folder:
        if factor == 1:
            theirs = command_of(check_out(BASELINE, Path(folder, "release")))
            example = ["certify", ROOT / "examples" / "predictions.csv"]
            name = "certify, the example file"
            yield Case(name, ours + example, theirs + example, BASELINE, repeats=9, min_speedup=2)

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
        plain = [*ours, "certify", str(path)]
        for flags in ("--weight w", "--cluster user", "--weight w --cluster user"):
            name = f"certify {flags}, {n:,} rows"
            yield Case(name, plain + flags.split(), plain, "without", min_speedup=0.5)
