"""The labelled source, cut into strata that unlabelled rows can be sorted into as well.

A stratum is a band of scores, crossed with the prediction and with the user's segments.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.bounds import weighted
from shiftcert.evaluation.evaluation import Evaluation
from shiftcert.evaluation.metrics import Reads

_SEGMENT = "segment:"
_LARGEST_SCORE = 1e37  # Its double still fits in single precision.
_MOST_SET_ASIDE = 2000
_BANDS, _BANDS_WITH_SEGMENTS = 20, 5
_FEWEST_TO_CUT_A_BAND = 4
# Every window's bound runs over all strata's values, so their grid is coarse.
_VALUE_STEPS = 32
_ROWS_AT_A_TIME = 500_000
_MOST_MOVES = 3


@dataclass(frozen=True)
class Move:
    """The share of a segment, or of some outputs, in the source and in the latest window."""

    column: str
    value: str
    source: float
    latest: float


class Strata:
    """Bounds the source's mean loss under any mix of its strata.

    ``score`` names the column that is cut into bands, if both samples have one.

    Attributes:
        mean_losses: The source's, in each part.
    """

    def __init__(self, source: Evaluation, score: str | None, seed: int) -> None:
        self._columns = _loss_columns(source, score)
        self._keys = [key for key in self._columns if key not in ("loss", "score")] + ["band"]
        self._clustered = "cluster" in source.rows
        plain_zero_one = source.metric.binary and not self._clustered
        self._bound = weighted.chernoff if plain_zero_one else weighted.betting

        rows = self._as_losses(source.rows).filter(pl.col("weight") > 0)
        rows = rows.cast({pl.Enum: pl.String})
        self._edges, self._span, rest = np.empty(0, np.float32), (-np.inf, np.inf), rows
        if score is not None:
            aside, rest = _set_aside(rows, seed)
            segmented = any(key.startswith(_SEGMENT) for key in self._keys)
            bands = _BANDS_WITH_SEGMENTS if segmented else _BANDS
            self._edges = _band_edges(aside["score"].to_numpy(), bands)
            scores = rows["score"].to_numpy()
            # A score just past the source's is only rounded differently, or a new record.
            margin = float(np.ptp(scores)) / _BANDS
            self._span = (float(scores.min()) - margin, float(scores.max()) + margin)

        sums = {"weight": pl.sum("weight"), "loss": (pl.col("weight") * pl.col("loss")).sum()}
        self._totals = self._banded(rows).group_by(self._keys).agg(**sums)
        parts, weights, losses = self._totals.select("part", "weight", "loss")
        sizes = np.bincount(parts, weights, 2)
        self.mean_losses = np.bincount(parts, losses, 2) / np.where(sizes > 0, sizes, 1)

        rest = self._banded(rest)
        self._table = rest.select(self._keys).unique().sort(self._keys).with_row_index("stratum")
        rest = rest.join(self._table, self._keys)
        rest = rest.with_columns(pl.col("weight") / pl.sum("weight").over("stratum"))
        if self._clustered:
            units = rest.group_by("stratum", "cluster").agg(**sums)
            units = units.select("stratum", "loss", "weight", pl.col("cluster").rank("dense") - 1)
            self._entries = [column.to_numpy() for column in units]
        else:
            self._entries = _merged(rest)

    def count(self, target: Evaluation, windows: pl.Series) -> pl.DataFrame:
        """The target's cells: its rows, summed where they agree in all that the bounds ask.

        A cell has a "window", a "part" and a "stratum", which is null if the source lacks it. It
        is "labelled" or not, "sampled" or not, and "far" if its scores are outside the source's.
        It holds its "rows", their "weight", weighted "loss", "squares" of weights and "heaviest"
        weight, and the mean loss that is "expected" from the source's nearest rows.
        """
        rows = target.rows.with_columns(window=windows)
        weight = pl.col("weight")
        if "weight" in rows:  # Their squares must not underflow.
            rows = rows.with_columns((weight / weight.max().over("window")).fill_nan(0))
        keys = ["window", *self._keys, "far", "labelled", "sampled"]
        if "cluster" in rows:
            keys.append("cluster")

        def cells_of(some_rows: pl.DataFrame) -> pl.DataFrame:
            banded = self._banded(self._as_losses(some_rows))
            banded = banded.with_columns(labelled=pl.col("loss").is_not_null())
            return banded.group_by(keys).agg(
                rows=pl.len().cast(pl.Int64),
                weight=weight.sum(),
                loss=(weight * pl.col("loss")).sum(),
                squares=(weight**2).sum(),
                heaviest=weight.max(),
            )

        cells = pl.concat(map(cells_of, rows.iter_slices(_ROWS_AT_A_TIME)))
        cells = cells.cast({pl.Enum: pl.String}).join(self._table, self._keys, "left")
        return self._with_expected_loss(cells)

    def bounds(self, strata: NDArray, weights: NDArray, delta: float) -> tuple[float, float]:
        """A lower and an upper bound on the mean loss, with these strata in these proportions."""
        shares = np.bincount(strata, weights / weights.max(), len(self._table))
        if self._clustered:
            stratum, losses, sizes, cluster = self._entries
            weights, counts = np.bincount(cluster, shares[stratum] * sizes), None
            losses = np.bincount(cluster, shares[stratum] * losses)
            losses = np.minimum(1, losses / np.where(weights > 0, weights, 1))
        else:
            stratum, losses, sizes, counts = self._entries
            weights = shares[stratum] * sizes
        lower = 1 - self._bound(1 - losses, weights, delta, counts)
        return lower, self._bound(losses, weights, delta, counts)

    def moves(self, cells: pl.DataFrame) -> tuple[Move, ...]:
        """The shares that differ most in these cells: of the segments, or else of the outputs."""
        titles = {key: key.removeprefix(_SEGMENT) for key in self._keys if key.startswith(_SEGMENT)}
        if not titles and len(self._edges):
            titles = {"band": "score"}
        elif not titles and "predicted" in self._keys:
            titles = {"predicted": "prediction"}
        moves = []
        for key, title in titles.items():
            old, new = _shares(self._totals, key), _shares(cells, key)
            for value in sorted(old | new):
                name = self._band_names()[value] if key == "band" else value
                moves.append(Move(title, name, old.get(value, 0.0), new.get(value, 0.0)))
        moves.sort(key=lambda move: -round(abs(move.latest - move.source), 12))
        return tuple(moves[:_MOST_MOVES])

    def _as_losses(self, rows: pl.DataFrame) -> pl.DataFrame:
        absent = {"weight": pl.lit(1.0, pl.Float64), "sampled": pl.lit(False)}
        rows = rows.with_columns(**{name: absent[name] for name in absent if name not in rows})
        beside = [name for name in ("window", "weight", "sampled", "cluster") if name in rows]
        return rows.select(*beside, **self._columns)

    def _banded(self, rows: pl.DataFrame) -> pl.DataFrame:
        if "score" not in rows:
            return rows.with_columns(band=pl.lit(0, pl.Int8), far=False)
        bands = np.searchsorted(self._edges, rows["score"].to_numpy()).astype(np.int8)
        return rows.with_columns(band=bands, far=~pl.col("score").is_between(*self._span))

    def _band_names(self) -> list[str]:
        edges = [f"{edge:.3g}" for edge in self._edges]
        inner = [f"{low} to {high}" for low, high in pairwise(edges)]
        return [f"up to {edges[0]}", *inner, f"over {edges[-1]}"]

    def _with_expected_loss(self, cells: pl.DataFrame) -> pl.DataFrame:
        mean = pl.sum("loss") / pl.sum("weight")
        outputs = [key for key in self._keys if not key.startswith(_SEGMENT)]
        cells = cells.with_columns(expected=pl.lit(None, pl.Float64))
        for keys in (self._keys, outputs, ["part"]):
            cells = cells.join(self._totals.group_by(keys).agg(nearest=mean), keys, "left")
            cells = cells.with_columns(expected=pl.coalesce("expected", "nearest")).drop("nearest")
        return cells.with_columns(pl.col("expected").fill_null(self._totals.select(mean).item()))


def _loss_columns(source: Evaluation, score: str | None) -> dict[str, pl.Expr]:
    """A row's "loss" and "part", as `parts` defines them, and what else makes its stratum."""
    metric = source.metric
    low, high = metric.bounds
    scaled = ((pl.col("value").cast(pl.Float64) - low) / (high - low)) ** metric.power
    columns = {"loss": 1 - scaled if metric.higher_is_better else scaled, "part": pl.lit(0)}
    if metric.of_counts:
        flagged = pl.col("predicted") == source.positive
        wrong = flagged != (pl.col("label") == source.positive)
        columns = {"loss": wrong.cast(pl.Float64), "part": flagged}
    elif metric.reads is Reads.DECISIONS and len(source.classes) == 2:
        columns["part"] = pl.col("predicted") == source.classes[1]
    columns["part"] = columns["part"].cast(pl.Int8)

    if score is not None:
        # In single precision, a score falls in the same band however its file stored it.
        columns["score"] = pl.col(score).clip(-_LARGEST_SCORE, _LARGEST_SCORE).cast(pl.Float32)
    elif metric.of_classifier:
        columns["predicted"] = pl.col("predicted")
    segments = [name for name in source.rows.columns if name.startswith(_SEGMENT)]
    return columns | dict(zip(segments, map(pl.selectors.by_name, segments), strict=True))


