"""Join the batches of flips and of grid points, and give each flip its verdict."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.files import read_json
from reproduce.job import run
from reproduce.results import write_result

PERCENTILE = 95


def judge(
    flips: list[dict[str, Any]], points: list[dict[str, Any]], audited: dict[str, Any]
) -> dict[str, Any]:
    """A flip is non-robust if it worked and its kernel is no further away than the cut-off."""
    # A grid of odd side holds the audited kernel itself, which is no rival to it.
    rivals = [point for point in points if point["hyperparameters"] != audited["hyperparameters"]]
    distances = {}
    for name in rivals[0]["distances"]:
        samples = [point["distances"][name] for point in rivals]
        distances[name] = {
            "value": [flip["distances"][name] for flip in flips],
            "cutoff": np.percentile(samples, PERCENTILE),
            "samples": samples,
        }
    judged = []
    for flip in flips:
        reached = flip["warped_prediction"] == flip["target"]
        passes = flip["distances"]["wasserstein"] <= distances["wasserstein"]["cutoff"]
        verdict = "non-robust" if reached and passes else "not-found"
        judged.append(flip | {"reached": reached, "verdict": verdict})
    return audited | {"flips": judged, "distances": distances, "grid": _square(points)}


def _square(points: list[dict[str, Any]]) -> dict[str, Any]:
    weights, biases = map(np.unique, np.transpose([point["hyperparameters"] for point in points]))
    columns = {
        "train_accuracy": [point["train_accuracy"] for point in points],
        "test_accuracy": [point["test_accuracy"] for point in points],
        "wasserstein": [point["distances"]["wasserstein"] for point in points],
    }
    return {"weight_variances": weights, "bias_variances": biases} | {
        name: np.reshape(values, (len(weights), len(biases))) for name, values in columns.items()
    }


def main(*, flips: list[Path], grid: list[Path], seed: int, results: Path) -> None:
    """Write the whole MNIST experiment from its batches, which are given in order."""
    batches = [read_json(path) for path in grid]
    points = [point for batch in batches for point in batch["points"]]
    every_flip = [flip for path in flips for flip in read_json(path)]
    judged = judge(every_flip, points, batches[0]["audited"])
    write_result(results, judged, seed=seed, confidence=None)


if __name__ == "__main__":
    run(main)
