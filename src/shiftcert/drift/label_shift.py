"""Bounds on a metric on new data without labels, if only the class shares have moved.

Under label shift the target's predicted-class shares are t = C·q, with C the source's confusion
matrix. Linear programs find the extremes of Σ q_k·L_k over the class shares q that intervals
around C and t allow.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from shiftcert.bounds.label_shift import class_bounds
from shiftcert.bounds.means import clopper_pearson
from shiftcert.bounds.tally import tally
from shiftcert.certificates.certification import certify_evaluation
from shiftcert.certificates.shifts import unmeasured_notes
from shiftcert.drift.distance import has_all_labels
from shiftcert.drift.outputs import check_same_classifier, notes_on_outputs, shared_decisions
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation, evaluate
from shiftcert.evaluation.metrics import DEFAULT, Form, Metric, as_metric
from shiftcert.evaluation.predictions import Predictions, align
from shiftcert.evaluation.settings import delta_for

# With more classes, the intervals of C's many empty cells add up to more than they tell.
_MOST_CLASSES_WITH_FULL_MATRIX = 100
# Ten times the solver's own tolerance.
_SOLVER_MARGIN = 1e-6
_INFEASIBLE = 2

Constraints = tuple[Any, NDArray[np.float64]]


@dataclass(frozen=True)
class TargetBound:
    """Each of ``lower`` and ``upper`` holds at ``confidence``, if only the class shares moved.

    If ``refuted``, the target's predictions or labels contradict that, and the bounds are 0 and 1.
    Data can never confirm it.
    ``shares`` has the range of each class's share that the predictions leave open.
    """

    metric: Metric
    confidence: float
    lower: float
    upper: float
    refuted: bool
    notes: tuple[str, ...]
    shares: Mapping[str, tuple[float, float]] = field(default_factory=dict)


def bound_under_label_shift(
    source: Predictions,
    target: Predictions,
    *,
    metric: str | Metric = DEFAULT.name,
    confidence: float = 0.99,
) -> TargetBound:
    """Bound a metric on the target from its predictions alone. The source needs labels.

    Labels on the target can only refute the assumption. With more than 100 classes only the
    diagonal of the confusion matrix is used, which takes a fraction of a second but gives wider
    bounds. The method is under "A bound from unlabelled predictions" in docs/guarantees.md.

    >>> source = Predictions([0] * 5000 + [1] * 5000, predictions=[0] * 6000 + [1] * 4000)
    >>> bound = bound_under_label_shift(source, Predictions(predictions=[0] * 3000 + [1] * 7000))
    >>> round(bound.lower, 2), round(bound.upper, 2)
    (0.15, 0.2)
    """
    delta, metric = delta_for(confidence), as_metric(metric)
    source, target = align(source, target)
    classes = source.classes
    _check_metric(metric, len(classes))
    evaluation = evaluate(source, metric)

    full = len(classes) <= _MOST_CLASSES_WITH_FULL_MATRIX
    in_source, in_target = shared_decisions(source, target, metric.threshold)
    hits, rows = _confusion(in_source, source, full)
    predicted = np.bincount(in_target, minlength=len(classes))
    absent = [classes[k] for k in np.flatnonzero(rows == 0)]
    notes = (*notes_on_outputs(source, target), *unmeasured_notes(absent))

    constrain = _full_constraints if full else _diagonal_constraints
    constraints = constrain(hits, rows, predicted, 2 * delta / 3)
    ends = _range_of_mean(*_class_intervals(evaluation, delta / 3), constraints)
    if ends is None:
        return TargetBound(metric, float(confidence), 0.0, 1.0, True, notes)

    shares = {}
    if full:
        for name, indicator in zip(classes, np.eye(len(classes)), strict=True):
            shares[name] = _range_of_mean(indicator, indicator, constraints) or (0.0, 1.0)

    before = _intervals(hits, rows, delta / 2)
    refuted = _apart(before, _intervals(*_confusion(in_target, target, full), delta / 2))
    if has_all_labels(target):
        check_same_classifier(source, target, metric)
        refuted |= _apart(ends, _own_interval(evaluate(target, metric), delta))
    lower, upper = (0.0, 1.0) if refuted else ends
    return TargetBound(metric, float(confidence), lower, upper, refuted, notes, shares)


def _check_metric(metric: Metric, n_classes: int) -> None:
    """A metric must be linear in the class shares, or not depend on them."""
    mixes_negatives = metric.form is Form.NEGATIVES and n_classes > 2
    if metric.form in (Form.COUNTS, Form.MACRO) or mixes_negatives:
        reason = f"a comparison under label shift cannot bound the {metric.noun} of these classes"
        advice = "; `shiftcert monitor` can" if metric.can_be_monitored else ""
        raise InputError(reason + advice, option="metric")


def _apart(first: tuple[Any, Any], second: tuple[Any, Any]) -> bool:
    return bool(np.any((first[1] < second[0]) | (second[1] < first[0])))


def _own_interval(evaluation: Evaluation, delta: float) -> tuple[float, float]:
    certificate = certify_evaluation(evaluation, confidence=1 - delta)
    return certificate.lower(0.0), certificate.upper(0.0)


def _class_intervals(evaluation: Evaluation, delta: float) -> tuple[NDArray, NDArray]:
    """Lower and upper bounds on each class's part in the metric."""
    metric, n_classes = evaluation.metric, len(evaluation.classes)
    if metric.by_class:  # It is the same whatever the shares.
        low, high = _own_interval(evaluation, delta)
        return np.full(n_classes, low), np.full(n_classes, high)
    values = tally(evaluation.values, metric.bounds, evaluation.labels, n_classes)
    highs, flipped = (
        class_bounds(side, n_classes, delta, sharp=True, binary=metric.binary)
        for side in (values, values.flipped())
    )
    return 1 - flipped, highs


