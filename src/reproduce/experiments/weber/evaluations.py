"""From a model's prediction file to its metrics row by row, and to their certificates."""

from collections.abc import Sequence
from dataclasses import replace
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
from shiftcert.readers import read_predictions

METHODS = ("gramian", "sharp")


def evaluations_of(
    path: Path, metrics: Sequence[str]
) -> tuple[dict[str, Evaluation], dict[str, str]]:
    """The metrics that a prediction file can give, and for each other the reason why not."""
    try:
        predictions = read_predictions(path)
    except InputError as error:
        raise JobError(str(error)) from None
    with np.load(path) as arrays:
        clusters = arrays.get("cluster")
    evaluations, unavailable = {}, {}
    for metric in metrics:
        try:
            evaluations[metric] = evaluate(predictions, metric).beside(cluster=clusters)
        except InputError as error:
            # What follows a semicolon is advice for callers of the library.
            unavailable[metric] = error.reason.split(";")[0]
    if "auc" in evaluations and clusters is not None:
        del evaluations["auc"]
        unavailable["auc"] = "the AUC has no certificate for clustered rows"
    if "auc" in evaluations and len(np.unique(class_codes(evaluations["auc"]))) < 2:
        del evaluations["auc"]
        unavailable["auc"] = "the AUC needs rows of both classes"
    return evaluations, unavailable


def class_codes(evaluation: Evaluation | Predictions) -> NDArray[np.integer]:
    assert evaluation.labels is not None, "a prediction file always has labels"
    return evaluation.labels


def unclustered(evaluation: Evaluation) -> Evaluation:
    return replace(evaluation, columns={})


def certificates_of(
    evaluation: Evaluation, confidence: float, *, label_shift: bool
) -> dict[str, Certificate]:
    """The paper's certificate and ours, and if asked for, ours for label shift alone."""
    # The paper's has no form for clusters: it takes every row to be independent.
    samples = {"gramian": unclustered(evaluation), "sharp": evaluation}
    found = {
        method: certify_evaluation(sample, confidence=confidence, method=method)
        for method, sample in samples.items()
    }
    if label_shift:
        # The figures measure the radius from the test set's shares, and not the population's.
        counts = np.bincount(class_codes(evaluation), minlength=len(evaluation.classes))
        shares = dict(zip(evaluation.classes, counts / len(evaluation), strict=True))
        found["label"] = certify_evaluation(
            evaluation, confidence=confidence, shift="label", class_shares=shares
        )
    return found
