"""A metric's value on each row: all that a certificate needs to know of a sample."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation import design
from shiftcert.evaluation.arrays import as_column, extended, first_row
from shiftcert.evaluation.cells import NumberFormat
from shiftcert.evaluation.classes import (
    Coding,
    find_classes,
    list_names,
    match_classes,
    sorted_classes,
)
from shiftcert.evaluation.matching import cut, is_probability
from shiftcert.evaluation.metrics import ABSOLUTE_ERROR, DEFAULT, OWN_LOSS, Metric, Reads, as_metric
from shiftcert.evaluation.predictions import Predictions, take_rows, with_classes
from shiftcert.evaluation.reduction import Request, in_batches


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Made by `evaluate` or `evaluate_losses`.

    Attributes:
        rows: The frame of the `Predictions`, with each row's "value". For the AUC that is its
            score. A capped metric has the absolute errors in "uncapped".
        positive: The class that a rate counts, or that the AUC's score speaks for.
        default_cut: See `Predictions.cuts_by_default`.
        n_given: The number of rows before those without a label were left out.
    """

    metric: Metric
    rows: pl.DataFrame
    classes: tuple[str, ...] = ()
    positive: str | None = None
    notes: tuple[str, ...] = ()
    default_cut: bool = False
    n_given: int | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def values(self) -> NDArray:
        return self.rows["value"].to_numpy()

    @property
    def labels(self) -> NDArray[np.integer] | None:
        """Each row's position in ``classes``, if all are known."""
        if "label" not in self.rows or self.rows["label"].has_nulls():
            return None
        return self.codes("label")

    @property
    def weights(self) -> NDArray[np.float64] | None:
        return self.rows["weight"].to_numpy() if "weight" in self.rows else None

    def codes(self, column: str) -> NDArray[np.integer] | None:
        """Each row's position in the `names` of a column, or the number of its cluster."""
        if column not in self.rows:
            return None
        codes = self.rows[column].to_physical()
        # Signed and wide enough, so that arithmetic on them cannot wrap around.
        return codes.cast(pl.Int32).to_numpy()

    def names(self, column: str) -> tuple[str, ...]:
        dtype = self.rows.schema.get(column)
        return tuple(dtype.categories) if isinstance(dtype, pl.Enum) else ()

    def take(self, rows: Any) -> "Evaluation":
        """The rows chosen by a slice, a mask or positions. All classes are kept."""
        return replace(self, rows=take_rows(self.rows, rows), n_given=None)

    def beside(
        self, *, weights: Any = None, cluster: Any = None, segment: Any = None, group: Any = None
    ) -> "Evaluation":
        """With these columns, from arrays that have a value for each row."""
        columns = {}
        if weights is not None:
            numbers = design.as_weights(as_column(weights, "weights"), NumberFormat())
            columns["weight"] = design.rescaled(self._own(numbers), "weights")
        if cluster is not None:
            keys = design.cluster_keys(self._own(as_column(cluster, "clusters")))
            columns["cluster"] = design.cluster_codes(keys)
        for role, data in (("segment", segment), ("group", group)):
            if data is not None:
                values = design.group_values(self._own(as_column(data, f"{role}s")))
                columns[role] = design.crossed([values], f"{role}s")
        return replace(self, rows=self.rows.with_columns(**columns))

    def _own(self, column: pl.Series) -> pl.Series:
        """The values of the rows that were kept."""
        expected = self.n_given or len(self)
        if len(column) != expected:
            raise InputError(f"there are {expected:,} rows but {len(column):,} {column.name}")
        return column.gather(self.rows["row"]) if self.n_given else column

    @staticmethod
    def concatenate(batches: Iterable["Evaluation"]) -> "Evaluation":
        """Join batches of one metric, matching their classes by name."""
        parts = list(batches)
        if not parts:
            raise InputError("there are no rows")
        first = parts[0]
        if any({"weight", "cluster", "segment", "group"} & {*part.rows.columns} for part in parts):
            raise InputError("join the batches first, and then add their weights or other columns")
        if any((part.metric, part.positive) != (first.metric, first.positive) for part in parts):
            raise InputError("the batches differ in their metric or their positive class")
        shared = [name for name in first.rows.columns if all(name in part.rows for part in parts)]
        classes = _joint_classes(parts)
        names = match_classes([name for part in parts for name in part.classes], classes, False)
        frames = [with_classes(part.rows.select(shared), names, classes) for part in parts]
        return replace(
            first,
            rows=pl.concat(frames, how="vertical_relaxed").drop("row").with_row_index("row"),
            classes=classes,
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            n_given=None,
        )


