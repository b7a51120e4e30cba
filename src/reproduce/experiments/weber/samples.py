"""From a model's prediction file to its metrics, row by row."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.job import JobError
from shiftcert import Evaluation, InputError, evaluate
from shiftcert.readers import ReadOptions, read_predictions

LOSSES = ("error", "jsd")
METRICS = (*LOSSES, "auc")


@dataclass(frozen=True)
class Sample:
    """One metric of one model on its test set.

    Attributes:
        values: Each row's loss, from 0 to 1. For the AUC, its score for the second class.
        labels: Each row's class, as a position in ``classes``.
        clusters: Rows that share a value may depend on each other. None if no rows do.
    """

    metric: str
    values: NDArray[Any]
    labels: NDArray[np.integer]
    classes: tuple[str, ...]
    clusters: NDArray[Any] | None = None


def read_samples(
    path: Path, metrics: Sequence[str] = METRICS
) -> tuple[dict[str, Sample], dict[str, str]]:
    """The metrics that a prediction file can give, and for each other the reason why not."""
    with np.load(path) as arrays:
        clusters = arrays.get("cluster")
        score_of = str(arrays["classes"][1]) if "scores" in arrays else None
    # The roles are stated, so that a model that is always right or always wrong raises no question.
    options = ReadOptions(label="labels", score_of=score_of)
    try:
        predictions = read_predictions(path, options, cluster=False, weight=False)
    except InputError as error:
        raise JobError(str(error)) from None
    samples, unavailable = {}, {}
    for metric in metrics:
        try:
            rows = evaluate(predictions, metric)
        except InputError as error:
            # What follows a semicolon is advice for callers of the library.
            unavailable[metric] = error.reason.split(";")[0]
            continue
        assert rows.labels is not None, "a prediction file always has labels"
        if metric == "auc" and clusters is not None:
            unavailable[metric] = "the AUC has no certificate for clustered rows"
        elif metric == "auc" and len(np.unique(rows.labels)) < 2:
            unavailable[metric] = "the AUC needs rows of both classes"
        elif metric == "auc":
            samples[metric] = _ranking(rows)
        else:
            samples[metric] = Sample(metric, rows.values, rows.labels, rows.classes, clusters)
    if not samples:
        raise JobError(f"{path} gives no metric: {'; '.join(unavailable.values())}")
    return samples, unavailable


def _ranking(rows: Evaluation) -> Sample:
    """The class that the score speaks for comes second, wherever it stood."""
    assert rows.labels is not None
    classes = tuple(sorted(rows.classes, key=lambda name: name == rows.positive))
    labels = (rows.labels == rows.classes.index(classes[1])).astype(int)
    return Sample("auc", rows.values, labels, classes)
