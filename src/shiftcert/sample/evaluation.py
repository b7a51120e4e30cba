"""A metric's value on each row: all that a certificate needs to know of a sample."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.sample.arrays import as_column, as_numbers, first_row
from shiftcert.sample.classes import (
    Coded,
    encode,
    find_classes,
    list_names,
    merge_classes,
    recode,
    stated_classes,
)
from shiftcert.sample.matching import Match, match_classes
from shiftcert.sample.metrics import DEFAULT, OWN_LOSS, Form, Metric, as_metric, restored
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.surplus import ColumnUse


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Made by `evaluate` or `evaluate_losses`. Far smaller than the outputs, so files can stream.

    Attributes:
        metric: The metric's name, or "loss" for a user's own.
        values: Each row's value (uint8 for error and accuracy); for the AUC, its score.
        labels: Each row's position in ``classes``, if known.
        bounds: The least and the greatest value that the metric can take.
        binary: Whether a row's value can only ever be one of the two bounds.
        positive: The class that a single column of scores spoke for.
        column_use: Which class columns the labels bear out, in the sample as a whole.
        settings: The user's settings of the metric, such as a threshold.
        focus: The class that a rate counts as positive.
        truth: The true values, for a regression.
        weights: How much each row counts.
        columns: The rows' "group", "segment", "cluster" or "id", where they have one.
        roles: The columns of the user's table that served as each thing, such as the "label".
    """

    metric: str
    values: NDArray
    labels: NDArray[np.integer] | None
    classes: tuple[str, ...]
    notes: tuple[str, ...] = ()
    bounds: tuple[float, float] = (0.0, 1.0)
    binary: bool = False
    positive: str | None = None
    column_use: ColumnUse = field(default_factory=ColumnUse)
    settings: Mapping[str, Any] = field(default_factory=dict)
    focus: str | None = None
    truth: NDArray | None = None
    weights: NDArray[np.float64] | None = None
    columns: Mapping[str, Coded] = field(default_factory=dict)
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.values)

    @property
    def definition(self) -> Metric:
        """The metric, with its settings."""
        return restored(self.metric, self.settings, self.bounds)

    @property
    def higher_is_better(self) -> bool:
        return self.definition.higher_is_better

    def take(self, rows: Any) -> "Evaluation":
        """The rows chosen by a slice, a mask or positions. All classes are kept."""
        arrays = {name: getattr(self, name) for name in ("values", "labels", "truth", "weights")}
        taken: dict[str, Any] = {k: array[rows] for k, array in arrays.items() if array is not None}
        columns = {role: replace(c, codes=c.codes[rows]) for role, c in self.columns.items()}
        return replace(self, columns=columns, **taken)

    def beside(self, *, weights: Any = None, **columns: Any) -> "Evaluation":
        """With the rows' ``weights``, and their ``group``, ``segment``, ``cluster`` or ``id``."""
        coded = {role: encode(data, role) for role, data in columns.items() if data is not None}
        lengths = {role: len(column.codes) for role, column in coded.items()}
        if weights is not None:
            weights = checked_weights(weights)
            lengths["weight"] = len(weights)
        for role, length in lengths.items():
            if length != len(self):
                raise InputError(f"there are {len(self):,} rows but {length:,} {role}s")
        weights = self.weights if weights is None else weights
        return replace(self, weights=weights, columns={**self.columns, **coded})

    @staticmethod
    def concatenate(batches: Iterable["Evaluation"]) -> "Evaluation":
        """Join batches of one metric, matching their classes by name."""
        parts = list(batches)
        if not parts:
            raise InputError("there are no rows")
        kinds = {
            (p.definition, p.binary, p.focus, p.labels is None, p.positive is None) for p in parts
        }
        if len(kinds) > 1:
            raise InputError("the batches differ in their metric, their bounds or their columns")
        if any(part.columns or part.weights is not None for part in parts):
            raise InputError("join the batches first, and then add their weights or other columns")
        classes = _joint_classes(parts)
        labels = [
            p.labels if p.positive else recode(p.labels, find_classes(p.classes, classes))
            for p in parts
            if p.labels is not None
        ]
        truth = [part.truth for part in parts if part.truth is not None]
        return replace(
            parts[0],
            values=np.concatenate([part.values for part in parts]),
            labels=np.concatenate(labels) if labels else None,
            truth=np.concatenate(truth) if truth else None,
            classes=classes,
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            column_use=ColumnUse.joined([part.column_use for part in parts]),
        )


def evaluate(
    predictions: Predictions, metric: str | Metric = DEFAULT.name, **settings: Any
) -> Evaluation:
    """Compute a classifier's metric row by row. ``settings`` are its threshold and prevalence.

    docs/reference.md defines the metrics.

    >>> evaluate(Predictions([0, 1, 1], scores=[0.1, 0.3, 0.8]), "error", threshold=0.2).values
    array([0, 0, 0], dtype=uint8)
    """
    metric = as_metric(metric, **settings)
    if not isinstance(predictions, Predictions):
        raise InputError("evaluate takes a shiftcert.Predictions")
    if not metric.of_classifier:
        raise InputError(f"the metric {metric.name!r} is not computed from a classifier's outputs")
    if predictions.labels is None:
        raise InputError(f"the metric {metric.name!r} needs labels")
    return Evaluation(
        metric.name,
        metric.per_row(metric, predictions),
        predictions.labels,
        predictions.classes,
        predictions.notes,
        binary=metric.binary,
        positive=predictions.positive,
        column_use=ColumnUse.of(predictions),
        settings=metric.settings,
        focus=predictions.classes[predictions.positive_position()] if metric.of_counts else None,
    )