def evaluate(
    predictions: Predictions,
    metric: str | Metric = DEFAULT.name,
    *,
    threshold: float | None = None,
    prevalence: Sequence[float] | None = None,
    keep_unlabelled: bool = False,
) -> Evaluation:
    """Compute a metric row by row. docs/reference.md defines the metrics.

    Rows without a label are left out or, with ``keep_unlabelled``, have a null value.

    >>> evaluate(Predictions([0, 1, 1], scores=[0.1, 0.3, 0.8]), "error", threshold=0.2).values
    array([0, 0, 0], dtype=uint8)
    """
    metric = as_metric(metric, threshold=threshold, prevalence=prevalence)
    if not isinstance(predictions, Predictions):
        raise InputError("evaluate takes a shiftcert.Predictions")
    positive = None
    value: pl.Expr
    if metric.of_classifier:
        rows, positive = _with_outputs(predictions, metric), _positive(predictions, metric)
        value = pl.when(pl.col("label").is_not_null()).then(metric.per_row(metric, positive))
    else:
        rows, value = _with_values(predictions, metric), metric.per_row(metric, None)
    if metric.binary and metric.reads in (Reads.DECISIONS, Reads.ESTIMATES):
        value = value.cast(pl.UInt8)
    rows = extended(rows, value=value)
    if metric.cap is not None:
        rows = rows.with_columns(uncapped=ABSOLUTE_ERROR)

    notes, n_given = predictions.notes, predictions.n_given
    unlabelled = rows["value"].null_count()
    if unlabelled and not keep_unlabelled:
        if unlabelled == len(rows):
            raise predictions.error(f"the {metric.noun} needs labels, but no row has one")
        notes += (predictions.coding.note_on_skipped(unlabelled, len(rows)),)
        rows, n_given = rows.drop_nulls("value"), n_given or len(rows)
    default_cut = predictions.cuts_by_default(metric)
    return Evaluation(metric, rows, predictions.classes, positive, notes, default_cut, n_given)


def evaluate_losses(
    losses: Any,
    bounds: Sequence[float] = (0.0, 1.0),
    *,
    labels: Any = None,
    classes: Any = None,
    binary: bool = False,
) -> Evaluation:
    """Validate a user's own losses. The bounds must hold for every row that could occur.

    >>> len(evaluate_losses([0.5, 3.0], bounds=(0, 10)))
    2
    """
    metric = replace(as_metric(OWN_LOSS.name, bounds=bounds), binary=binary)
    arrays, roles = {"losses": losses}, {"loss": ("losses",)}
    if labels is not None:
        arrays["labels"], roles["label"] = labels, ("labels",)
    coding = Coding.of({"classes": classes})
    request = Request(metrics=[metric], roles=roles, coding=coding, stated=frozenset(roles))
    return evaluate(Predictions.from_batches(in_batches(arrays), request), metric)


