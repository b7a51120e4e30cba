"""Exact intervals for a window, from the labels of rows that were drawn from it at random.

They need no radius, and the rows may be related. Each end misses with chance at most ``delta``.
The proofs are under "Sampled labels" in docs/guarantees.md.
"""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri

from shiftcert.bounds.means import chernoff
from shiftcert.drift.parts import Array, best_value_at, breaks, meets, parts_that_count, value_at
from shiftcert.errors import InputError
from shiftcert.evaluation.metrics import Metric

# Far more than the rounding of a sum of ten million terms. A larger p-value widens the interval.
_SAFETY = 1 + 1e-7
_FORECAST_TOLERANCE = 1.05
# The chance that rows which were drawn at random are refused as not random.
_FALSE_REFUSALS = 1e-9


@dataclass(frozen=True)
class Draw:
    """One window's random sample. Each array has an entry for each of the two parts.

    Attributes:
        rows: The window's rows.
        drawn: Those that were drawn.
        labelled: The drawn rows that have a label. The others count as the worst case for each end.
        losses: The total loss of the labelled ones.
        stratified: Whether each part is bounded on its own. This must not depend on the draw.
    """

    metric: Metric
    rows: Array
    drawn: Array
    labelled: Array
    losses: Array
    stratified: bool

    def worst(self, delta: float) -> float:
        """The end of the interval at which the losses are largest."""
        losses = self._largest_totals(self.losses + self.drawn - self.labelled, delta)
        values = value_at(self.metric, self.rows[:, None], losses)
        return float(values.min() if self.metric.higher_is_better else values.max())

    def best(self, delta: float) -> float:
        """The other end, found by counting the right rows."""
        losses = self.rows[:, None] - self._largest_totals(self.drawn - self.losses, delta)
        values = best_value_at(self.metric, self.rows[:, None], losses)
        return float(values.max() if self.metric.higher_is_better else values.min())

    def labels_needed(self, mean_losses: Array, limit: float, delta: float) -> int:
        """About how many drawn labels would settle a window like this, if they showed these means.

        It is more than the window has, and at most all of its rows.
        """
        hopeful = meets(
            self.metric, value_at(self.metric, self.rows, self.rows * mean_losses), limit
        )

        def settles(size: float) -> bool:
            drawn = np.round(self.rows * size / self.rows.sum())
            losses = np.round(drawn * mean_losses) if self.metric.binary else drawn * mean_losses
            larger = replace(self, drawn=drawn, labelled=drawn, losses=losses)
            if hopeful:
                return bool(meets(self.metric, larger.worst(delta), limit))
            return bool(breaks(self.metric, larger.best(delta), limit))

        too_few, enough = max(1.0, self.labelled.sum()), self.rows.sum()
        while enough > _FORECAST_TOLERANCE * too_few:
            middle = math.sqrt(too_few * enough)
            if settles(middle):
                enough = middle
            else:
                too_few = middle
        step = 10 ** max(0, math.floor(math.log10(enough)) - 1)  # to two digits
        return int(min(self.rows.sum(), math.ceil(enough / step) * step))

    def _largest_totals(self, seen: Array, delta: float) -> Array:
        """Pairs of the parts' totals. With chance 1 - delta, one is at least the true pair."""
        if not self.stratified:
            bound = largest_count if self.metric.binary else largest_total
            total = bound(self.rows.sum(), self.drawn.sum(), seen.sum(), delta)
            return np.array([[total], [0.0]])
        parts = [part for part in parts_that_count(self.metric) if self.rows[part] > 0]
        if len(parts) == 2:
            return largest_count_pairs(self.rows, self.drawn, seen, delta)
        totals = np.zeros((2, 1))
        for part in parts:
            totals[part] = largest_count(self.rows[part], self.drawn[part], seen[part], delta)
        return totals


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


