"""One metric of a deployed model in each window."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from shiftcert.drift.intervals import Intervals
from shiftcert.drift.parts import Array, Labels, Mask, by_part, pooled, value_at
from shiftcert.drift.sampled import Draw, check_drawn_at_random, stratifying_helps
from shiftcert.drift.strata import Move, Strata
from shiftcert.drift.timeline import HISTORY, Timeline, Window
from shiftcert.drift.windows import Windows
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation

_LARGEST_ERROR = 1e100  # Its square is finite.


@dataclass(frozen=True)
class Assumptions:
    """What the intervals rest on.

    Attributes:
        radius: The hidden radius, or "history". With None, only labels count.
        sampled: The column that marks the rows which were drawn at random.
    """

    delta: float
    radius: float | str | None
    sampled: str | None
    seed: int

    @property
    def states_radius(self) -> bool:
        return isinstance(self.radius, float)


class Monitor:
    """Every window's interval for one metric.

    A window with drawn rows has their exact interval. Any other has its interval at the hidden
    radius or, without one, all that its labels leave possible.

    Args:
        target: With null values for the rows that have no label.
        score: The column of both samples that shows drift, if there is one.

    Attributes:
        labels, drawn: The labels of all rows, and of the drawn ones.
        radii, needed: The radius that each window assumes, and the least that its labels allow.
        refuted: Whether the labels contradict a stated radius.
    """

    def __init__(
        self,
        source: Evaluation,
        target: Evaluation,
        score: str | None,
        windows: Windows,
        assumptions: Assumptions,
    ) -> None:
        self.metric, self.windows, self.assumptions = source.metric, windows, assumptions
        self.weighted = "weight" in target.rows
        self._strata = Strata(source, score, assumptions.seed)
        self._cells = cells = self._strata.count(target, windows.of_rows)
        count, delta = len(windows), assumptions.delta
        if assumptions.sampled is not None:
            check_drawn_at_random(cells, assumptions.sampled)

        self.labels = Labels.of(pooled(self.metric, cells), self.metric, count)
        self.drawn = Labels.of(cells.filter("sampled"), self.metric, count)
        self._rows = by_part(cells, count, pl.sum("rows"))
        self._n_labelled = by_part(cells.filter("labelled"), count, pl.sum("rows")).sum(axis=0)
        self.complete = self._n_labelled == self._rows.sum(axis=0)
        self._sizes = by_part(cells, count, pl.sum("weight"))
        if not self._sizes.any(axis=0).all():
            name = windows.names[int(self._sizes.sum(axis=0).argmin())]
            raise InputError(f"every weight is 0 in the target's window {name}", option="weight")
        self.mean_losses = self._estimated_mean_losses()

        sampled = self.drawn.sizes.any(axis=0)
        self.uncapped = _uncapped_errors(source, target, windows, sampled | self.complete)
        self._by_labels = np.array([self.labels.best, self.labels.worst])
        for t in np.flatnonzero(sampled).tolist():
            draw = self.draw(t)
            self._by_labels[:, t] = draw.best(delta), draw.worst(delta)

        # With labels alone, no window needs the source's bounds, which take most of the time.
        bounded = np.full(count, assumptions.radius is not None)
        self.uses_radius = bounded & ~sampled
        self.by_radius = self.intervals(bounded, np.full(count, delta))
        measured = np.where(bounded & self.complete, self.labels.measured, np.nan)
        self.needed = np.fmax(
            self.by_radius.radius_to_reach(measured),
            self._needed_by_labels(bounded & ~self.complete, delta),
        )
        self.radii = self._assumed_radii()
        self.refuted = self._is_refuted()

    def timeline(self) -> Timeline:
        """The windows, without a verdict."""
        lower, upper = np.sort(self.ends(self.radii), axis=0)
        estimates = value_at(self.metric, self._sizes, self._sizes * self.mean_losses)
        estimates = np.clip(estimates, lower, upper)
        windows = tuple(
            Window(
                window=name,
                n=int(self._rows[:, t].sum()),
                estimate=float(estimates[t]),
                lower=float(lower[t]),
                upper=float(upper[t]),
                radius=float(self.radii[t]) if self.uses_radius[t] else None,
                measured=_number(self.labels.measured[t]),
                uncapped=_number(self.uncapped[t]),
                needed_radius=_number(self.needed[t]),
                n_labelled=int(self._n_labelled[t]),
                n_sampled=int(self.drawn.sizes[:, t].sum()),
                n_sampled_labelled=int(self.drawn.labelled[:, t].sum()),
                unfamiliar=float(self.by_radius.unfamiliar[t]) if self.uses_radius[t] else 0.0,
            )
            for t, name in enumerate(self.windows.names)
        )
        return Timeline(self.metric, windows, self.refuted)

    def moves(self) -> tuple[Move, ...]:
        """What differs most between the source and the final window."""
        return self._strata.moves(self._cells.filter(window=len(self.windows) - 1))

    def ends(self, radii: Array) -> Array:
        """The best and the worst end of each window's interval."""
        return np.where(self.uses_radius, self.by_radius.at(radii), self._by_labels)

    def draw(self, t: int) -> Draw:
        """A window's random sample, which may be empty."""
        rows, drawn = self._rows[:, t], self.drawn
        stratified = self.metric.of_counts is not None or stratifying_helps(
            rows, self._strata.mean_losses, self.assumptions.delta
        )
        totals = drawn.sizes[:, t], drawn.labelled[:, t], drawn.losses[:, t]
        return Draw(self.metric, rows, *totals, stratified)

    def intervals(self, chosen: Mask, deltas: Array, *, of_labelled: bool = False) -> Intervals:
        """For the chosen windows, or for their labelled rows alone."""
        cells = self._cells.filter("labelled") if of_labelled else self._cells
        cells = cells.filter(pl.col("window").is_in(np.flatnonzero(chosen).tolist()))
        return Intervals(cells, self._strata, self.metric, deltas)

    def heaviest_units(self) -> Array:
        """The weight of each window's heaviest cluster, or else of its heaviest row, which is 1."""
        if "cluster" not in self._cells:
            return np.ones(len(self.windows))
        clusters = self._cells.group_by("window", "cluster").agg(pl.sum("weight"))
        return clusters.group_by("window").agg(pl.max("weight")).sort("window")["weight"].to_numpy()

    def _estimated_mean_losses(self) -> Array:
        """For each part: from its drawn rows if it has any, and otherwise from the source."""
        total = (pl.col("weight") * pl.col("expected")).sum()
        expected = by_part(self._cells, len(self.windows), total)
        expected /= np.where(self._sizes > 0, self._sizes, 1)
        seen = self.drawn.losses / np.maximum(self.drawn.labelled, 1)
        return np.where(self.drawn.labelled > 0, seen, expected)

    def _needed_by_labels(self, chosen: Mask, delta: float) -> Array:
        """The radius that the labelled rows of some windows need, by their own interval."""
        intervals = self.intervals(chosen, np.full(len(chosen), delta), of_labelled=True)
        return intervals.radius_to_reach(np.where(chosen, self.labels.measured, np.nan))

    def _assumed_radii(self) -> Array:
        if self.assumptions.radius != HISTORY:
            return np.full(len(self.windows), self.assumptions.radius or 0.0)
        # A window that has all its labels shows how the heuristic fared. Any other gets the most
        # that was ever needed, so that its verdict cannot depend on the order.
        records = np.maximum.accumulate(np.nan_to_num(self.needed))
        return np.where(self.complete, np.append(0.0, records[:-1]), records[-1])

    def _is_refuted(self) -> bool:
        """Whether labels contradict a stated radius, allowing for the number of windows."""
        outside = self.needed > self.radii
        if not self.assumptions.states_radius or not outside.any():
            return False
        strict_delta = self.assumptions.delta / np.count_nonzero(self._n_labelled)
        return bool((self._needed_by_labels(outside, strict_delta) > self.radii).any())


def _uncapped_errors(source: Evaluation, target: Evaluation, windows: Windows, own: Mask) -> Array:
    """A capped metric without its cap, on each window's labelled rows.

    Only the ``own`` windows have labels that speak for all rows. No other is below the source.
    """
    if source.metric.cap is None:
        return np.full(len(windows), np.nan)
    power = source.metric.power

    def mean(side: Evaluation) -> pl.Expr:
        weight = pl.col("weight") if "weight" in side.rows else pl.lit(1.0)
        errors = pl.col("uncapped").clip(upper_bound=_LARGEST_ERROR)
        return (weight * errors**power).sum() / (weight * errors.is_not_null()).sum()

    rows = target.rows.with_columns(window=windows.of_rows)
    means = rows.group_by("window").agg(mean=mean(target)).sort("window")["mean"].to_numpy()
    at_least_source = np.fmax(means, source.rows.select(mean(source)).item())
    return np.where(own & ~np.isnan(means), means, at_least_source) ** (1 / power)


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
