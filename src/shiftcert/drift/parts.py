"""A window's metric, from the losses of its two parts.

Part 1 holds the predicted positives, and part 0 all other rows. A row's loss lies in [0, 1], and 1
is the worst; for a rate it is 1 if the prediction is wrong. So every metric worsens as the total
loss of either part rises. The first axis of ``sizes`` and ``losses`` is the part.
"""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from shiftcert.evaluation.metrics import Metric

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]

# 1 - 0.9 is not quite 0.1.
_ROUNDING = 1e-12


class Labels(NamedTuple):
    """What the labels of some rows say, however those were chosen.

    Attributes:
        sizes, labelled: The weight of the rows in each part and window, and of those with a label.
        losses, most_losses: Their total loss, if every missing label is right, or wrong.
        measured: Each window's metric on the labelled rows.
        so_far: The same, but a rate of 0/0 is no failure.
        best, worst: What the metric can still come to, whatever the other labels will be.
    """

    sizes: Array
    labelled: Array
    losses: Array
    most_losses: Array
    measured: Array
    so_far: Array
    best: Array
    worst: Array

    @classmethod
    def of(cls, cells: pl.DataFrame, metric: Metric, n_windows: int) -> "Labels":
        sizes, labelled, unknown = (
            by_part(some, n_windows, pl.sum("weight"))
            for some in (cells, cells.filter("labelled"), cells.filter(labelled=False))
        )
        losses = by_part(cells, n_windows, pl.sum("loss"))
        most_losses = np.minimum(sizes, losses + unknown)
        return cls(
            sizes,
            labelled,
            losses,
            most_losses,
            measured=value_at(metric, labelled, losses),
            so_far=best_value_at(metric, labelled, losses),
            best=best_value_at(metric, sizes, losses),
            worst=value_at(metric, sizes, most_losses),
        )


def by_part(cells: pl.DataFrame, n_windows: int, total: pl.Expr) -> Array:
    """An aggregate of the cells for each part and window; 0 where there are none."""
    found = cells.group_by("part", "window").agg(total=total)
    table = np.zeros((2, n_windows))
    table[found["part"].to_numpy(), found["window"].to_numpy()] = found["total"].to_numpy()
    return table


def pooled(metric: Metric, cells: pl.DataFrame) -> pl.DataFrame:
    """The cells, all in part 0 unless the metric is a rate."""
    return cells if metric.of_counts else cells.with_columns(part=0)


def value_at(metric: Metric, sizes: Array, losses: Array) -> Array:
    """The metric, given each part's rows or weight and its total loss.

    A rate of 0/0 is 0, and a window without rows has NaN.
    """
    size, loss = sizes.sum(axis=0), losses.sum(axis=0)
    if metric.of_counts:
        fn, fp = losses
        return np.where(size > 0, metric.of_counts(sizes[1] - fp, fp, fn, sizes[0] - fn), np.nan)
    mean = (size - loss if metric.higher_is_better else loss) / np.where(size > 0, size, np.nan)
    low, high = metric.bounds
    return low + (high - low) * np.clip(mean, 0, 1) ** (1 / metric.power)


def best_value_at(metric: Metric, sizes: Array, losses: Array) -> Array:
    """The same for an interval's better end, where a rate of 0/0 must not count as a failure."""
    value = value_at(metric, sizes, losses)
    if metric.of_counts and metric.higher_is_better:
        with_more_right_rows = value_at(metric, sizes + 1, losses)
        return np.where((value == 0) & (with_more_right_rows == 1), 1.0, value)
    return value


def parts_that_count(metric: Metric) -> list[int]:
    """Precision does not depend on the predicted negatives, so it spends nothing on them."""
    return [1] if metric.of_predicted_positives else [0, 1]


def meets(metric: Metric, values: ArrayLike, limit: float) -> Mask:
    """Whether each value is no worse than the limit. NaN neither meets nor breaks one."""
    return excess(metric, values, limit) <= _ROUNDING * abs(limit)


def breaks(metric: Metric, values: ArrayLike, limit: float) -> Mask:
    """Whether each value is worse than the limit."""
    return excess(metric, values, limit) > _ROUNDING * abs(limit)


def excess(metric: Metric, values: ArrayLike, limit: float) -> Array:
    """How much worse than the limit each value is."""
    difference = np.asarray(values, dtype=np.float64) - limit
    return -difference if metric.higher_is_better else difference
