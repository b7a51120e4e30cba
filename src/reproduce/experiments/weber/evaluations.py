"""From a model's prediction file to its metrics row by row, and to their certificates."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reproduce.job import JobError
from shiftcert import (
    Certificate,
    Evaluation,
    InputError,
    Predictions,
    certify_evaluation,
    evaluate,
)

METHODS = ("gramian", "sharp")
_KEYWORDS = {
    "logits": "logits",
    "probs": "probabilities",
    "scores": "scores",
    "predictions": "predictions",
}


def read_predictions(path: Path) -> Predictions:
    """A single column of outputs speaks for the last class."""
    with np.load(path) as arrays:
        outputs = {keyword: arrays[key] for key, keyword in _KEYWORDS.items() if key in arrays}
        labels, classes = arrays["labels"], arrays["classes"].tolist()
    one_score = "predictions" not in outputs and all(each.ndim == 1 for each in outputs.values())
    try:
        return Predictions(
            labels, **outputs, classes=classes, positive=classes[-1] if one_score else None
        )
    except InputError as error:
        raise JobError(f"{path}: {error}") from None


def evaluations_of(
    predictions: Predictions, metrics: Sequence[str]
) -> tuple[dict[str, Evaluation], dict[str, str]]:
    """The metrics that these outputs can give, and for each of the others the reason why not."""
    evaluations, unavailable = {}, {}
    for metric in metrics:
        try:
            evaluations[metric] = evaluate(predictions, metric)
        except InputError as error:
            # What follows a semicolon is advice for callers of the library.
            unavailable[metric] = error.reason.split(";")[0]
    if "auc" in evaluations and len(np.unique(class_codes(evaluations["auc"]))) < 2:
        del evaluations["auc"]
        unavailable["auc"] = "the AUC needs rows of both classes"
    return evaluations, unavailable


def class_codes(evaluation: Evaluation | Predictions) -> NDArray[np.integer]:
    assert evaluation.labels is not None, "a prediction file always has labels"
    return evaluation.labels


def certificates_of(
    evaluation: Evaluation, confidence: float, *, label_shift: bool
) -> dict[str, Certificate]:
    """The paper's certificate and ours, and if asked for, ours for label shift alone."""
    found = {
        method: certify_evaluation(evaluation, confidence=confidence, method=method)
        for method in METHODS
    }
    if label_shift:
        found["label"] = certify_evaluation(evaluation, confidence=confidence, shift="label")
    return found
