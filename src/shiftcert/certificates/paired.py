"""Two models on the same rows: the candidate's metric minus the baseline's."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.constructions import certificate_of
from shiftcert.certificates.groups import Certifier, certifier_of
from shiftcert.certificates.plan import Plan, combined
from shiftcert.evaluation.evaluation import Evaluation
from shiftcert.evaluation.metrics import Form, Metric

_MEANS = (Form.MEAN, Form.POSITIVES, Form.NEGATIVES, Form.BALANCED)


def difference(baseline: Evaluation, candidate: Evaluation) -> Certifier:
    """Both must have the same rows in the same order, with the same weights and clusters."""
    metric = baseline.metric
    if metric.form in _MEANS and metric.power == 1:
        certifier = _row_by_row(baseline, candidate)
    else:
        certifier = _model_by_model(baseline, candidate)
    if metric.cap is None:
        return certifier
    capped = np.maximum(baseline.values, candidate.values) >= metric.cap
    return lambda rows, plan: replace(certifier(rows, plan), capped=int(capped[rows].sum()))


def of_difference(metric: Metric) -> Metric:
    """The metric with the range of a difference."""
    width = metric.bounds[1] - metric.bounds[0]
    return replace(metric, bounds=(-width, width), binary=False)


def _row_by_row(baseline: Evaluation, candidate: Evaluation) -> Certifier:
    """Rows on which the models agree add no variance."""
    differences = [
        candidate.rows[name].cast(pl.Float64) - baseline.rows[name].cast(pl.Float64)
        for name in ("value", "uncapped")
        if name in baseline.rows
    ]
    return certifier_of(
        replace(
            baseline,
            metric=of_difference(baseline.metric),
            rows=baseline.rows.with_columns(differences),
            notes=tuple(dict.fromkeys(baseline.notes + candidate.notes)),
        )
    )


def _model_by_model(baseline: Evaluation, candidate: Evaluation) -> Certifier:
    """For a metric that is no mean over rows."""

    def certifier(rows: Any, plan: Plan) -> Certificate:
        old, new = (certificate_of(e.take(rows), plan.split(2)) for e in (baseline, candidate))
        uncapped = None
        if old.uncapped is not None and new.uncapped is not None:
            uncapped = new.uncapped - old.uncapped
        return replace(
            new,
            metric=of_difference(baseline.metric),
            confidence=plan.confidence,
            estimate=new.estimate - old.estimate,
            uncapped=uncapped,
            notes=tuple(dict.fromkeys(old.notes + new.notes)),
            curves={
                "upper": combined(_halfway, new.curves["upper"], old.curves["lower"]),
                "lower": combined(_halfway, new.curves["lower"], old.curves["upper"]),
            },
        )

    return certifier


def _halfway(first: NDArray, second: NDArray) -> NDArray:
    return (first + second) / 2
