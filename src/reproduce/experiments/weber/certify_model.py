"""Every certificate of one model, on a grid of radii."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.weber.evaluations import (
    certificates_of,
    class_codes,
    evaluations_of,
    read_predictions,
)
from reproduce.files import write_json
from reproduce.job import run
from shiftcert.sample.metrics import jensen_shannon

RADII = np.arange(201) / 200


def main(*, predictions: Path, confidence: float, certificates: Path) -> None:
    """Write the model's size and accuracy, its bounds, and why any metric has none."""
    outputs = read_predictions(predictions)
    evaluations, unavailable = evaluations_of(outputs, ("error", "jsd", "auc"))
    labels = class_codes(outputs)
    classes = len(np.unique(labels))
    uniform_guess = {"error": 1 - 1 / classes, "jsd": jensen_shannon(1 / classes), "auc": 0.5}
    metrics: dict[str, dict[str, Any]] = {}
    for metric, evaluation in evaluations.items():
        found = certificates_of(evaluation, confidence, label_shift=metric != "auc")
        metrics[metric] = {
            "estimate": found["sharp"].estimate,
            "uniform_guess": uniform_guess[metric],
            "notes": list(dict.fromkeys(note for each in found.values() for note in each.notes)),
            "bounds": {
                name: {"lower": certificate.lower(RADII), "upper": certificate.upper(RADII)}
                for name, certificate in found.items()
            },
        }
    summary = {
        "n": len(labels),
        "classes": classes,
        "accuracy": 1 - metrics["error"]["estimate"] if "error" in metrics else None,
        "confidence": confidence,
        "unavailable": unavailable,
    }
    write_json(certificates, summary | {"radii": RADII, "metrics": metrics})


if __name__ == "__main__":
    run(main)
