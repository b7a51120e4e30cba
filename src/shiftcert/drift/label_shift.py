"""Bounds on a metric on new data without labels, if only the class shares have moved.

Under label shift the target's predicted-class shares are t = C·q, with C the source's confusion
matrix. Linear programs find the extremes of Σ q_k·L_k over the class shares q that intervals
around C and t allow.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog

from shiftcert.bounds.label_shift import class_bounds
from shiftcert.bounds.means import clopper_pearson
from shiftcert.bounds.tally import tally
from shiftcert.certificates.certification import certify_evaluation
from shiftcert.drift.alignment import Alignment, align, notes_on_kinds
from shiftcert.drift.digest import Digest
from shiftcert.errors import InputError
from shiftcert.sample.classes import find_classes, list_names, recode
from shiftcert.sample.evaluation import Evaluation, evaluate
from shiftcert.sample.metrics import DEFAULT, Form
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

    If ``refuted``, the target's predictions or labels contradict that, and the bounds are 0 and 1.
    ``shares`` has the range of each class's share that the predictions leave open.
    """

    metric: str
    confidence: float
    lower: float
    upper: float
    refuted: bool
    notes: tuple[str, ...]
    shares: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        shares = {name: list(ends) for name, ends in self.shares.items()}
        return {**vars(self), "notes": list(self.notes), "shares": shares}


def bound_under_label_shift(
    source: Predictions,
    target: Predictions,
    *,
    metric: str = DEFAULT.name,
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
    alignment = align(source, target)
    evaluations = (
        evaluate(source, metric),
        None if target.labels is None else evaluate(target, metric),
    )
    digests = Digest.of(source, "classes"), Digest.of(target, "classes")
    labelled = Digest("classes") if target.labels is None else digests[1]
    return bound_digests(*digests, labelled, alignment, *evaluations, confidence)


def bound_digests(
    source: Digest,
    target: Digest,
    with_labels: Digest,
    alignment: Alignment,
    evaluation: Evaluation,
    on_target: Evaluation | None,
    confidence: float,
) -> TargetBound:
    """`bound_under_label_shift`, for outputs that were read in batches.

    ``with_labels`` has those rows of the target that have a label.
    """
    miss, classes, metric = miss_rate(confidence), alignment.classes, evaluation.definition
    if metric.form is Form.COUNTS:
        reason = f"a comparison under label shift cannot bound the {metric.noun}; `monitor` can"
        raise InputError(reason)
    full = len(classes) <= _MOST_CLASSES_WITH_FULL_MATRIX
    hits, rows = _confusion(source, alignment.source, len(classes), full)
    said, times = target.decisions(alignment.target, labelled=False)
    predicted = np.bincount(said, times, len(classes))

    notes = [
        "The bounds hold only if the class shares alone have moved, with no new class. "
        "Unlabelled data can refute that, but cannot confirm it.",
        *notes_on_kinds(source.last, target.last),
    ]
    if absent := [classes[k] for k in np.flatnonzero(rows == 0)]:
        notes.append(f"Classes without source rows count as the worst case: {list_names(absent)}.")
    if not full:
        notes.append(
            f"With more than {_MOST_CLASSES_WITH_FULL_MATRIX} classes, only each class's own "
            "accuracy limits its share, so the bounds are wide."
        )

    constraints = (_full_constraints if full else _diagonal_constraints)(
        hits, rows, predicted, 2 * miss / 3
    )
    lows, highs = _class_intervals(evaluation, classes, miss / 3)
    upper, flipped = _largest_mean(highs, constraints), _largest_mean(1 - lows, constraints)
    if upper is None or flipped is None:
        notes.append("Label shift is refuted: no class shares explain the target's predictions.")
        return TargetBound(metric.name, float(confidence), 0.0, 1.0, True, tuple(notes))

    shares = {
        name: (1 - (_largest_mean(1 - own, constraints) or 1), _largest_mean(own, constraints) or 1)
        for name, own in zip(classes, np.eye(len(classes) if full else 0), strict=False)
    }
    ends, refuted = (1 - flipped, upper), False
    if with_labels.n:
        before = _intervals(hits, rows, miss / 2)
        after = _intervals(*_confusion(with_labels, alignment.target, len(classes), full), miss / 2)
        measured = ends if on_target is None else _own_interval(on_target, miss)
        if refuted := _apart(before, after) or _apart(ends, measured):
            ends = 0.0, 1.0
            notes.append(
                "Label shift is refuted: the target's labels show that the model treats some class "
                "differently there."
            )
    return TargetBound(metric.name, float(confidence), *ends, refuted, tuple(notes), shares)


def _apart(first: tuple[Any, Any], second: tuple[Any, Any]) -> bool:
    return bool(np.any((first[1] < second[0]) | (second[1] < first[0])))


def _own_interval(evaluation: Evaluation, miss: float) -> tuple[float, float]:
    certificate = certify_evaluation(evaluation, confidence=1 - miss)
    return certificate.lower(0.0), certificate.upper(0.0)


def _class_intervals(
    evaluation: Evaluation, classes: tuple[str, ...], miss: float
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Lower and upper bounds on each class's part in the metric."""
    if evaluation.definition.by_class:  # It is the same whatever the shares.
        low, high = _own_interval(evaluation, miss)
        return np.full(len(classes), low), np.full(len(classes), high)
    assert evaluation.labels is not None
    labels = evaluation.labels
    if evaluation.positive is None:
        labels = recode(labels, find_classes(evaluation.classes, classes))
    values = tally(evaluation.values, evaluation.bounds, labels, len(classes))
    highs, flipped = (
        class_bounds(side, len(classes), miss, sharp=True, binary=evaluation.binary)
        for side in (values, values.flipped())
    )
    return 1 - flipped, highs


def _confusion(
    sample: Digest, positions: NDArray[np.int64], n_classes: int, full: bool
) -> tuple[NDArray, NDArray]:
    """The counts of the confusion matrix or of its diagonal, and each class's rows."""
    said, labels, times = sample.decisions(positions, labelled=True)
    rows = np.bincount(labels, times, n_classes)
    if not full:
        return np.bincount(labels, times * (said == labels), n_classes), rows
    return np.bincount(said * n_classes + labels, times, n_classes**2).reshape(n_classes, -1), rows


def _full_constraints(hits: NDArray, rows: NDArray, said: NDArray, miss: float) -> Constraints:
    """C_low·q ≤ t_high and C_high·q ≥ t_low. C and t each get half of ``miss``."""
    c_low, c_high = _intervals(hits, rows, miss / 2)
    t_low, t_high = _intervals(said, said.sum(), miss / 2)
    return np.vstack([c_low, -c_high]), np.concatenate([t_high, -t_low])


def _diagonal_constraints(hits: NDArray, rows: NDArray, said: NDArray, miss: float) -> Constraints:
    """C_kk·q_k ≤ t_k: a class is predicted at least as often as it is predicted rightly."""
    each = miss / (2 * len(rows))
    recall_low = 1 - clopper_pearson(rows - hits, rows, each)
    return sparse.diags_array(recall_low), clopper_pearson(said, said.sum(), each)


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
