"""A test of failure whose chance of a false alarm holds over all windows, however many follow.

A window's ``position`` counts from 1, and must stay the same when windows are added. The proof is
under "The pager" in docs/guarantees.md.
"""

import numpy as np
from numpy.typing import NDArray

from shiftcert.drift.parts import Array, Mask
from shiftcert.evaluation.metrics import Form, Metric

# The failures that are bet on: the odds of a loss are so many times those at the limit.
_ODDS_RATIOS = np.array([1.1, 1.2, 1.5, 2.0, 4.0])


def shares_of_delta(positions: NDArray[np.integer]) -> Array:
    """1/(t·(t + 1)), which sums to 1 over all the windows that there will ever be."""
    return 1 / (positions * (positions + 1.0))


def alarms(
    metric: Metric,
    limit: float,
    positions: NDArray[np.integer],
    sizes: Array,
    losses: Array,
    delta: float,
) -> Mask:
    """Whether the rows up to each window are evidence that the metric has broken the limit.

    ``sizes`` and ``losses`` are totals for each part and window. A loss may be understated.
    """
    counted, lost, rate = _as_mean(metric, limit, sizes, losses)
    log_stakes = np.log(shares_of_delta(positions) / len(_ODDS_RATIOS))
    log_factors = np.outer(lost, np.log(_ODDS_RATIOS))
    log_factors -= np.outer(counted, np.log1p(rate * (_ODDS_RATIOS - 1)))

    rings = np.zeros(len(positions), dtype=bool)
    log_wealth = np.full(len(_ODDS_RATIOS), -np.inf)
    for window in np.argsort(positions):
        log_wealth = np.logaddexp(log_wealth, log_stakes[window]) + log_factors[window]
        rings[window] = np.logaddexp.reduce(log_wealth) >= -np.log(delta)
    return rings


def _as_mean(
    metric: Metric, limit: float, sizes: Array, losses: Array
) -> tuple[Array, Array, float]:
    """The rows that the metric counts, their total loss, and their mean loss at the limit."""
    low, high = metric.bounds
    scaled = ((limit - low) / (high - low)) ** metric.power
    rate = 1 - scaled if metric.higher_is_better else scaled
    (fn, fp), (tn, tp) = losses, sizes - losses
    if metric.form is Form.MEAN:
        return sizes.sum(axis=0), losses.sum(axis=0), rate
    if metric.form is Form.POSITIVES:
        return tp + fn, fn, rate
    if metric.form is Form.NEGATIVES:
        return tn + fp, fp, rate
    if metric.of_predicted_positives:
        return tp + fp, fp, rate
    return tp + fp + fn, fp + fn, 2 * rate / (1 + rate)  # the F1 score
