"""What each window's own labels say: those that have arrived, and those that were drawn."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from shiftcert.drift.parts import Array, best_value_at, by_part, pooled, value_at
from shiftcert.drift.sampled import Draw, stratifying_helps
from shiftcert.drift.windows import Windows
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation
from shiftcert.evaluation.metrics import Metric

# The chance that rows which were drawn at random are refused as not random.
_FALSE_REFUSALS = 1e-9
_LARGEST_ERROR = 1e100  # Its square is finite.


@dataclass(frozen=True)
class Labels:
    """All the labels that have arrived, however they were chosen.

    Attributes:
        rows: Each window's rows, of which ``counts`` have a label.
        measured: The metric on those.
        best, worst: What the metric can still come to, whatever the other labels will be.
    """

    rows: Array
    counts: Array
    measured: Array
    best: Array
    worst: Array

    @classmethod
    def of(cls, cells: pl.DataFrame, metric: Metric, n_windows: int) -> "Labels":
        cells = pooled(metric, cells)
        labelled = cells.filter("labelled")
        sizes = by_part(cells, n_windows, pl.sum("weight"))
        losses = by_part(labelled, n_windows, pl.sum("loss"))
        unknown = by_part(cells.filter(labelled=False), n_windows, pl.sum("weight"))
        return cls(
            rows=by_part(cells, n_windows, pl.sum("rows")).sum(axis=0),
            counts=by_part(labelled, n_windows, pl.sum("rows")).sum(axis=0),
            measured=value_at(metric, by_part(labelled, n_windows, pl.sum("weight")), losses),
            best=best_value_at(metric, sizes, losses),
            worst=value_at(metric, sizes, np.minimum(sizes, losses + unknown)),
        )


def draws_of(
    cells: pl.DataFrame, metric: Metric, n_windows: int, source_losses: Array, delta: float
) -> list[Draw]:
    """Each window's random sample, which may be empty. ``source_losses`` has each part's mean."""
    sampled = cells.filter("sampled")
    rows, drawn, labelled = (
        by_part(some, n_windows, pl.sum("rows")).T
        for some in (cells, sampled, sampled.filter("labelled"))
    )
    losses = by_part(sampled, n_windows, pl.sum("loss")).T
    draws = []
    for t in range(n_windows):
        stratified = metric.of_counts is not None or stratifying_helps(
            rows[t], source_losses, delta
        )
        draws.append(Draw(metric, rows[t], drawn[t], labelled[t], losses[t], stratified))
    return draws


def mean_losses(cells: pl.DataFrame, draws: list[Draw]) -> Array:
    """Each part's estimated mean loss: from its drawn rows if it has any, else from the source."""
    count, weight = len(draws), pl.col("weight")
    sizes = by_part(cells, count, weight.sum())
    expected = by_part(cells, count, (weight * pl.col("expected")).sum())
    labelled = np.transpose([draw.labelled for draw in draws])
    seen = np.transpose([draw.losses for draw in draws]) / np.maximum(labelled, 1)
    return np.where(labelled > 0, seen, expected / np.where(sizes > 0, sizes, 1))


def uncapped_errors(source: Evaluation, target: Evaluation, windows: Windows) -> Array:
    """A capped metric without its cap: on each window's labelled rows, or else on the source."""
    if source.metric.cap is None:
        return np.full(len(windows), np.nan)
    power = source.metric.power

    def mean(side: Evaluation) -> pl.Expr:
        weight = pl.col("weight") if "weight" in side.rows else pl.lit(1.0)
        errors = pl.col("uncapped").clip(upper_bound=_LARGEST_ERROR)
        return (weight * errors**power).sum() / (weight * errors.is_not_null()).sum()

    rows = target.rows.with_columns(window=windows.of_rows)
    means = rows.group_by("window").agg(mean=mean(target)).sort("window")["mean"]
    return means.fill_nan(source.rows.select(mean(source)).item()).to_numpy() ** (1 / power)


def check_drawn_at_random(cells: pl.DataFrame, column: str) -> None:
    """Refuse drawn rows whose outputs are plainly not like their windows', such as flagged rows.

    Bernstein's inequality bounds how far the drawn rows' expected losses can stray by chance.
    """
    rows, drawn = pl.col("rows"), pl.col("rows") * pl.col("sampled")

    def window_mean(values: pl.Expr) -> pl.Expr:
        return (rows * values).sum().over("window") / rows.sum().over("window")

    cells = cells.with_columns(offset=pl.col("expected") - window_mean(pl.col("expected")))
    stray, variance = cells.select(
        stray=(drawn * pl.col("offset")).sum().abs(),
        variance=(drawn * window_mean(pl.col("offset") ** 2)).sum(),
    ).row(0)
    if stray**2 > 2 * (variance + stray / 3) * math.log(2 / _FALSE_REFUSALS):
        raise InputError(
            f"the rows that {column!r} marks were not drawn at random: the model's outputs on them "
            "differ from those on the other rows of their windows. Every row of a window must "
            "have the same chance. For other labels, leave out `sampled=`",
            option="sampled",
        )
