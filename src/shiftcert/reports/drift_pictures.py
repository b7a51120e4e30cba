"""The pictures in the reports of ``monitor`` and ``compare``."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shiftcert.certificates.band import BLUE, style_axes
from shiftcert.drift.timeline import Status, Timeline, Window
from shiftcert.reports.pictures import VERMILION, draw_level, legend_below, short

if TYPE_CHECKING:
    from shiftcert.api.monitor import Monitoring

_CHARACTERS_ACROSS = 80
_DARK = "0.15"
_MOST_BARS = 15


def draw_monitoring(result: "Monitoring") -> Figure:
    """For each timeline: the windows' intervals, their labels, and the requirement's results."""
    count = len(result.timelines)
    figure = Figure(figsize=(8.5, 1.2 + 3 * count), layout="constrained")
    axes = figure.subplots(count, sharex=True, squeeze=False)[:, 0]
    for ax, timeline in zip(axes, result.timelines, strict=True):
        _draw_intervals(ax, timeline.windows)
        _draw_requirement(ax, timeline)
        title, cap = timeline.metric.title, timeline.metric.cap
        ax.set_ylabel(title if cap is None else f"{title}, errors capped at {cap:g}")
        style_axes(ax, percent=timeline.metric.percent)

    names = [short(str(window.window)) for window in result.windows]
    room = max(2, min(12, _CHARACTERS_ACROSS // (2 + max(map(len, names)))))
    ticks = range(len(names) - 1, -1, -int(np.ceil(len(names) / room)))
    axes[-1].set_xticks(ticks, [names[at] for at in ticks], parse_math=False)
    axes[-1].set(xlim=(-0.5, len(names) - 0.5), xlabel="Window")
    legend_below(figure)
    return figure


def _draw_intervals(ax: Axes, windows: Sequence[Window]) -> None:
    """A bar for a window with sampled labels, and a band for one that rests on a radius."""
    lower, upper, estimate, measured = (
        np.array([getattr(window, name) for window in windows], dtype=np.float64)
        for name in ("lower", "upper", "estimate", "measured")
    )
    size = _marker_size(windows)
    ax.use_sticky_edges = False

    sampled = np.array([window.n_sampled > 0 for window in windows])
    if sampled.any():
        at, label = np.flatnonzero(sampled), "Interval, from sampled labels"
        ax.bar(at, (upper - lower)[at], 0.6, lower[at], color=BLUE, alpha=0.3, lw=0, label=label)
        _mark(
            ax, sampled, estimate, "Estimate, from sampled labels", marker="o", color=BLUE, ms=size
        )

    assumed = np.array([window.radius is not None for window in windows])
    if assumed.any():
        edges = np.arange(len(windows) + 1) - 0.5
        low, high, middle = (np.where(assumed, each, np.nan) for each in (lower, upper, estimate))
        label = "Interval, at the hidden radius"
        ax.stairs(high, edges, baseline=low, fill=True, color="0.5", alpha=0.25, lw=0, label=label)
        ax.stairs(middle, edges, baseline=None, color="0.4", label="Estimate, without labels")

    shown = np.array([window.n_labelled > window.n_sampled_labelled for window in windows])
    outside = np.array([window.outside for window in windows])
    _mark(ax, shown & ~outside, measured, "Measured", marker="D", color=_DARK, ms=0.8 * size)
    _mark(
        ax, outside, measured, "Measured, and outside", marker="X", color=VERMILION, ms=1.6 * size
    )


def _draw_requirement(ax: Axes, timeline: Timeline) -> None:
    if timeline.required is None:
        return
    windows = timeline.windows
    draw_level(ax, timeline.required, "Required", color=VERMILION, ls="--")
    ax.set_ylim(np.array(ax.get_ylim()) + np.ptp(ax.get_ylim()) * np.array([-0.03, 0.03]))
    above = np.full(len(windows), 1.03)
    style = {"transform": ax.get_xaxis_transform(), "ms": 1.4 * _marker_size(windows)}
    fills = {Status.CANNOT_TELL: "white", Status.FAILING: VERMILION}
    for status, fill in fills.items():
        chosen = [window.status is status for window in windows]
        _mark(
            ax, chosen, above, status.capitalize(), marker="v", color=VERMILION, mfc=fill, **style
        )
    if timeline.alarm is not None:
        ax.axvline(windows.index(timeline.alarm), color=_DARK, ls=":", label="The pager rings")


def _marker_size(windows: Sequence[Window]) -> float:
    return float(np.clip(250 / len(windows), 1.5, 5))


def _mark(ax: Axes, chosen: Any, heights: np.ndarray, label: str, **style: Any) -> None:
    at = np.flatnonzero(chosen)
    if len(at):
        ax.plot(at, heights[at], ls="", label=label, clip_on=False, **style)


def draw_comparison(shares: pl.DataFrame) -> Figure:
    """The share of both files' rows in each predicted class, or in each band of scores."""
    figure = Figure(figsize=(8.5, 4.2), layout="constrained")
    ax = figure.subplots()
    if "class" in shares:
        moved = (pl.col("target") - pl.col("source")).abs().rank("ordinal", descending=True)
        shown = shares.filter(moved <= _MOST_BARS)
        places = np.arange(len(shown))
        ax.bar(places - 0.2, shown["source"], 0.4, color=BLUE, label="Source")
        ax.bar(places + 0.2, shown["target"], 0.4, color=VERMILION, label="Target")
        names = [short(name) for name in shown["class"]]
        ax.set_xticks(places, names, parse_math=False, rotation=30, ha="right")
        ax.set_xlabel("Predicted class" if len(shown) == len(shares) else "Classes that moved most")
    else:
        edges = [*shares["low"], shares["high"][-1]]
        ax.stairs(shares["source"].to_numpy(), edges, color=BLUE, linewidth=1.5, label="Source")
        ax.stairs(
            shares["target"].to_numpy(), edges, color=VERMILION, linewidth=1.5, label="Target"
        )
        ax.set_xlabel("Score")
    ax.set_ylabel("Share of rows")
    style_axes(ax, percent=True)
    legend_below(figure)
    return figure
