"""Random label distributions from class means, against subsampling the rows for each draw."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.harness import Case
from reproduce.experiments.weber.label_distributions import sample_label_shifts

DRAWS = 100_000


def cases(factor: int) -> Iterator[Case]:
    yield _case(10, 10_000, factor * DRAWS, 2000, max_seconds=0.3, min_speedup=100)
    yield _case(1000, 50_000, factor * DRAWS, 200, max_seconds=5, max_megabytes=500, repeats=1)


def _case(classes: int, rows: int, draws: int, baseline_draws: int, **targets: Any) -> Case:
    """Both sides start from each row's losses, as in the workflow."""
    rng = np.random.default_rng(0)
    labels = rng.permutation(rows) % classes
    jsd = rng.beta(0.1, 1, rows)
    losses = {"error": (jsd > 0.5).astype(float), "jsd": jsd}
    return Case(
        f"{draws:,} label distributions, {classes:,} classes, error and JSD",
        partial(sample_label_shifts, labels, losses, draws, rng),
        baseline=partial(_subsample_rows, labels, losses, baseline_draws, rng),
        baseline_name=f"subsampling {rows:,} rows, extrapolated from {baseline_draws:,} draws",
        baseline_multiple=draws / baseline_draws,
        **targets,
    )


def _subsample_rows(
    labels: NDArray[np.int64],
    losses: dict[str, NDArray[np.float64]],
    draws: int,
    rng: np.random.Generator,
) -> NDArray[np.float64]:
    counts = np.bincount(labels)
    by_class = np.split(np.argsort(labels), np.cumsum(counts)[:-1])
    table = np.empty((draws, 1 + len(losses)))
    for result in table:
        sizes = rng.integers(1, counts + 1)
        kept = np.concatenate(
            [rng.permutation(rows)[:size] for rows, size in zip(by_class, sizes, strict=True)]
        )
        affinity = np.sqrt(sizes / len(kept) * counts / len(labels)).sum()
        result[:] = np.sqrt(1 - affinity), *(values[kept].mean() for values in losses.values())
    return table
