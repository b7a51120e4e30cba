"""The NNGP's accuracy, and its distance from the audited kernel, over a hyperparameter grid."""

from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.stephenson.digits import (
    BIAS_VARIANCE,
    WEIGHT_VARIANCE,
    Classifier,
    Digits,
    decode,
    read_digits,
)
from reproduce.files import write_json
from reproduce.job import progress, run
from shiftcert import gp

HALF_WIDTH = 0.05


def grid_points(side: int) -> list[tuple[float, float]]:
    """Weight and bias variances on [1.4, 1.5] × [0.23, 0.33], the bias changing fastest."""
    offsets = np.linspace(-HALF_WIDTH, HALF_WIDTH, side)
    weights, biases = ((centre + offsets).round(12) for centre in (WEIGHT_VARIANCE, BIAS_VARIANCE))
    return list(product(weights.tolist(), biases.tolist()))


def accuracies(classifier: Classifier, training: Digits, testing: Digits) -> dict[str, float]:
    right = {
        "train_accuracy": decode(classifier.training_outputs()) == training.labels,
        "test_accuracy": decode(classifier.outputs(testing.images)) == testing.labels,
    }
    return {name: float(hits.double().mean()) for name, hits in right.items()}


def main(
    *,
    train: Path,
    test: Path,
    digits: dict[str, int],
    side: int,
    start: int,
    stop: int,
    seed: int,
    results: Path,
) -> None:
    """Evaluate the grid's points from ``start`` to ``stop``."""
    training, testing = read_digits(train, test, seed=seed, **digits)
    original = Classifier(training.images, training.labels)
    distances_to = gp.DistancesFrom(original.covariance)
    points: list[dict[str, Any]] = []
    for hyperparameters in progress(grid_points(side)[start:stop], "Hyperparameter grid"):
        classifier = Classifier(training.images, training.labels, *hyperparameters)
        points.append(
            {"hyperparameters": hyperparameters, "distances": distances_to(classifier.covariance)}
            | accuracies(classifier, training, testing)
        )
    audited = {"hyperparameters": (WEIGHT_VARIANCE, BIAS_VARIANCE)}
    write_json(
        results,
        {"audited": audited | accuracies(original, training, testing) | digits, "points": points},
    )


if __name__ == "__main__":
    run(main)
