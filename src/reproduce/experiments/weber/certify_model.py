"""Every bound on one model, on a grid of radii."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.weber.bounds import bounds_for, certificate_of
from reproduce.experiments.weber.samples import Sample, read_samples
from reproduce.job import run
from reproduce.results import write_result
from shiftcert import Predictions, evaluate

RADII = np.arange(201) / 200


def main(*, predictions: Path, confidence: float, seed: int, certificates: Path) -> None:
    """Write the model's size and accuracy, its bounds, and why any metric has none."""
    samples, unavailable = read_samples(predictions)
    result = {**certified(samples, confidence), "unavailable": unavailable}
    write_result(certificates, result, seed=seed, confidence=confidence)


def certified(samples: dict[str, Sample], confidence: float) -> dict[str, Any]:
    rows = next(iter(samples.values()))
    classes = len(np.unique(rows.labels))
    metrics = {
        metric: {
            "estimate": _estimate(sample),
            "uniform_guess": _uniform_guess(metric, classes),
            "bounds": _bands(sample, confidence),
        }
        for metric, sample in samples.items()
    }
    return {
        "n": len(rows.labels),
        "classes": classes,
        "clusters": None if rows.clusters is None else len(np.unique(rows.clusters)),
        "accuracy": 1 - _estimate(samples["error"]) if "error" in samples else None,
        "confidence": confidence,
        "radii": RADII,
        "metrics": metrics,
    }


def _estimate(sample: Sample) -> float:
    if sample.metric == "auc":
        return certificate_of(sample, 0.5, "gramian").estimate
    return float(sample.values.mean(dtype=float))


def _uniform_guess(metric: str, classes: int) -> float:
    if metric == "jsd":
        count = max(classes, 2)
        guess = Predictions(np.arange(count), logits=np.zeros((count, count)))
        return float(evaluate(guess, metric).values[0])
    return 0.5 if metric == "auc" else 1 - 1 / classes


def _bands(sample: Sample, confidence: float) -> dict[str, Any]:
    """Each band carries its own words, so that a figure can draw one that it has never met."""
    bands = {}
    for bound in bounds_for(sample):
        lower, upper = bound.ends(sample, confidence, RADII)
        words = {"label": bound.label, "caption": bound.caption, "covers": bound.covers}
        bands[bound.name] = {**words, "lower": lower, "upper": upper}
    return bands


if __name__ == "__main__":
    run(main)
