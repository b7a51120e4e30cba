"""A window's metric, from the losses of its two parts.

Part 1 holds the predicted positives, and part 0 all other rows. A row's loss lies in [0, 1], and 1
is the worst; for a rate it is 1 if the prediction is wrong. So every metric worsens as the total
loss of either part rises. The first axis of ``sizes`` and ``losses`` is the part.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shiftcert.sample.metrics import Metric

Array = NDArray[np.float64]

# 1 - 0.9 is not quite 0.1.
_ROUNDING = 1e-12


def value_at(metric: Metric, sizes: Array, losses: Array) -> Array:
    """The metric, given each part's rows or weight and its total loss. A rate of 0/0 is 0."""
    if metric.of_counts:
        fn, fp = losses
        return metric.of_counts(sizes[1] - fp, fp, fn, sizes[0] - fn)
    size, loss = sizes.sum(axis=0), losses.sum(axis=0)
    mean = (size - loss if metric.higher_is_better else loss) / size
    low, high = metric.bounds
    return low + (high - low) * np.clip(mean, 0, 1) ** (1 / metric.power)


def best_value_at(metric: Metric, sizes: Array, losses: Array) -> Array:
    """The same for an interval's better end, where a rate of 0/0 must not count as a failure."""
    value = value_at(metric, sizes, losses)
    if metric.of_counts and metric.higher_is_better:
        with_more_right_rows = value_at(metric, sizes + 1, losses)
        return np.where(with_more_right_rows == 1, 1.0, value)
    return value


def mean_loss_at(metric: Metric, value: float) -> float:
    """The mean loss at which a metric that is no rate has this value."""
    low, high = metric.bounds
    mean = ((value - low) / (high - low)) ** metric.power
    return 1 - mean if metric.higher_is_better else mean


def parts_that_count(metric: Metric) -> list[int]:
    """Of a rate. Precision does not depend on the predicted negatives."""
    return [1] if metric.name == "precision" else [0, 1]


def meets(metric: Metric, values: ArrayLike, limit: float) -> NDArray[np.bool_]:
    """Whether each value is no worse than the limit. NaN neither meets nor breaks one."""
    return excess(metric, values, limit) <= _ROUNDING * abs(limit)


def breaks(metric: Metric, values: ArrayLike, limit: float) -> NDArray[np.bool_]:
    """Whether each value is worse than the limit."""
    return excess(metric, values, limit) > _ROUNDING * abs(limit)


def excess(metric: Metric, values: ArrayLike, limit: float) -> Array:
    """How much worse than the limit each value is."""
    difference = np.asarray(values, dtype=np.float64) - limit
    return -difference if metric.higher_is_better else difference
