"""The metrics on Π_γ = γ·P + (1 − γ)·Q, where Q has the colours of P swapped (Appendix E)."""

import itertools
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reproduce.experiments.weber.evaluations import class_codes, evaluations_of, read_predictions
from reproduce.files import write_table
from reproduce.job import JobError, run
from shiftcert import Evaluation, certify
from shiftcert.radii import hellinger_of_mixture

# Evenly spaced in the radius. Each class is mixed alike, so this is also its per-class radius.
WEIGHTS = (1 - (np.arange(41) / 40) ** 2) ** 2
METRICS = ("error", "jsd", "auc")


def main(*, predictions: Path, flipped: Path, shifts: Path) -> None:
    source, unavailable = evaluations_of(read_predictions(predictions), METRICS)
    target, _ = evaluations_of(read_predictions(flipped), METRICS)
    if unavailable:
        raise JobError(f"{predictions} cannot be mixed: {'; '.join(unavailable.values())}")
    table = {
        "kind": ["mixture"] * len(WEIGHTS),
        "weight": WEIGHTS,
        "radius": hellinger_of_mixture(WEIGHTS),
        "auc": mixed_auc(source["auc"], target["auc"], WEIGHTS),
    }
    for loss in ("error", "jsd"):
        ends = source[loss].values.mean(), target[loss].values.mean()
        table[loss] = WEIGHTS * ends[0] + (1 - WEIGHTS) * ends[1]
    write_table(shifts, table)


def mixed_auc(
    source: Evaluation, target: Evaluation, weights: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The positive and the negative of a pair each come from the source with chance γ."""
    parts = (source, weights), (target, 1 - weights)
    total = np.zeros_like(weights)
    for (first, first_chance), (second, second_chance) in itertools.product(parts, parts):
        positives = first.values[class_codes(first) == 1]
        negatives = second.values[class_codes(second) == 0]
        labels = np.repeat([1, 0], [len(positives), len(negatives)])
        area = certify(labels, scores=np.concatenate([positives, negatives]), metric="auc").estimate
        total += first_chance * second_chance * area
    return total


if __name__ == "__main__":
    run(main)