def _set_aside(source: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """A tenth of the independent units, and the rest, whatever the order of the rows."""
    source = source.sort("score", *(name for name in source.columns if name != "score"))
    units = np.arange(len(source))
    if "cluster" in source:
        units = source["cluster"].rank("dense").to_numpy() - 1
    # With the seed alone, the same ranks would be set aside from every sample.
    checksum = int(source["score"].to_numpy().view(np.uint32).sum(dtype=np.uint64))
    rng = np.random.default_rng([seed, checksum, int(source["loss"].gt(0.5).sum())])
    count = int(units.max()) + 1
    aside = np.zeros(count, dtype=bool)
    aside[rng.choice(count, min(count // 10, _MOST_SET_ASIDE), replace=False)] = True
    return source.filter(aside[units]), source.filter(~aside[units])


def _band_edges(scores: NDArray[np.float32], most_bands: int) -> NDArray[np.float32]:
    """Quantiles of the scores, and tenths of their range.

    Quantiles alone leave one wide band where scores are rare, and drift within it would not show.
    """
    bands = min(most_bands, len(scores) // _FEWEST_TO_CUT_A_BAND)
    if bands < 2:
        return np.empty(0, np.float32)
    quantiles = np.quantile(scores, np.arange(1, bands) / bands, method="lower")
    low, high = float(scores.min()), float(scores.max())
    if low >= 0 and high <= 1:
        low, high = 0.0, 1.0
    return np.union1d(quantiles, np.linspace(low, high, 11)[1:-1].astype(np.float32))


def _merged(rows: pl.DataFrame) -> list[NDArray]:
    """The stratum, loss, weight and count of a few entries that stand for the rows."""
    entries = []
    for cell in rows.select("stratum", "loss", "weight").sort("stratum").partition_by("stratum"):
        losses, weights = cell["loss"].to_numpy(), cell["weight"].to_numpy()
        heaviest = weights.max()
        merged = weighted.merged(losses, weights / heaviest, np.ones(len(cell)), _VALUE_STEPS)
        losses, weights, counts = merged
        entries.append(
            (np.full(len(losses), cell["stratum"][0]), losses, weights * heaviest, counts)
        )
    return [np.concatenate(column) for column in zip(*entries, strict=True)]


def _shares(cells: pl.DataFrame, key: str) -> dict:
    shares = cells.group_by(key).agg(pl.sum("weight") / cells["weight"].sum())
    return dict(shares.iter_rows())