def _confusion(decisions: pl.Series, sample: Predictions, full: bool) -> tuple[NDArray, NDArray]:
    """The counts of the confusion matrix or of its diagonal, and each class's labelled rows."""
    n_classes = len(sample.classes)
    pairs = pl.DataFrame({"predicted": decisions, "label": sample.rows["label"].to_physical()})
    counted = pairs.lazy().drop_nulls().group_by(pairs.columns).len().collect(engine="streaming")
    predicted, labels, times = counted.cast(pl.Int64).to_numpy().T
    rows = np.bincount(labels, times, n_classes)
    if not full:
        return np.bincount(labels, times * (predicted == labels), n_classes), rows
    matrix = np.zeros((n_classes, n_classes))
    matrix[predicted, labels] = times
    return matrix, rows


def _full_constraints(
    hits: NDArray, rows: NDArray, predicted: NDArray, delta: float
) -> Constraints:
    """C_low·q ≤ t_high and C_high·q ≥ t_low. C and t each get half of ``delta``."""
    c_low, c_high = _intervals(hits, rows, delta / 2)
    t_low, t_high = _intervals(predicted, predicted.sum(), delta / 2)
    return np.vstack([c_low, -c_high]), np.concatenate([t_high, -t_low])


def _diagonal_constraints(
    hits: NDArray, rows: NDArray, predicted: NDArray, delta: float
) -> Constraints:
    """C_kk·q_k ≤ t_k: a class is predicted at least as often as it is predicted rightly."""
    each = delta / (2 * len(rows))
    recall_low = 1 - clopper_pearson(rows - hits, rows, each)
    return sparse.diags_array(recall_low), clopper_pearson(predicted, predicted.sum(), each)


def _intervals(hits: NDArray, n: NDArray | int, delta: float) -> tuple[NDArray, NDArray]:
    """Two-sided intervals that all hold at once."""
    each = delta / (2 * hits.size)
    return 1 - clopper_pearson(n - hits, n, each), clopper_pearson(hits, n, each)


def _range_of_mean(
    lows: NDArray, highs: NDArray, constraints: Constraints
) -> tuple[float, float] | None:
    """The least lows·q and the largest highs·q over the class shares that are allowed, if any."""
    upper, flipped = _largest_mean(highs, constraints), _largest_mean(1 - lows, constraints)
    return None if upper is None or flipped is None else (1 - flipped, upper)


def _largest_mean(values: NDArray[np.float64], constraints: Constraints) -> float | None:
    """The largest values·q over the class shares that are allowed; None if there are none."""
    matrix, limits = constraints
    total = np.ones((1, len(values)))
    solution = linprog(-values, matrix, limits + _SOLVER_MARGIN, total, [1.0], method="highs")
    if solution.status == _INFEASIBLE:
        return None
    largest = -solution.fun if solution.success else values.max()
    return min(1.0, float(largest) + _SOLVER_MARGIN)
