"""Every certificate of one model, on a grid of radii."""

from pathlib import Path
from typing import Any

import numpy as np

from reproduce.experiments.weber.evaluations import certificates_of, class_codes, evaluations_of
from reproduce.experiments.weber.printed_bounds import released_auc_band, released_band
from reproduce.job import JobError, run
from reproduce.results import write_result
from shiftcert import Evaluation, Predictions, evaluate

RADII = np.arange(201) / 200


def main(*, predictions: Path, confidence: float, seed: int, certificates: Path) -> None:
    """Write the model's size and accuracy, its bounds, and why any metric has none."""
    evaluations, unavailable = evaluations_of(predictions, ("error", "jsd", "auc"))
    if not evaluations:
        raise JobError(f"{predictions} gives no metric: {'; '.join(unavailable.values())}")
    rows = next(iter(evaluations.values()))
    labels, clusters = class_codes(rows), rows.columns.get("cluster")
    classes = len(np.unique(labels))
    metrics = {
        metric: {"uniform_guess": _uniform_guess(metric, classes), **_bounds(each, confidence)}
        for metric, each in evaluations.items()
    }
    result = {
        "n": len(labels),
        "classes": classes,
        "clusters": None if clusters is None else len(np.unique(clusters.codes)),
        "accuracy": 1 - metrics["error"]["estimate"] if "error" in metrics else None,
        "confidence": confidence,
        "unavailable": unavailable,
        "radii": RADII,
        "metrics": metrics,
    }
    write_result(certificates, result, seed=seed, confidence=confidence)


def _uniform_guess(metric: str, classes: int) -> float:
    if metric == "jsd":
        guess = Predictions(range(max(classes, 2)), logits=np.zeros((max(classes, 2),) * 2))
        return float(evaluate(guess, metric).values[0])
    return 0.5 if metric == "auc" else 1 - 1 / classes


def _bounds(evaluation: Evaluation, confidence: float) -> dict[str, Any]:
    values, is_auc = evaluation.values, evaluation.metric == "auc"
    found = certificates_of(evaluation, confidence, label_shift=not is_auc)
    bounds = {
        name: {"lower": certificate.lower(RADII), "upper": certificate.upper(RADII)}
        for name, certificate in found.items()
    }
    if is_auc:
        positive = class_codes(evaluation) == 1
        released = released_auc_band(values[positive], values[~positive], RADII, 1 - confidence)
    else:
        released = released_band(values.mean(), values.var(), len(values), RADII, 1 - confidence)
    return {
        "estimate": found["sharp"].estimate,
        "notes": list(dict.fromkeys(note for each in found.values() for note in each.notes)),
        "bounds": bounds | {"released": released},
    }


if __name__ == "__main__":
    run(main)
