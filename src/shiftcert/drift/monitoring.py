"""One metric of a deployed model in each window, and what that says of a requirement."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.drift import pager
from shiftcert.drift.evidence import (
    Labels,
    check_drawn_at_random,
    draws_of,
    mean_losses,
    uncapped_errors,
)
from shiftcert.drift.intervals import Intervals
from shiftcert.drift.parts import (
    Array,
    breaks,
    by_part,
    excess,
    mean_loss_at,
    meets,
    value_at,
)
from shiftcert.drift.strata import Move, Strata
from shiftcert.drift.timeline import HISTORY, Status, Timeline, Window
from shiftcert.drift.windows import Windows
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation

Mask = NDArray[np.bool_]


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
    """

    def __init__(
        self,
        source: Evaluation,
        target: Evaluation,
        score: str | None,
        windows: Windows,
        assumptions: Assumptions,
    ) -> None:
        self._windows, self._assumptions = windows, assumptions
        self._metric = metric = source.metric
        self._strata = strata = Strata(source, score, assumptions.seed)
        self._cells = cells = strata.count(target, windows.of_rows)
        self._weighted = "weight" in target.rows
        self._uncapped = uncapped_errors(source, target, windows)
        count, delta = len(windows), assumptions.delta
        if assumptions.sampled is not None:
            check_drawn_at_random(cells, assumptions.sampled)

        self._labels = labels = Labels.of(cells, metric, count)
        self._sizes = by_part(cells, count, pl.sum("weight"))
        if not self._sizes.sum(axis=0).all():
            name = windows.names[int(self._sizes.sum(axis=0).argmin())]
            raise InputError(f"every weight is 0 in the target's window {name}", option="weight")
        self._draws = draws_of(cells, metric, count, strata.mean_losses(), delta)
        self._mean_losses = mean_losses(cells, self._draws)
        self._sampled = np.array([draw.drawn.any() for draw in self._draws])
        self._uses_radius = ~self._sampled & (assumptions.radius is not None)
        self._complete = labels.counts == labels.rows

        # With labels alone, no window needs the source's bounds, which take most of the time.
        bounded = np.full(count, assumptions.radius is not None)
        self._by_radius = self._intervals_of(cells, bounded, np.full(count, delta))
        complete = bounded & self._complete
        self._needed = self._by_radius.radius_to_reach(np.where(complete, labels.measured, np.nan))
        partial = bounded & ~complete & (labels.counts > 0)
        if partial.any():
            self._needed[partial] = self._needed_by_labels(partial, delta)[partial]
        self._radii = self._assumed_radii()
        self._refuted = self._is_refuted()
        # Labels that need more than the assumed radius overrule it.
        overruling = np.nanmax(self._needed) if self._refuted else self._needed
        self._judged_radii = np.fmax(self._radii, overruling)

        self._by_labels = np.array([labels.best, labels.worst])
        for t in np.flatnonzero(self._sampled):
            self._by_labels[:, t] = self._draws[t].best(delta), self._draws[t].worst(delta)

    def timeline(self, limit: float | None, judged: Mask, pager_delta: float | None) -> Timeline:
        """The windows, with a verdict on the ``judged`` ones if there is a limit."""
        metric, labels, count = self._metric, self._labels, len(self._windows)
        lower, upper = np.sort(self._ends(self._radii), axis=0)
        estimates = value_at(metric, self._sizes, self._sizes * self._mean_losses)
        estimates = np.clip(estimates, lower, upper)
        statuses: list[Status | None] = [None] * count
        if limit is not None:
            statuses = self._statuses(limit, judged)
        windows = tuple(
            Window(
                window=name,
                n=int(labels.rows[t]),
                estimate=float(estimates[t]),
                lower=float(lower[t]),
                upper=float(upper[t]),
                radius=float(self._radii[t]) if self._uses_radius[t] else None,
                measured=_number(labels.measured[t]),
                uncapped=_number(self._uncapped[t]),
                needed_radius=_number(self._needed[t]),
                n_labelled=int(labels.counts[t]),
                n_sampled=int(self._draws[t].drawn.sum()),
                n_sampled_labelled=int(self._draws[t].labelled.sum()),
                unfamiliar=float(self._by_radius.unfamiliar[t]) if self._uses_radius[t] else 0.0,
                status=statuses[t],
                labels_needed=self._labels_needed(t, statuses[t], limit),
            )
            for t, name in enumerate(self._windows.names)
        )
        if limit is None:
            return Timeline(metric, windows, self._refuted)

        worst = self._worst(statuses, limit)
        alarm = None if pager_delta is None else self._first_alarm(limit, judged, pager_delta)
        return Timeline(
            metric,
            windows,
            self._refuted,
            required=limit,
            worst=windows[worst],
            worst_radius=float(self._judged_radii[worst]) if self._uses_radius[worst] else None,
            settled=bool(self._settled(limit)[worst]),
            tipping_radius=self._tipping_radius(limit, judged),
            alarm=None if alarm is None else windows[alarm],
        )

    def moves(self) -> tuple[Move, ...]:
        """What differs most between the source and the final window."""
        return self._strata.moves(self._cells.filter(window=len(self._windows) - 1))

    def _ends(self, radii: Array) -> Array:
        """The best and the worst end of each window's interval."""
        return np.where(self._uses_radius, self._by_radius.at(radii), self._by_labels)

    def _intervals_of(self, cells: pl.DataFrame, chosen: Mask, deltas: Array) -> Intervals:
        cells = cells.filter(pl.col("window").is_in(np.flatnonzero(chosen).tolist()))
        return Intervals(cells, self._strata, self._metric, deltas)

    def _needed_by_labels(self, chosen: Mask, delta: float) -> Array:
        """The radius that the labelled rows of some windows need, by their own interval."""
        labelled = self._cells.filter("labelled")
        intervals = self._intervals_of(labelled, chosen, np.full(len(chosen), delta))
        return intervals.radius_to_reach(np.where(chosen, self._labels.measured, np.nan))

    def _assumed_radii(self) -> Array:
        radius = self._assumptions.radius
        if radius != HISTORY:
            return np.full(len(self._windows), radius or 0.0)
        # A window that has all its labels shows how the heuristic fared. Any other gets the most
        # that was ever needed, so that its verdict cannot depend on the order.
        records = np.maximum.accumulate(np.nan_to_num(self._needed))
        return np.where(self._complete, np.append(0.0, records[:-1]), records[-1])

    def _is_refuted(self) -> bool:
        """Whether labels contradict a stated radius, allowing for the number of windows."""
        outside = self._needed > self._radii
        if not self._assumptions.states_radius or not outside.any():
            return False
        strict_delta = self._assumptions.delta / np.count_nonzero(self._labels.counts)
        return bool((self._needed_by_labels(outside, strict_delta) > self._radii).any())

    def _settled(self, limit: float) -> Mask:
        """The windows whose labels decide the requirement, whatever the others will be."""
        metric, labels = self._metric, self._labels
        return meets(metric, labels.worst, limit) | breaks(metric, labels.best, limit)

    def _contradicted(self, limit: float) -> Mask:
        """The windows that cannot pass, since their labels so far break the requirement."""
        return breaks(self._metric, self._labels.measured, limit) | (self._uncapped > limit)

    def _statuses(self, limit: float, judged: Mask) -> list[Status | None]:
        metric, labels, settled = self._metric, self._labels, self._settled(limit)
        best, worst = np.where(settled, [labels.best, labels.worst], self._ends(self._judged_radii))
        passes = meets(metric, worst, limit) & ~self._contradicted(limit)
        fails = breaks(metric, best, limit)
        heuristic = self._uses_radius
        if self._assumptions.states_radius:
            heuristic = heuristic & self._refuted & ~settled

        statuses: list[Status | None] = []
        for t in range(len(judged)):
            if not judged[t]:
                statuses.append(None)
            elif passes[t]:
                statuses.append(Status.PASSED if heuristic[t] else Status.CERTIFIED)
            elif fails[t] and heuristic[t] and not settled[t]:
                statuses.append(Status.LIKELY_FAILING)
            else:
                statuses.append(Status.FAILING if fails[t] else Status.CANNOT_TELL)
        return statuses

    def _worst(self, statuses: list[Status | None], limit: float) -> int:
        """The judged window with the worst status and, among those, the worst end."""
        _, worst = self._ends(self._judged_radii)
        worst = np.where(self._settled(limit), self._labels.worst, worst)
        over = excess(self._metric, worst, limit)
        ranks = {t: (status.severity, over[t]) for t, status in enumerate(statuses) if status}
        return max(ranks, key=ranks.__getitem__)

    def _labels_needed(self, t: int, status: Status | None, limit: float | None) -> int | None:
        if status is not Status.CANNOT_TELL or limit is None:
            return None
        if self._weighted or self._complete[t] or self._uncapped[t] > limit:
            return None
        return self._draws[t].labels_needed(self._mean_losses[:, t], limit, self._assumptions.delta)

    def _tipping_radius(self, limit: float, judged: Mask) -> float | None:
        """The radius up to which the windows that rest on it all pass, or one of them fails."""
        open_windows = judged & self._uses_radius & ~self._settled(limit)
        best, worst = self._by_radius.at(np.zeros(len(judged)))
        passes = meets(self._metric, worst, limit) & ~self._contradicted(limit)
        fails = open_windows & breaks(self._metric, best, limit)
        if not open_windows.any() or not (fails.any() or passes[open_windows].all()):
            return None
        radii = self._by_radius.radius_to_reach(np.where(open_windows, limit, np.nan))
        radius = radii[fails].max() if fails.any() else radii[open_windows].min()
        return max(0.0, float(radius) - 1e-6)

    def _first_alarm(self, limit: float, judged: Mask, delta: float) -> int | None:
        """The first window at which there is evidence of failure, allowing for all the others."""
        metric, labels, positions = self._metric, self._labels, self._windows.positions
        if self._assumptions.sampled and self._assumptions.states_radius:
            delta /= 2
        deltas = delta * pager.shares_of_delta(positions)
        alarms = breaks(metric, labels.best, limit)  # A proof costs no chance of a false alarm.

        # Only a window that fails at the usual level can fail at its far stricter one.
        suspects = judged & breaks(metric, self._ends(self._judged_radii)[0], limit)
        if self._assumptions.states_radius:
            strict = self._intervals_of(self._cells, suspects & self._uses_radius, deltas)
            alarms |= breaks(metric, strict.at(self._judged_radii)[0], limit)
        if metric.of_counts:
            for t in np.flatnonzero(suspects & self._sampled):
                alarms[t] |= breaks(metric, self._draws[t].best(deltas[t]), limit)
        else:
            drawn = np.array([draw.drawn.sum() for draw in self._draws])
            losses = np.array([draw.losses.sum() for draw in self._draws])
            alarms[judged] |= pager.accumulated_alarms(
                positions[judged], drawn[judged], losses[judged], mean_loss_at(metric, limit), delta
            )

        ringing = np.flatnonzero(alarms & judged & ~meets(metric, labels.worst, limit))
        return int(ringing[positions[ringing].argmin()]) if len(ringing) else None


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
