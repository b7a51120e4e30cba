"""Each certificate's distance above the limit, on samples of growing size."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.weber.bounds import METHODS, certificate_of
from reproduce.experiments.weber.samples import LOSSES, Sample, read_samples
from reproduce.job import progress, run
from reproduce.results import write_points
from reproduce.seeds import seed_for

COLUMNS = ("metric", "method", "radius", "n", "slack")


def main(
    *,
    predictions: list[Path],
    settings: dict[str, Any],
    confidence: float,
    seed: int,
    tables: list[Path],
) -> None:
    """Write a table for each prediction file, whose rows stand in for the population.

    It has a row for each repeat, and none for a loss that the file cannot give.
    """
    radius = settings["radius"]
    sizes = np.repeat(sorted(settings["sizes"]), settings["repeats"]).tolist()
    for path, table in progress(list(zip(predictions, tables, strict=True)), "Measuring slack"):
        samples, _ = read_samples(path)
        populations = [samples[metric] for metric in LOSSES if metric in samples]
        rng = np.random.default_rng(seed_for(seed, "slack"))
        rows = []
        for population, n in itertools.product(populations, sizes):
            sample = resampled(population, n, rng)
            for method in METHODS:
                slack = certificate_of(sample, confidence, method).breakdown(radius).sampling_cost
                rows.append((sample.metric, method, radius, n, slack))
        columns = {name: [row[index] for row in rows] for index, name in enumerate(COLUMNS)}
        write_points(table, columns, seed=seed, confidence=confidence)


def resampled(population: Sample, n: int, rng: np.random.Generator) -> Sample:
    """Rows drawn with replacement are independent, whatever clusters the population has."""
    rows = rng.integers(len(population.values), size=n)
    values, labels = population.values[rows], population.labels[rows]
    return replace(population, values=values, labels=labels, clusters=None)


if __name__ == "__main__":
    run(main)
