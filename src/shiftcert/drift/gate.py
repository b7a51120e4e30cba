"""What a monitor's windows say of one requirement."""

from dataclasses import replace

import numpy as np

from shiftcert.drift import pager
from shiftcert.drift.monitoring import Monitor
from shiftcert.drift.parts import Array, Mask, breaks, excess, meets
from shiftcert.drift.timeline import Status, Timeline


class Gate:
    """Judges some windows against a limit.

    Args:
        overruling: The radius that labels need if they refute the stated one, and otherwise 0.
            Any metric's labels count, since the radius is that of the data.
    """

    def __init__(self, monitor: Monitor, limit: float, judged: Mask, overruling: float) -> None:
        self._monitor, self._limit, self._judged = monitor, limit, judged
        self._metric = metric = monitor.metric
        labels = monitor.labels
        self._radii = np.fmax(np.fmax(monitor.radii, monitor.needed), overruling)
        # Labels decide a window once the missing ones cannot change the answer.
        self._settled = meets(metric, labels.worst, limit) | breaks(metric, labels.best, limit)
        self._best, self._worst = np.where(
            self._settled, [labels.best, labels.worst], monitor.ends(self._radii)
        )
        self._over_without_cap = monitor.uncapped > limit
        self._contradicted = breaks(metric, labels.so_far, limit) | self._over_without_cap
        self._heuristic = monitor.uses_radius
        if monitor.assumptions.states_radius:
            self._heuristic = monitor.uses_radius & ~self._settled & (overruling > 0)

    def timeline(self, pager_delta: float | None) -> Timeline:
        """The monitor's timeline, with the verdict of the gate and, if there is one, the pager."""
        timeline = self._monitor.timeline()
        windows, ranks = list(timeline.windows), {}
        over = excess(self._metric, self._worst, self._limit)
        for t in np.flatnonzero(self._judged).tolist():
            status = self._status(t)
            needed = self._labels_needed(t) if status is Status.CANNOT_TELL else None
            windows[t] = replace(windows[t], status=status, labels_needed=needed)
            ranks[t] = status.severity, over[t]
        worst = max(ranks, key=ranks.__getitem__)
        alarm = None if pager_delta is None else self._first_alarm(pager_delta)
        return replace(
            timeline,
            windows=tuple(windows),
            required=self._limit,
            passed=self._status(worst).passes if pager_delta is None else alarm is None,
            worst=windows[worst],
            worst_radius=float(self._radii[worst]) if self._monitor.uses_radius[worst] else None,
            settled=bool(self._settled[worst]),
            tipping_radius=self._tipping_radius(),
            alarm=None if alarm is None else windows[alarm],
        )

    def _status(self, t: int) -> Status:
        if meets(self._metric, self._worst[t], self._limit) and not self._contradicted[t]:
            return Status.PASSED if self._heuristic[t] else Status.CERTIFIED
        if breaks(self._metric, self._best[t], self._limit):
            return Status.FAILING
        return Status.CANNOT_TELL

    def _labels_needed(self, t: int) -> int | None:
        monitor = self._monitor
        if monitor.weighted or monitor.complete[t] or self._over_without_cap[t]:
            return None
        means, delta = monitor.mean_losses[:, t], monitor.assumptions.delta
        return monitor.draw(t).labels_needed(means, self._limit, delta)

    def _tipping_radius(self) -> float | None:
        """The radius up to which the windows that rest on it all pass, or one of them fails."""
        intervals, limit = self._monitor.by_radius, self._limit
        open_windows = self._judged & self._monitor.uses_radius & ~self._settled
        best, worst = intervals.at(np.zeros(len(open_windows)))
        passes = meets(self._metric, worst, limit) & ~self._contradicted
        fails = open_windows & breaks(self._metric, best, limit)
        if not open_windows.any() or not (fails.any() or passes[open_windows].all()):
            return None
        radii = intervals.radius_to_reach(np.where(open_windows, limit, np.nan))
        radius = radii[fails].max() if fails.any() else radii[open_windows].min()
        return max(0.0, float(radius) - 1e-6)

    def _first_alarm(self, delta: float) -> int | None:
        """The first window at which all the rows, or the drawn ones, are evidence of failure."""
        monitor, judged = self._monitor, self._judged
        assumptions, positions = monitor.assumptions, monitor.windows.positions
        delta /= 1 + assumptions.states_radius + (assumptions.sampled is not None)

        losses = monitor.labels.losses
        if assumptions.states_radius:
            # Only a window that fails at the usual level can fail at its far stricter one.
            suspects = judged & monitor.uses_radius & breaks(self._metric, self._best, self._limit)
            strict = monitor.intervals(suspects, delta * pager.shares_of_delta(positions))
            losses = np.clip(strict.least_losses(self._radii), losses, monitor.labels.most_losses)

        def alarms(sizes: Array, losses: Array) -> Mask:
            sizes, losses = sizes[:, judged], losses[:, judged]
            return pager.alarms(self._metric, self._limit, positions[judged], sizes, losses, delta)

        unit = monitor.heaviest_units()
        rings = alarms(monitor.labels.sizes / unit, losses / unit)
        rings |= alarms(monitor.drawn.sizes, monitor.drawn.losses)
        ringing = np.flatnonzero(judged)[rings]
        return int(ringing[positions[ringing].argmin()]) if len(ringing) else None
