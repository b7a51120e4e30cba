"""Each certificate's distance above the limit, on samples of growing size."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.weber.evaluations import (
    METHODS,
    certificates_of,
    evaluations_of,
    unclustered,
)
from reproduce.job import progress, run
from reproduce.results import write_points
from reproduce.seeds import seed_for
from shiftcert import Evaluation

METRICS = ("error", "jsd")
COLUMNS = ("metric", "method", "radius", "n", "least", "median", "most")


def main(
    *,
    predictions: list[Path],
    settings: dict[str, Any],
    confidence: float,
    seed: int,
    tables: list[Path],
) -> None:
    """Write a table for each prediction file, whose rows stand in for the population.

    The slack is NaN for a metric that the file cannot give.
    """
    radius, repeats = settings["radius"], settings["repeats"]
    for path, table in progress(list(zip(predictions, tables, strict=True)), "Measuring slack"):
        evaluations, _ = evaluations_of(path, METRICS)
        rng = np.random.default_rng(seed_for(seed, "slack"))
        rows = []
        for metric, n in itertools.product(METRICS, sorted(settings["sizes"])):
            runs = np.full((repeats, len(METHODS)), np.nan)
            if metric in evaluations:
                runs[:] = [slacks(evaluations[metric], n, radius, confidence, rng) for _ in runs]
            for method, spread in zip(
                METHODS, np.quantile(runs, [0, 0.5, 1], axis=0).T, strict=True
            ):
                rows.append((metric, method, radius, n, *spread))
        columns = dict(zip(COLUMNS, zip(*rows, strict=True), strict=True))
        write_points(table, columns, seed=seed, confidence=confidence)


def slacks(
    population: Evaluation, n: int, radius: float, confidence: float, rng: np.random.Generator
) -> list[float]:
    sample = unclustered(population).take(rng.integers(len(population), size=n))
    found = certificates_of(sample, confidence, label_shift=False)
    return [found[method].breakdown(radius).sampling_cost for method in METHODS]


if __name__ == "__main__":
    run(main)