def evaluate_losses(
    losses: Any,
    bounds: Sequence[float] = (0.0, 1.0),
    *,
    labels: Any = None,
    classes: Any = None,
    binary: bool = False,
    label_names: Sequence[str] | None = None,
) -> Evaluation:
    """Validate a user's own losses. See `certify_losses`, and `Predictions` for ``label_names``.

    The bounds must hold for every row that could occur (docs/guarantees.md).

    >>> len(evaluate_losses([0.5, 3.0], bounds=(0, 10)))
    2
    """
    metric = replace(as_metric(OWN_LOSS.name, bounds=bounds), binary=binary)
    return evaluate_values(losses, metric, labels=labels, classes=classes, label_names=label_names)


def evaluate_values(
    values: Any,
    metric: Metric,
    *,
    truth: Any = None,
    labels: Any = None,
    classes: Any = None,
    label_names: Sequence[str] | None = None,
) -> Evaluation:
    """Evaluate a column of losses, of values or, with their ``truth``, of estimates.

    An error's ``column`` is the kind that the metric reads, or "labels" for the truth.
    """
    [kind], (low, high) = metric.reads, metric.bounds
    values = _complete(values, kind)
    if truth is None:
        values = _with_exact_bounds(values, low, high)
        _check_bounds(values, metric)
    else:
        truth = _complete(truth, "labels")
        if len(truth) != len(values):
            raise InputError(f"there are {len(truth):,} labels but {len(values):,} {kind}")
        if (infinite := np.isinf(truth)).any():
            raise InputError("a true value is infinite", row=first_row(infinite), column="labels")
        values = np.abs(np.subtract(values, truth, dtype=np.float64))

    match = Match((), None)
    if labels is not None:
        coded = encode(labels, "labels", label_names)
        if len(coded.codes) != len(values):
            raise InputError(f"there are {len(coded.codes):,} labels but {len(values):,} {kind}")
        match = Match(coded.names, coded.codes)
        if classes is not None:
            match = match_classes(coded, stated_classes(classes))
    return Evaluation(
        metric.name,
        metric.per_row(metric, values),
        match.labels,
        match.classes,
        match.notes,
        metric.bounds,
        metric.binary,
        settings=metric.settings,
        truth=truth,
    )


def checked_weights(weights: Any) -> NDArray[np.float64]:
    """Finite, not negative and not all zero."""
    array = _complete(weights, "weights").astype(np.float64, copy=False)
    if (wrong := (array < 0) | np.isinf(array)).any():
        reason = f"a weight must be finite and not negative, but is {array[wrong][0]:g}"
        raise InputError(reason, row=first_row(wrong), column="weights")
    if not array.any():
        raise InputError("every weight is 0", column="weights")
    return array


def _complete(data: Any, name: str) -> NDArray:
    values = as_numbers(as_column(data, name), name)
    if np.isnan(float(values.min())):
        raise InputError("a value is missing", row=first_row(np.isnan(values)), column=name)
    return values


def _check_bounds(values: NDArray, metric: Metric) -> None:
    [kind], (low, high) = metric.reads, map(np.float64, metric.bounds)
    if (values.min() < low or values.max() > high) and "bounds" in metric.needs:
        row = first_row((values < low) | (values > high))
        reason = f"{float(values[row])!r} is outside the bounds [{low:g}, {high:g}]"
        raise InputError(f"{reason}, and none is clipped", row=row, column=kind, option="bounds")
    if metric.binary and (other := (values != low) & (values != high)).any():
        row = first_row(other)
        reason = f"a binary value must be {low:g} or {high:g}, not {float(values[row]):g}"
        raise InputError(reason, row=row, column=kind)


def _with_exact_bounds(values: NDArray, low: float, high: float) -> NDArray:
    """In single precision 0.1 is 0.10000000149: a loss stored so is the bound 0.1 itself."""
    if values.dtype.kind != "f" or values.dtype.itemsize >= 8:
        return values
    with np.errstate(over="ignore"):
        stored = np.array([low, high]).astype(values.dtype).tolist()
    if stored[0] == stored[1]:
        return values
    for bound, rounded in zip((low, high), stored, strict=True):
        if rounded != bound and np.isfinite(rounded) and (at_bound := values == rounded).any():
            values = np.where(at_bound, np.float64(bound), values)
    return values


def _joint_classes(parts: list[Evaluation]) -> tuple[str, ...]:
    first = parts[0]
    if all(part.classes == first.classes for part in parts):
        return first.classes
    if first.positive is None:
        if first.definition.form is Form.RANKING:
            raise InputError("the batches differ in their class columns")
        return merge_classes(*(part.classes for part in parts))
    # A batch without negative rows could only guess that class's name.
    negatives = [p.classes[0] for p in parts if p.labels is not None and not p.labels.all()]
    negative = merge_classes(negatives) or first.classes[:1]
    names = negative + merge_classes([part.classes[1] for part in parts])
    if len(names) > 2:
        raise InputError(f"one score per row needs two classes, but there are {list_names(names)}")
    return names
