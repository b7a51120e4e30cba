"""The labelled source, cut into strata that unlabelled rows can be sorted into as well.

Both samples are Polars frames with these columns:

- ``value``: in [0, 1]; null without a label.
- ``part``: 1 for a predicted positive if the metric is a rate, and otherwise 0.
- ``said``, ``score`` and ``segment NAME``: the model's decision and its score, where they serve,
  and the user's segments.
- ``weight`` and ``cluster``, if there are any.
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.bounds import weighted
from shiftcert.errors import InputError

SEGMENT = "segment "
_MOST_SET_ASIDE = 2000
_BANDS, _BANDS_WITH_SEGMENTS = 20, 5
_FEWEST_TO_CUT_A_BAND = 4
# Every window's bound runs over all strata's values, so their grid is coarse.
_VALUE_STEPS = 32


class Strata:
    """Bounds the source's mean under any mix of its strata.

    Attributes:
        keys: The columns that make up a stratum, once `sorted` has added "band".
        edges: The scores at which the bands meet.
        table: The keys of each stratum that the bounds know, and its number, "stratum".
        totals: The whole source's "weight" and weighted "sum" in each stratum.
    """

    def __init__(self, source: pl.DataFrame, *, binary: bool, seed: int) -> None:
        segments = [name for name in source.columns if name.startswith(SEGMENT)]
        self.keys = [*(k for k in ("part", "said") if k in source.columns), "band", *segments]
        self._clustered = "cluster" in source.columns
        self._bound = weighted.chernoff if binary and not self._clustered else weighted.betting
        source = source.with_columns(weight=weight_of(source)).filter(pl.col("weight") > 0)
        if source.is_empty():
            raise InputError("every weight is 0")

        self.edges, self._span, rest = np.empty(0, np.float32), (-np.inf, np.inf), source
        if "score" in source.columns:
            aside, rest = _split(source, seed)
            bands = _BANDS_WITH_SEGMENTS if segments else _BANDS
            if (bands := min(bands, len(aside) // _FEWEST_TO_CUT_A_BAND)) > 1:
                shares = np.arange(1, bands) / bands
                self.edges = np.unique(np.quantile(aside["score"], shares, method="lower"))
            low, high = (float(end(source["score"].to_numpy())) for end in (np.min, np.max))
            # A score just past the source's is only rounded differently, or a new record.
            margin = (high - low) / _BANDS
            self._span = (low - margin, high + margin)

        sums = {"weight": pl.sum("weight"), "sum": (pl.col("weight") * pl.col("value")).sum()}
        self.totals = self.sorted(source).group_by(self.keys).agg(**sums)
        rest = self.sorted(rest)
        self.table = rest.select(self.keys).unique().sort(self.keys).with_row_index("stratum")
        rest = rest.join(self.table, self.keys).with_columns(
            pl.col("weight") / pl.sum("weight").over("stratum")
        )
        if self._clustered:
            cells = rest.group_by("stratum", "cluster").agg(**sums)
            cells = cells.select("stratum", "sum", "weight", pl.col("cluster").rank("dense") - 1)
            self._entries = [column.to_numpy() for column in cells]
        else:
            self._entries = _merged(rest)

    def sorted(self, rows: pl.DataFrame) -> pl.DataFrame:
        """With each row's "band", and whether its score is "far" outside the source's."""
        if "score" not in rows.columns:
            return rows.with_columns(band=pl.lit(0, pl.Int8), far=False)
        bands = np.searchsorted(self.edges, rows["score"].to_numpy()).astype(np.int8)
        return rows.with_columns(band=bands, far=~pl.col("score").is_between(*self._span))

    def with_means(self, cells: pl.DataFrame) -> pl.DataFrame:
        """With each cell's "stratum", if known, and the "mean" of the source's nearest rows."""
        cells = cells.join(self.table, self.keys, "left")
        mean = pl.sum("sum") / pl.sum("weight")
        cells = cells.with_columns(mean=pl.lit(None, pl.Float64))
        for keys in (self.keys, self.keys[: self.keys.index("band") + 1], ["part"]):
            means = self.totals.group_by(keys).agg(nearest=mean)
            cells = cells.join(means, keys, "left")
            cells = cells.with_columns(mean=pl.coalesce("mean", "nearest")).drop("nearest")
        return cells.with_columns(pl.col("mean").fill_null(self.totals.select(mean).item()))

    def bounds(self, shares: NDArray, miss: float) -> tuple[float, float]:
        """A lower and an upper bound on the mean, with the strata in these proportions."""
        strata, values, weights, last = self._entries
        counts = None if self._clustered else last
        weights = shares[strata] * weights
        if self._clustered:
            weights = np.bincount(last, weights)
            sums = np.bincount(last, shares[strata] * values)
            values = np.minimum(1, sums / np.where(weights > 0, weights, 1))
        flipped, upper = (self._bound(x, weights, miss, counts) for x in (1 - values, values))
        return 1 - flipped, upper


def weight_of(rows: pl.DataFrame) -> pl.Expr:
    return pl.col("weight") if "weight" in rows.columns else pl.lit(1.0)


def _split(source: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A tenth of the independent units, and the rest, whatever the order of the rows."""
    source = source.sort("score", *(name for name in source.columns if name != "score"))
    units = np.arange(len(source))
    if "cluster" in source.columns:
        units = source["cluster"].rank("dense").to_numpy() - 1
    # With the seed alone, the same ranks would be set aside from every sample.
    checksum = int(source["score"].to_numpy().view(np.uint32).sum(dtype=np.uint64))
    rng = np.random.default_rng([seed, checksum, int(source["value"].gt(0.5).sum())])
    count = int(units.max()) + 1
    aside = np.zeros(count, dtype=bool)
    aside[rng.choice(count, min(count // 10, _MOST_SET_ASIDE), replace=False)] = True
    return source.filter(aside[units]), source.filter(~aside[units])


def _merged(rows: pl.DataFrame) -> list[NDArray]:
    """The stratum, value, weight and count of a few entries that stand for the rows."""
    entries = []
    for cell in rows.select("stratum", "value", "weight").sort("stratum").partition_by("stratum"):
        values, weights = cell["value"].to_numpy(), cell["weight"].to_numpy()
        x, a, n = weighted.merged(values, weights / weights.max(), np.ones(len(cell)), _VALUE_STEPS)
        entries.append((np.full(len(x), cell["stratum"][0]), x, a * weights.max(), n))
    return [np.concatenate(column) for column in zip(*entries, strict=True)]
