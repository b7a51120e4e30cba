"""Batches of a table as the frames that `Strata` describes."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.drift.strata import SEGMENT
from shiftcert.errors import InputError
from shiftcert.sample.classes import Coded
from shiftcert.sample.evaluation import evaluate_values
from shiftcert.sample.loading import Batch
from shiftcert.sample.metrics import DECISIONS, ESTIMATES, Metric

_LARGEST_SCORE = 1e37  # Its double still fits in single precision.


@dataclass(frozen=True)
class Framing:
    """What serves for both samples.

    Attributes:
        view: The `common_view` of a classifier's outputs.
        both_decide: Whether both have a column of predicted classes.
    """

    metric: Metric
    view: str
    both_decide: bool

    def frame(self, batch: Batch) -> pl.DataFrame:
        columns = self._of_classes(batch) if self.metric.of_classifier else self._of_values(batch)
        low, high = self.metric.bounds
        values = ((columns.pop("value") - low) / (high - low)) ** self.metric.power
        if "score" in columns:
            columns["score"] = columns["score"].clip(-_LARGEST_SCORE, _LARGEST_SCORE).astype("f4")
        columns.setdefault("part", np.zeros(len(batch), np.int8))
        columns |= {SEGMENT + each.column: _named(each) for each in batch.segments}
        if batch.weights is not None:
            columns["weight"] = batch.weights
        if batch.cluster is not None:
            columns["cluster"] = _named(batch.cluster)
        return pl.DataFrame(columns).with_columns(value=pl.Series(values, nan_to_null=True))

    def _of_classes(self, batch: Batch) -> dict:
        metric, outputs = self.metric, batch.outputs
        rows, columns = outputs, {}
        if metric.reads == DECISIONS and batch.predicted is not None:
            rows = outputs.with_decisions(batch.predicted)
            if not self.both_decide and (batch.predicted != outputs.predicted()).any():
                raise InputError(
                    "only one table has predicted classes, and they are not the likeliest by its "
                    "scores; add them to the other, or say where scores are cut with `threshold=`"
                )
        said = rows.predicted(metric.threshold)
        if len(outputs.classes) == 2 or self.view == "classes":
            columns["said"] = pl.Series(outputs.classes).gather(said)
        if self.view == "scores":
            columns["score"] = outputs.outputs.astype(np.float64)
        elif self.view == "probabilities":
            columns["score"] = outputs.map_weights(_second_or_likeliest)

        labels = np.full(len(batch), -1) if batch.labels is None else batch.labels
        if metric.of_counts:
            positive = outputs.positive_position()
            columns["part"], values = (said == positive).view(np.int8), labels == positive
        else:
            values = metric.per_row(metric, rows.with_labels(np.maximum(labels, 0)))
        return columns | {"value": np.where(labels >= 0, values, np.nan)}

    def _of_values(self, batch: Batch) -> dict:
        regression = self.metric.reads == ESTIMATES
        outcomes, values = batch.truth if regression else batch.values, np.full(len(batch), np.nan)
        if (
            batch.values is not None
            and outcomes is not None
            and (known := ~np.isnan(outcomes)).any()
        ):
            truth = outcomes[known] if regression else None
            values[known] = evaluate_values(batch.values[known], self.metric, truth=truth).values
        return {"value": values} | ({"score": batch.values} if regression else {})


def _second_or_likeliest(_: slice, weights: NDArray, totals: NDArray) -> NDArray[np.float64]:
    return (weights[:, 1] if weights.shape[1] == 2 else weights.max(axis=1)) / totals


def _named(column: Coded) -> pl.Series:
    return pl.Series(column.names, dtype=pl.String).gather(column.codes)
