"""Each window's interval without labels, at any hidden radius.

The proof is under "Monitoring" in docs/guarantees.md.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.bounds import realised
from shiftcert.bounds.worst_case import zero_one
from shiftcert.drift.parts import Array, best_value_at, by_part, parts_that_count, pooled, value_at
from shiftcert.drift.strata import Strata
from shiftcert.evaluation.metrics import Metric

_BISECTIONS = 20
# A measured value on an end of its interval is inside it, whatever the last digits say.
_ROUNDING = 1e-10
_TINY = np.finfo(np.float64).tiny


class Intervals:
    """Intervals for the value that the labels of some cells will show.

    Each end of window t's interval misses with chance at most ``deltas[t]``. A window that has
    none of the cells gets NaN.

    Attributes:
        unfamiliar: Each window's share of rows that are unlike any in the source.
    """

    def __init__(self, cells: pl.DataFrame, strata: Strata, metric: Metric, deltas: Array) -> None:
        cells, count, weight = pooled(metric, cells), len(deltas), pl.col("weight")
        cells = cells.filter(weight > 0)
        parts = parts_that_count(metric) if metric.of_counts else [0]
        self._metric = metric
        self._deltas = deltas / (2 * len(parts))  # Half is for the source, and half for the window.
        self._sizes = by_part(cells, count, weight.sum())
        self._rows = by_part(cells, count, pl.sum("rows"))
        self._shares = self._sizes / np.maximum(self._sizes.sum(axis=0), _TINY)
        sizes = np.where(self._sizes > 0, self._sizes, 1)

        units = cells
        if "cluster" in cells:
            units = cells.group_by("window", "part", "cluster").agg(weight.sum())
            units = units.with_columns(heaviest=weight, squares=weight**2)
        self._heaviest = by_part(units, count, pl.max("heaviest")) / sizes
        squares = by_part(units, count, pl.sum("squares")) + self._rows * _TINY  # for underflow
        self._squares = np.minimum(self._heaviest, squares / sizes / sizes)
        unweighted = "cluster" not in cells and np.array_equal(self._sizes, self._rows)
        self._counts_rows = metric.binary and unweighted

        low, high = np.zeros((2, count)), np.ones((2, count))
        known = cells.filter(pl.col("stratum").is_not_null(), pl.col("part").is_in(parts))
        for group in known.select("part", "window", "stratum", weight).partition_by(
            "part", "window"
        ):
            part, window = group["part"][0], group["window"][0]
            low[part, window], high[part, window] = strata.bounds(
                group["stratum"].to_numpy(), group["weight"].to_numpy(), self._deltas[window]
            )
        # Rows of a new stratum count as the worst case. Those with a far score add their share.
        new = by_part(cells, count, (weight * pl.col("stratum").is_null()).sum()) / sizes
        far = by_part(cells, count, (weight * pl.col("far")).sum()) / sizes
        self._most_wrong = np.clip(1 - (1 - new) * (1 - high) + far, 0, 1)
        self._most_right = np.clip(1 - (1 - new) * low + far, 0, 1)
        self.unfamiliar = (self._shares * np.minimum(1, new + far)).sum(axis=0)

    def at(self, radii: Array) -> tuple[Array, Array]:
        """The best and the worst ends, at a hidden radius for each window."""
        best = best_value_at(self._metric, self._sizes, self.least_losses(radii))
        return best, value_at(self._metric, self._sizes, self._realised(self._most_wrong, radii))

    def least_losses(self, radii: Array) -> Array:
        """The total loss of each part and window at the best end."""
        return self._sizes - self._realised(self._most_right, radii)

    def radius_to_reach(self, values: Array) -> Array:
        """The least radius at which each window's interval holds its value, rounded up.

        A window whose value is NaN gets NaN.
        """
        slack = _ROUNDING * np.ptp(self._metric.bounds)

        def holds(radii: Array) -> NDArray[np.bool_]:
            lower, upper = np.sort(self.at(radii), axis=0)
            return ~((values < lower - slack) | (values > upper + slack))

        low = np.zeros(len(values))
        high = np.where(holds(low), 0.0, 1.0)
        for _ in range(_BISECTIONS if high.any() else 0):
            middle = (low + high) / 2
            inside = holds(middle)
            low, high = np.where(inside, low, middle), np.where(inside, middle, high)
        return np.where(np.isnan(values), np.nan, high)

    def _realised(self, at_source: Array, radii: Array) -> Array:
        """From a bound on each part's mean in the source to one on the total that it will show."""
        # All of the shift may be within one part.
        part_radii = np.minimum(1, radii / np.sqrt(np.maximum(self._shares, _TINY)))
        expected = zero_one(at_source, part_radii)
        if self._counts_rows:
            rows = np.maximum(self._rows, 1)
            return np.rint(self._rows * realised.of_zero_one(expected, rows, self._deltas))
        return self._sizes * realised.of_any(expected, self._heaviest, self._squares, self._deltas)
