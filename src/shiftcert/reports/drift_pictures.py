"""The pictures in the reports of ``monitor`` and ``compare``."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from shiftcert.drift.timeline import Status, Timeline, Window
from shiftcert.reports.pictures import (
    BLUE,
    MOST_BARS,
    VERMILION,
    as_percent,
    draw_level,
    legend_below,
    name_rows,
    short,
)

if TYPE_CHECKING:
    from shiftcert.api.monitor import Monitoring

_CHARACTERS_ACROSS = 80
_DARK = "0.15"


def draw_monitoring(result: "Monitoring") -> Figure:
    """For each timeline: the windows' intervals, their labels, and the requirement's results."""
    count = len(result.timelines)
    figure = Figure(figsize=(8.5, 1.2 + 3 * count), layout="constrained")
    axes = figure.subplots(count, sharex=True, squeeze=False)[:, 0]
    for ax, timeline in zip(axes, result.timelines, strict=True):
        _draw_intervals(ax, timeline.windows)
        _draw_requirement(ax, timeline)
        ax.set_ylabel(timeline.metric.title)
        if timeline.metric.percent:
            ax.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
            ax.yaxis.set_major_formatter(as_percent())
        ax.spines[["top", "right"]].set_visible(False)
        ax.legend()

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
        counts = {window.n_sampled_labelled for window in windows if window.n_sampled}
        label = f"Estimate, from {min(counts):,} sampled labels"
        if len(counts) > 1:
            label = "Estimate, from sampled labels"
        _mark(ax, sampled, estimate, label, marker="o", color=BLUE, ms=size)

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
        _draw_classes(ax, shares)
    else:
        _draw_scores(ax, shares)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False)
    return figure


def _draw_classes(ax: Axes, shares: pl.DataFrame) -> None:
    old, new = shares["source"].to_numpy(), shares["target"].to_numpy()
    shown = np.sort(np.argsort(-np.abs(new - old), kind="stable")[:MOST_BARS])
    heights = np.arange(len(shown))
    ax.barh(heights - 0.2, old[shown], height=0.4, color=BLUE, label="Source")
    ax.barh(heights + 0.2, new[shown], height=0.4, color=VERMILION, label="Target")
    name_rows(ax, shares["class"].gather(shown).to_list())
    title = "Predicted classes" if len(old) == len(shown) else "Predicted classes that moved most"
    ax.set(title=title, xlabel="Share of rows")
    ax.set_xlim(0, 1.3 * max(old[shown].max(), new[shown].max()))  # room for the legend
    ax.xaxis.set_major_formatter(as_percent())


def _draw_scores(ax: Axes, shares: pl.DataFrame) -> None:
    edges = [*shares["low"], shares["high"][-1]]
    ax.stairs(shares["source"].to_numpy(), edges, color=BLUE, linewidth=1.5, label="Source")
    ax.stairs(shares["target"].to_numpy(), edges, color=VERMILION, linewidth=1.5, label="Target")
    ax.set(title="Scores", xlabel="Score", ylabel="Share of rows")
    ax.yaxis.set_major_formatter(as_percent())
