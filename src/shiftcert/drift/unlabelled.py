"""Bounds on a metric on new data without labels, if only the class shares have moved.

Under label shift the target's predicted-class shares are t = C·q, with C the source's confusion
matrix. Linear programs find the extremes of Σ q_k·L_k over the class shares q that intervals
around C and t allow.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from shiftcert.bounds.label_shift import class_bounds
from shiftcert.bounds.means import clopper_pearson
from shiftcert.bounds.tally import tally
from shiftcert.certificates.certification import certify_evaluation
from shiftcert.drift.alignment import align, decisions, notes_on_kinds
from shiftcert.sample.classes import list_names
from shiftcert.sample.evaluation import Evaluation, evaluate
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.settings import miss_rate

# With more classes, the intervals of C's many empty cells add up to more than they tell.
_MOST_CLASSES_WITH_FULL_MATRIX = 100
# Ten times the solver's own tolerance.
_SOLVER_MARGIN = 1e-6
_INFEASIBLE = 2

Constraints = tuple[Any, NDArray[np.float64]]


@dataclass(frozen=True)
class TargetBound:
    """Each of ``lower`` and ``upper`` holds at ``confidence``, if only the class shares moved.

    If ``refuted``, no class shares explain the target's predictions, and the bounds are 0 and 1.
    """

    metric: str
    confidence: float
    lower: float
    upper: float
    refuted: bool
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "notes": list(self.notes)}


def bound_under_label_shift(
    source: Predictions, target: Predictions, *, metric: str = "error", confidence: float = 0.99
) -> TargetBound:
    """Bound a metric on the target from its predictions alone. The source needs labels.

    With more than 100 classes only the diagonal of the confusion matrix is used, which takes
    a fraction of a second but gives wider bounds.
    """
    miss = miss_rate(confidence)
    alignment = align(source, target)
    evaluation = evaluate(source, metric)
    n_classes = len(alignment.classes)
    labels = alignment.source[source.labels]
    said = alignment.source[decisions(source)], alignment.target[decisions(target)]

    notes = [
        "The bounds hold only if the class shares alone have moved, with no new class. "
        "Unlabelled data can refute that, but cannot confirm it.",
        *notes_on_kinds(source, target),
    ]
    if absent := [alignment.classes[k] for k in np.setdiff1d(np.arange(n_classes), labels)]:
        notes.append(f"Classes without source rows count as the worst case: {list_names(absent)}.")
    if n_classes <= _MOST_CLASSES_WITH_FULL_MATRIX:
        constraints = _full_constraints(labels, *said, n_classes, 2 * miss / 3)
    else:
        constraints = _diagonal_constraints(labels, *said, n_classes, 2 * miss / 3)
        notes.append(
            f"With more than {_MOST_CLASSES_WITH_FULL_MATRIX} classes, only each class's own "
            "accuracy limits its share, so the bounds are wide."
        )

    lows, highs = _class_intervals(evaluation, labels, n_classes, miss / 3)
    upper, flipped = _largest_mean(highs, constraints), _largest_mean(1 - lows, constraints)
    if upper is None or flipped is None:
        notes.append("Label shift is refuted: no class shares explain the target's predictions.")
        return TargetBound(metric, float(confidence), 0.0, 1.0, True, tuple(notes))
    return TargetBound(metric, float(confidence), 1 - flipped, upper, False, tuple(notes))


def _class_intervals(
    evaluation: Evaluation, labels: NDArray[np.int64], n_classes: int, miss: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Lower and upper bounds on each class's part in the metric."""
    if evaluation.metric == "auc":  # It is the same whatever the shares.
        cert = certify_evaluation(evaluation, confidence=1 - miss, shift="label")
        return np.full(n_classes, cert.lower(0.0)), np.full(n_classes, cert.upper(0.0))
    values = tally(evaluation.values, evaluation.bounds, labels, n_classes)
    highs, flipped = (
        class_bounds(side, n_classes, miss, sharp=True, binary=evaluation.binary)
        for side in (values, values.flipped())
    )
    return 1 - flipped, highs


def _full_constraints(
    labels: NDArray, said_source: NDArray, said_target: NDArray, n_classes: int, miss: float
) -> Constraints:
    """C_low·q ≤ t_high and C_high·q ≥ t_low. C and t each get half of ``miss``."""
    cells = np.bincount(said_source * n_classes + labels, minlength=n_classes**2)
    confusion = cells.reshape(n_classes, n_classes)
    c_low, c_high = _intervals(confusion, confusion.sum(axis=0), miss / 2)
    said = np.bincount(said_target, minlength=n_classes)
    t_low, t_high = _intervals(said, len(said_target), miss / 2)
    return np.vstack([c_low, -c_high]), np.concatenate([t_high, -t_low])


def _diagonal_constraints(
    labels: NDArray, said_source: NDArray, said_target: NDArray, n_classes: int, miss: float
) -> Constraints:
    """C_kk·q_k ≤ t_k: a class is predicted at least as often as it is predicted rightly."""
    each = miss / (2 * n_classes)
    rows = np.bincount(labels, minlength=n_classes)
    wrong = np.bincount(labels[said_source != labels], minlength=n_classes)
    said = np.bincount(said_target, minlength=n_classes)
    recall_low = 1 - clopper_pearson(wrong, rows, each)
    return sparse.diags_array(recall_low), clopper_pearson(said, len(said_target), each)


def _intervals(hits: NDArray, n: NDArray | int, miss: float) -> tuple[NDArray, NDArray]:
    """Two-sided intervals that all hold at once."""
    each = miss / (2 * hits.size)
    return 1 - clopper_pearson(n - hits, n, each), clopper_pearson(hits, n, each)


def _largest_mean(values: NDArray[np.float64], constraints: Constraints) -> float | None:
    """The largest values·q over the class shares that are allowed; None if there are none."""
    matrix, limits = constraints
    total = np.ones((1, len(values)))
    solution = linprog(-values, matrix, limits + _SOLVER_MARGIN, total, [1.0], method="highs")
    if solution.status == _INFEASIBLE:
        return None
    largest = -solution.fun if solution.success else values.max()
    return min(1.0, float(largest) + _SOLVER_MARGIN)
