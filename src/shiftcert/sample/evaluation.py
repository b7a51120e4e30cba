"""A metric's value on each row: all that a certificate needs to know of a sample."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError, check_choice
from shiftcert.sample.arrays import as_column, as_numbers, first_row
from shiftcert.sample.classes import (
    encode,
    find_classes,
    list_names,
    merge_classes,
    recode,
    stated_classes,
)
from shiftcert.sample.matching import Match, match_classes
from shiftcert.sample.metrics import METRICS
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

    def __len__(self) -> int:
        return len(self.values)

    @property
    def higher_is_better(self) -> bool:
        return self.metric in METRICS and METRICS[self.metric].higher_is_better

    def take(self, rows: Any) -> "Evaluation":
        """The rows chosen by a slice, a mask or positions. All classes are kept."""
        labels = None if self.labels is None else self.labels[rows]
        return replace(self, values=self.values[rows], labels=labels)

    @staticmethod
    def concatenate(batches: Iterable["Evaluation"]) -> "Evaluation":
        """Join batches of one metric, matching their classes by name."""
        parts = list(batches)
        if not parts:
            raise InputError("there are no rows")
        kinds = {
            (p.metric, p.bounds, p.binary, p.labels is None, p.positive is None) for p in parts
        }
        if len(kinds) > 1:
            raise InputError("the batches differ in their metric, their bounds or their columns")
        classes = _joint_classes(parts)
        labels = [
            p.labels if p.positive else recode(p.labels, find_classes(p.classes, classes))
            for p in parts
            if p.labels is not None
        ]
        return replace(
            parts[0],
            values=np.concatenate([part.values for part in parts]),
            labels=np.concatenate(labels) if labels else None,
            classes=classes,
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            column_use=ColumnUse.joined([part.column_use for part in parts]),
        )


def evaluate(predictions: Predictions, metric: str = "error") -> Evaluation:
    """Compute "error", "accuracy", "jsd", "brier" or "auc" row by row."""
    check_choice("metric", metric, list(METRICS))
    if not isinstance(predictions, Predictions):
        raise InputError("evaluate takes a shiftcert.Predictions")
    if predictions.labels is None:
        raise InputError(f"the metric {metric!r} needs labels")
    return Evaluation(
        metric,
        METRICS[metric].per_row(predictions, predictions.labels),
        predictions.labels,
        predictions.classes,
        predictions.notes,
        binary=METRICS[metric].binary,
        positive=predictions.positive,
        column_use=ColumnUse.of(predictions),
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
    """Validate a user's own losses. See `certify_losses`, and `Predictions` for ``label_names``."""
    low, high = _checked_bounds(bounds)
    values = _with_exact_bounds(as_numbers(as_column(losses, "losses"), "losses"), low, high)
    least, most = float(values.min()), float(values.max())
    if np.isnan(least):
        raise InputError("a loss is missing", row=first_row(np.isnan(values)), column="losses")
    if least < low or most > high:
        row = first_row((values < np.float64(low)) | (values > np.float64(high)))
        reason = f"the loss {float(values[row])!r} is outside the bounds [{low:g}, {high:g}]"
        raise InputError(reason, row=row, column="losses", option="bounds")
    if binary and (between := (values > np.float64(low)) & (values < np.float64(high))).any():
        reason = f"a binary loss must be {low:g} or {high:g}"
        raise InputError(reason, row=first_row(between), column="losses")

    match = Match((), None)
    if labels is not None:
        coded = encode(labels, "labels", label_names)
        if len(coded.codes) != len(values):
            raise InputError(f"there are {len(coded.codes):,} labels but {len(values):,} losses")
        match = Match(coded.names, coded.codes)
        if classes is not None:
            match = match_classes(coded, stated_classes(classes))
    return Evaluation("loss", values, match.labels, match.classes, match.notes, (low, high), binary)


def _checked_bounds(bounds: Sequence[float]) -> tuple[float, float]:
    try:
        low, high = map(float, bounds)
    except (TypeError, ValueError):
        low = high = np.nan
    if not 0 < high - low < np.inf:
        raise InputError(f"the bounds must be two finite numbers, the lower first, not {bounds!r}")
    return low, high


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
        if first.metric == "auc":
            raise InputError("the batches differ in their class columns")
        return merge_classes(*(part.classes for part in parts))
    # A batch without negative rows could only guess that class's name.
    negatives = [p.classes[0] for p in parts if p.labels is not None and not p.labels.all()]
    negative = merge_classes(negatives) or first.classes[:1]
    names = negative + merge_classes([part.classes[1] for part in parts])
    if len(names) > 2:
        raise InputError(f"one score per row needs two classes, but there are {list_names(names)}")
    return names
