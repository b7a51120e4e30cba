"""The model that ignores its input: always the majority class, or always the median."""

from dataclasses import replace

import numpy as np
import polars as pl

from shiftcert.evaluation.evaluation import Evaluation
from shiftcert.evaluation.metrics import ABSOLUTE_ERROR, Reads


def naive(evaluation: Evaluation) -> tuple[str, Evaluation] | None:
    """What it predicts, and its values on the same rows. None where the truth is not known."""
    metric, rows, weights = evaluation.metric, evaluation.rows, evaluation.weights
    value = metric.per_row(metric, evaluation.positive).cast(rows.schema["value"])
    if metric.reads is Reads.ESTIMATES:
        median = np.quantile(rows["truth"].to_numpy(), 0.5, weights=weights, method="inverted_cdf")
        rows = rows.with_columns(estimate=float(median))
        rows = rows.with_columns(value=value, uncapped=ABSOLUTE_ERROR)
        return f"the median, {median:.6g}", replace(evaluation, rows=rows)
    labels = evaluation.labels
    if labels is None or not metric.of_classifier:
        return None

    majority = evaluation.classes[np.bincount(labels, weights).argmax()]
    certain = rows.lazy().with_columns(
        predicted=pl.lit(majority, rows.schema["label"]),
        score=0.0,
        log_odds=0.0,
        p_true=(pl.col("label") == majority).cast(pl.Float64),
        p_sq=1.0,
    )
    rows = rows.with_columns(certain.select("predicted", value=value).collect())
    return f"the majority, {majority!r}", replace(evaluation, rows=rows)
