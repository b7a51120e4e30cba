"""The model that ignores its input: always the majority class, or always the median."""

from dataclasses import replace

import numpy as np

from shiftcert.sample.classes import find_classes
from shiftcert.sample.evaluation import Evaluation, evaluate
from shiftcert.sample.predictions import Predictions


def naive(evaluation: Evaluation) -> tuple[str, Evaluation] | None:
    """What it predicts, and its values on the same rows. None where the truth is not known."""
    metric, truth, labels = evaluation.definition, evaluation.truth, evaluation.labels
    if truth is not None:
        median = np.quantile(truth, 0.5, weights=evaluation.weights, method="inverted_cdf")
        values = metric.per_row(metric, np.abs(truth - float(median)))
        return f"the median, {median:.6g}", replace(evaluation, values=values)
    if labels is None or not metric.of_classifier or len(evaluation.classes) < 2:
        return None

    classes = evaluation.classes
    majority = int(np.bincount(labels, evaluation.weights).argmax())
    # A row's value depends only on whether its class is the majority, the positive one or neither.
    [focus] = find_classes([evaluation.focus or classes[majority]], classes)
    special = [majority, focus or 0]
    samples = np.array([*special, next((k for k in range(len(classes)) if k not in special), 0)])
    certain = np.zeros((3, len(classes)))
    certain[:, majority] = 1
    rows = Predictions(
        samples,
        label_names=classes,
        probabilities=certain,
        classes=classes,
        positive=evaluation.focus,
    )
    of_majority, of_focus, of_others = evaluate(rows, replace(metric, threshold=None)).values
    by_class = np.full(len(classes), of_others)
    by_class[special] = of_majority, of_focus
    return f"the majority, {classes[majority]!r}", replace(evaluation, values=by_class[labels])