def check_days_drawn_alike(rows: pl.DataFrame, windows: pl.Series, column: str) -> None:
    """Refuse windows that join days which were drawn at different rates, as weeks in a month are.

    Bernstein's inequality bounds how far a day's count of drawn rows can stray by chance.
    """
    marks = pl.LazyFrame({"day": rows["window"], "sampled": rows["sampled"], "window": windows})
    days = marks.group_by("window", "day").agg(rows=pl.len(), drawn=pl.sum("sampled"))
    share = pl.sum("drawn").over("window") / pl.sum("rows").over("window")
    counts = days.with_columns(expected=pl.col("rows") * share).collect(engine="streaming")
    stray = (pl.col("drawn") - pl.col("expected")).abs()
    level = math.log(2 * len(counts) / _FALSE_REFUSALS)
    uneven = counts.filter(stray**2 > 2 * (pl.col("expected") + stray / 3) * level).sort("day")
    if len(uneven):
        day, drawn, expected = uneven.select("day", "drawn", "expected").row(0)
        raise InputError(
            f"{column!r} marks {drawn:,} rows of {day}, where an even draw from its window would "
            f"mark about {expected:,.0f}. Draw from whole windows, and give their `period=`",
            option="period",
        )


def stratifying_helps(rows: Array, error_rates: Array, delta: float) -> bool:
    """Whether two parts should give a narrower interval for an error, at the source's rates."""
    shares = rows / rows.sum()
    pooled = shares @ error_rates
    within_parts = shares @ (error_rates * (1 - error_rates))
    return bool(critical_value(delta) * within_parts < ndtri(delta) ** 2 * pooled * (1 - pooled))


def largest_count(rows: float, drawn: float, seen: float, delta: float) -> float:
    """An upper bound on how many of the rows are hits, if ``seen`` of the ``drawn`` are.

    >>> largest_count(5000, 250, 35, 0.01)
    986
    """
    return seen + int(np.count_nonzero(_p_values(rows, drawn, seen) > delta)) - 1


def largest_total(rows: float, drawn: float, seen: float, delta: float) -> float:
    """The same for the total of values in [0, 1], by the Kullback–Leibler bound."""
    if drawn == 0:
        return rows
    return min(rows * chernoff(min(1.0, seen / drawn), drawn, delta), seen + rows - drawn)


def largest_count_pairs(rows: Array, drawn: Array, seen: Array, delta: float) -> Array:
    """For each count of hits in part 1 that the draw allows, the largest in part 0 beside it."""
    limit = critical_value(delta)
    statistics = []
    for part in (0, 1):
        p_values = _p_values(rows[part], drawn[part], seen[part])
        allowed = p_values[p_values >= ndtr(-math.sqrt(limit))]
        statistics.append(np.minimum(limit, ndtri(np.minimum(0.5, allowed)) ** 2))
    unseen_0 = np.searchsorted(statistics[0], limit - statistics[1], side="right") - 1
    unseen_1 = np.arange(len(statistics[1]))
    return np.array([seen[0] + unseen_0, seen[1] + unseen_1])


@cache
def critical_value(delta: float) -> float:
    """The c at which ½·P(χ²₁ > c) + ¼·P(χ²₂ > c) = δ.

    >>> round(critical_value(0.01), 5)
    7.28949
    """
    return (
        float(brentq(lambda c: ndtr(-math.sqrt(c)) + math.exp(-c / 2) / 4 - delta, 0, 200)) + 1e-9
    )


def _p_values(rows: float, drawn: float, seen: float) -> Array:
    """The chance of at most ``seen`` hits, if 0, 1, 2, … of the rows that were not drawn are hits.

    Put the hits first. At most ``seen`` are drawn if at least that many undrawn rows come before
    drawn row number ``seen + 1``. Their number is beta-binomial, so one sum gives every p-value.
    """
    undrawn = int(rows - drawn)
    if seen == drawn:
        return np.ones(undrawn + 1)
    steps = np.arange(1.0, undrawn + 1)
    ratios = (1 + seen / steps) / (1 + (drawn - seen - 1) / steps[::-1])
    chances = np.append(0.0, np.cumsum(np.log(ratios)))
    chances = np.exp(chances - chances.max())
    tails = np.cumsum(chances[::-1])[::-1]
    return tails * (_SAFETY / tails[0])