def _with_outputs(table: Predictions, metric: Metric) -> pl.DataFrame:
    """The frame, with the columns that a classifier's metric reads."""
    rows = table.rows
    needs_score = metric.reads is Reads.RANKING or metric.threshold is not None
    if needs_score and "score" not in rows:
        what = "`threshold=`" if metric.threshold is not None else f"the {metric.noun}"
        if len(table.classes) > 2:
            raise table.error(f"{what} needs two classes, but there are {len(table.classes):,}")
        reason = f"{what} needs scores; give them as `score=`, `probabilities=` or `logits=`"
        raise table.error(reason, option="score")
    if metric.threshold is not None:
        if not 0 <= metric.threshold <= 1 and is_probability(rows["score"]):
            reason = f"the scores are probabilities, so `threshold={metric.threshold:g}` is no cut"
            raise table.error(reason, option="threshold")
        if table.positive is None:
            raise _unclear_positive(table)
        return extended(rows, predicted=cut(table, pl.col("score") >= metric.threshold))
    if needs_score or ("predicted" if metric.reads is Reads.DECISIONS else "p_sq") in rows:
        return rows
    if "score" in rows and is_probability(rows["score"]):
        p = pl.col("score").cast(pl.Float64)
        p_true = pl.when(pl.col("label") == table.score_of).then(p).otherwise(1 - p)
        return extended(rows, p_true=p_true, p_sq=p**2 + (1 - p) ** 2)
    if "score" in rows:
        reason = (
            "a score is outside [0, 1], so it is not a probability. Say where to cut it with "
            "`threshold=`, give log-odds as `logits=`, or choose `metric=auc`, which only ranks"
        )
        row = rows["row"][first_row(~rows["score"].is_between(0, 1))]
        raise table.error(reason, row=row, role="score", option="threshold")
    reason = f"the {metric.noun} needs probabilities; give them as `probabilities=` or `logits=`"
    raise table.error(reason, option="probabilities")


def _positive(table: Predictions, metric: Metric) -> str | None:
    if metric.reads is Reads.RANKING:
        return table.score_of
    if metric.counts_positive and table.positive is None:
        raise _unclear_positive(table)
    return table.positive if metric.counts_positive else None


def _unclear_positive(table: Predictions) -> InputError:
    reason = f"it is not clear which of {list_names(table.classes)} is the positive class"
    if len(table.classes) > 2:
        reason += (
            ". Name one with `positive=`. To certify the recall of every class, give "
            f"`metric=accuracy` with `by={table.roles.get('label', ['label'])[0]}`"
        )
    return table.error(reason, option="positive")


def _with_values(table: Predictions, metric: Metric) -> pl.DataFrame:
    """The frame, with losses or values that lie within the metric's bounds."""
    role = {Reads.LOSSES: "loss", Reads.VALUES: "value", Reads.ESTIMATES: "estimate"}[metric.reads]
    if role not in table.rows:
        raise table.error(f"the {metric.noun} is not computed from a classifier's outputs")
    if metric.reads is Reads.ESTIMATES:
        return table.rows
    # Comparisons are in the column's own precision, in which 0.1 may be 0.10000000149.
    values, (low, high) = table.rows[role], metric.bounds
    is_low, is_high = values == low, values == high
    wrong = ~(is_low | is_high) if metric.binary else ~values.is_between(low, high)
    if wrong.any():
        at = first_row(wrong)
        reason = f"{values[at]:.15g} is outside `bounds={low:g} {high:g}`, and none is clipped"
        option = "bounds"
        if metric.binary:
            reason, option = f"{values[at]:.15g} is neither {low:g} nor {high:g}", "metric"
            reason += ". For values in between, give `metric=score` with `bounds=`"
        raise table.error(reason, row=table.rows["row"][at], role=role, option=option)
    exact = pl.when(is_low).then(low).when(is_high).then(high).otherwise(values.cast(pl.Float64))
    return table.rows.with_columns(exact.clip(low, high).alias(role))


def _joint_classes(parts: Sequence[Evaluation]) -> tuple[str, ...]:
    if all(part.classes == parts[0].classes for part in parts):
        return parts[0].classes
    names: list[str] = []
    for part in parts:
        positions = find_classes(part.classes, names)
        names += [name for name, at in zip(part.classes, positions, strict=True) if at is None]
    if parts[0].metric.reads is Reads.RANKING and len(names) > 2:
        raise InputError(f"the batches have the classes {list_names(names)}", option="classes")
    return sorted_classes(names)
