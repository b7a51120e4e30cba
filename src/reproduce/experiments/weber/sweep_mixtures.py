"""The metrics on Π_γ = γ·P + (1 − γ)·Q, where Q has the colours of P swapped (Appendix E)."""

import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reproduce.experiments.weber.check_shifts import check_shifts
from reproduce.experiments.weber.samples import Sample, read_samples
from reproduce.job import JobError, run
from reproduce.results import write_points
from shiftcert import certify
from shiftcert.radii import hellinger_of_mixture

# Evenly spaced in the radius. Each class is mixed alike, so this is also its per-class radius.
WEIGHTS = (1 - (np.arange(41) / 40) ** 2) ** 2


def main(*, predictions: Path, flipped: Path, confidence: float, seed: int, shifts: Path) -> None:
    """Write each mixture's radius, and a column for each metric that the first file can give."""
    source, _ = read_samples(predictions)
    target, lacking = read_samples(flipped)
    table = {
        "kind": np.full(len(WEIGHTS), "mixture"),
        "weight": WEIGHTS,
        "radius": hellinger_of_mixture(WEIGHTS),
    }
    for metric, before in source.items():
        if metric in lacking:
            raise JobError(f"{flipped} cannot be mixed with {predictions}: {lacking[metric]}")
        after = target[metric]
        if metric != "auc":
            table[metric] = WEIGHTS * before.values.mean() + (1 - WEIGHTS) * after.values.mean()
        elif before.classes == after.classes:
            table[metric] = mixed_auc(before, after, WEIGHTS)
        else:
            raise JobError(
                f"{predictions} has the classes {before.classes}, but {flipped} has "
                f"{after.classes}; the AUC needs the same two, in the same order"
            )
    check_shifts(table, source, confidence)
    write_points(shifts, table, seed=seed, confidence=confidence)


def mixed_auc(source: Sample, target: Sample, weights: NDArray[np.float64]) -> NDArray[np.float64]:
    """The positive and the negative of a pair each come from the source with chance γ."""
    parts = (source, weights), (target, 1 - weights)
    total = np.zeros_like(weights)
    for (first, first_chance), (second, second_chance) in itertools.product(parts, parts):
        positives = first.values[first.labels == 1]
        negatives = second.values[second.labels == 0]
        labels = np.repeat([1, 0], [len(positives), len(negatives)])
        scores = np.concatenate([positives, negatives])
        area = certify(labels, scores=scores, score_of=1, metric="auc").estimate
        total += first_chance * second_chance * area
    return total


if __name__ == "__main__":
    run(main)
