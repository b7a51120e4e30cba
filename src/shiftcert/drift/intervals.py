"""Each window's interval, at any hidden radius (proved in docs/guarantees.md, "Monitoring")."""

from collections.abc import Callable, Iterable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.bounds import realised
from shiftcert.bounds.worst_case import zero_one
from shiftcert.drift.strata import Strata, weight_of
from shiftcert.sample.metrics import Metric

Array = NDArray[np.float64]

_BISECTIONS = 20
_BATCHES_BETWEEN_MERGES = 16
# A measured value on an end of its interval is inside it, whatever the last digits say.
_ROUNDING = 1e-10


def count_cells(batches: Iterable[pl.DataFrame], strata: Strata) -> pl.DataFrame:
    """Rows reduced to sums for each "window" and stratum, with and without labels."""
    parts: list[pl.DataFrame] = []

    def merged() -> pl.DataFrame:
        totals = pl.col("rows", "weight", "sum", "squares").sum()
        grouped = pl.concat(parts, how="vertical_relaxed").group_by(keys)
        return grouped.agg(totals, pl.max("heaviest"), pl.min("first"))

    seen = 0
    for batch in batches:
        keys = ["window", *strata.keys, "far", "labelled", *{"cluster"} & set(batch.columns)]
        weight = pl.col("weight")
        rows = strata.sorted(batch).with_row_index("first", seen).lazy()
        rows = rows.with_columns(weight=weight_of(batch), labelled=pl.col("value").is_not_null())
        rows = rows.with_columns(sum=weight * pl.col("value"), squares=weight**2)
        sums = rows.group_by(keys).agg(
            pl.len().cast(pl.Int64).alias("rows"),
            pl.col("weight", "sum", "squares").sum(),
            weight.max().alias("heaviest"),
            pl.min("first"),
        )
        parts.append(sums.collect())
        seen += len(batch)
        if len(parts) > _BATCHES_BETWEEN_MERGES:
            parts = [merged()]
    return merged()


class Intervals:
    """The intervals of the windows in some cells, in the order of their numbers.

    A metric is the mean of one part, or a function of the shares of positives in two parts: the
    predicted negatives and the predicted positives. Arrays have a row for each part.
    """

    def __init__(
        self,
        cells: pl.DataFrame,
        strata: Strata,
        metric: Metric,
        miss: float,
        progress: Callable[[str], None] | None = None,
    ) -> None:
        self._metric, used = metric, _parts_used(metric)
        self._miss = miss / (2 * len(used))
        self.windows = cells["window"].unique().sort().to_numpy()
        cells = cells.with_columns(pl.col("window").rank("dense") - 1).sort("window", "part")
        self._shape = (2 if metric.of_counts else 1, len(self.windows))

        weight = pl.col("weight")
        total, rows, measured, unlabelled, estimate, far, new = self._by_part(
            cells,
            weight.sum(),
            pl.sum("rows"),
            pl.sum("sum"),
            (weight * ~pl.col("labelled")).sum(),
            (weight * pl.col("mean")).sum(),
            (weight * pl.col("far")).sum(),
            (weight * pl.col("stratum").is_null()).sum(),
        )
        self.unfamiliar = np.minimum(1, (far + new).sum(axis=0) / total.sum(axis=0))
        self._shares, total = total / total.sum(axis=0), np.where(total > 0, total, 1)
        self.measured = self._combined(measured / total)
        # What the labels that have arrived leave possible, whatever the others are.
        self.possible = self._ends(measured / total, (measured + unlabelled) / total)
        self.estimate = self._combined(estimate / total)

        units = cells
        if clustered := "cluster" in cells.columns:
            units = cells.group_by("window", "part", "cluster").agg(weight.sum())
            units = units.with_columns(heaviest=weight, squares=weight**2)
        heaviest, squares = self._by_part(units, pl.max("heaviest"), pl.sum("squares"))
        self._spread = np.maximum(rows, 1), heaviest / total, squares / total**2
        alike = not clustered and np.allclose(heaviest * rows, total * (rows > 0), 1e-12, 0)
        self._counted = metric.binary and alike

        low, high = np.zeros(self._shape), np.ones(self._shape)
        known = cells.filter(pl.col("stratum").is_not_null(), pl.col("part").is_in(used))
        groups = known.select("window", "part", "stratum", "weight").partition_by("window", "part")
        for group in groups:
            at = group["part"][0], group["window"][0]
            shares = np.bincount(group["stratum"], group["weight"], len(strata.table))
            low[at], high[at] = strata.bounds(shares, self._miss)
            if progress:
                progress(f"bounded {at[1] + 1:,} of {len(self.windows):,} windows")
        # Rows of a new stratum count as the worst case. Those with a far score add their share.
        seen = 1 - new / total
        self._gaps = np.clip([seen * low - far / total, seen * (1 - high) - far / total], 0, 1)

    def at(self, radius: Array) -> tuple[Array, Array]:
        """The lower and the upper ends, at a hidden radius for each window."""
        # All of the shift may be within one part.
        radii = np.minimum(1, radius / np.sqrt(np.maximum(self._shares, 1e-300)))
        expected = zero_one(1 - self._gaps, radii)
        rows, heaviest, squares = self._spread
        if self._counted:
            flipped, high = realised.of_zero_one(expected, rows, self._miss)
        else:
            flipped, high = realised.of_any(expected, heaviest, squares, self._miss)
        return self._ends(1 - flipped, high)

    def _ends(self, low: Array, high: Array) -> tuple[Array, Array]:
        """The metric's range, from that of each part's mean."""
        if not self._metric.of_counts:
            return self._combined(low), self._combined(high)
        ends = self._combined([high[0], low[1]]), self._combined([low[0], high[1]])
        return np.minimum(*ends), np.maximum(*ends)

    def radius_to_reach(self, values: Array) -> Array:
        """The least radius at which each window's interval holds its value, rounded up.

        A window whose value is NaN gets NaN.
        """
        slack = _ROUNDING * np.ptp(self._metric.bounds)

        def holds(radius: Array) -> NDArray[np.bool_]:
            lower, upper = self.at(radius)
            return ~((values < lower - slack) | (values > upper + slack))

        low = np.zeros(len(values))
        high = np.where(holds(low), 0.0, 1.0)
        for _ in range(_BISECTIONS if high.any() else 0):
            inside = holds(middle := (low + high) / 2)
            low, high = np.where(inside, low, middle), np.where(inside, middle, high)
        return np.where(np.isnan(values), np.nan, high)

    def _by_part(self, cells: pl.DataFrame, *sums: pl.Expr) -> Array:
        named = {str(index): each for index, each in enumerate(sums)}
        found = cells.group_by("window", "part").agg(**named)
        table = np.zeros((len(sums), *self._shape))
        table[:, found["part"], found["window"]] = found.select(*named).to_numpy().T
        return table

    def _combined(self, means: Array | list[Array]) -> Array:
        """The metric, from the mean of each part."""
        metric = self._metric
        if metric.of_counts:
            fn, tp = self._shares * means
            return metric.of_counts(tp, self._shares[1] - tp, fn, self._shares[0] - fn)
        low, high = metric.bounds
        return low + (high - low) * means[0] ** (1 / metric.power)


def _parts_used(metric: Metric) -> list[int]:
    """Precision does not depend on the predicted negatives, so it spends nothing on them."""
    if not metric.of_counts:
        return [0]
    return [1] if metric.of_counts(1, 2, 3, 4) == metric.of_counts(1, 2, 4, 3) else [0, 1]
