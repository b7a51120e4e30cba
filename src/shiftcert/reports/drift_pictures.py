"""The pictures in the reports of ``monitor`` and ``compare``."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from shiftcert.drift.comparison import Distance
from shiftcert.drift.monitoring import Standing, Timeline
from shiftcert.reports.pictures import (
    BLUE,
    MOST_BARS,
    VERMILION,
    as_percent,
    draw_curves,
    draw_level,
    legend_below,
    name_rows,
    short,
)
from shiftcert.reports.wording import MetricWords

_CHARACTERS_ACROSS = 80


def draw_timeline(found: Timeline, words: MetricWords) -> Figure:
    """Each window's interval, estimate and measured value, with the requirement and its alarms."""
    figure = Figure(figsize=(8.5, 4.2), layout="constrained")
    ax, windows = figure.subplots(), found.windows
    lower, upper, estimate, measured = (
        np.array([getattr(window, name) for window in windows], dtype=np.float64)
        for name in ("lower", "upper", "estimate", "measured")
    )
    edges, size = np.arange(len(windows) + 1) - 0.5, np.clip(250 / len(windows), 1.5, 5)
    ax.use_sticky_edges = False
    ax.stairs(
        upper, edges, baseline=lower, fill=True, color=BLUE, alpha=0.2, lw=0, label="Interval"
    )
    ax.stairs(estimate, edges, baseline=None, color=BLUE, lw=1.6, label="Estimate, without labels")

    def mark(chosen: list[bool], heights: np.ndarray, label: str, **style: object) -> None:
        if len(at := np.flatnonzero(chosen)):
            ax.plot(at, heights[at], ls="", label=label, clip_on=False, **style)  # type: ignore[arg-type]

    inside = [window.measured is not None and not window.outside for window in windows]
    mark(inside, measured, "Measured", marker="o", color="0.15", ms=size)
    outside = [window.outside for window in windows]
    mark(outside, measured, "Measured, and outside", marker="X", color=VERMILION, ms=1.6 * size)
    if found.required is not None:
        draw_level(ax, found.required, "Required", color=VERMILION, ls="--")
        ax.set_ylim(np.array(ax.get_ylim()) + np.ptp(ax.get_ylim()) * np.array([-0.03, 0.03]))
        top = np.full(len(windows), 1.03)
        style = {"transform": ax.get_xaxis_transform(), "color": VERMILION, "ms": 1.4 * size}
        for standing, fill in ((Standing.CANNOT_TELL, "white"), (Standing.FAILING, VERMILION)):
            chosen = [window.status is standing for window in windows]
            mark(chosen, top, f"Alarm: {standing}", marker="v", mfc=fill, **style)

    names = [short(str(window.window)) for window in windows]
    room = max(2, min(12, _CHARACTERS_ACROSS // (2 + max(map(len, names)))))
    ticks = range(len(names) - 1, -1, -int(np.ceil(len(names) / room)))
    ax.set_xticks(ticks, [names[at] for at in ticks], parse_math=False)
    ax.set(xlim=(edges[0], edges[-1]), xlabel="Window", ylabel=words.metric.title)
    if words.is_rate:
        ax.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(as_percent())
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend()
    legend_below(figure)
    return figure


def draw_comparison(comparison: Distance, words: MetricWords) -> Figure:
    """Both files' outputs and, beside them, the radii that the source's certificate must exceed."""
    certificate, radius = comparison.matching_certificate(), comparison.radius_at_least
    figure = Figure(figsize=(8.5, 4.2), layout="constrained")
    axes = figure.subplots(1, 1 if certificate is None else 2, squeeze=False)[0]
    (_draw_scores if comparison.source.digest.view == "scores" else _draw_classes)(
        axes[0], comparison
    )
    axes[0].spines[["top", "right"]].set_visible(False)
    if certificate is not None:
        ax = axes[1]
        draw_curves(ax, certificate, words, max(0.3, 1.3 * radius), "The source's certificate")
        if radius:
            ax.axvspan(0, radius, color="0.5", alpha=0.25, lw=0, label="Radii that are too small")
        if target := comparison.target_certificate:
            label = f"On the target: {words.value(target.estimate)}"
            draw_level(ax, target.estimate, label, color=VERMILION)
        legend_below(figure)
    axes[0].legend(frameon=False, fontsize="small")
    return figure


def _draw_classes(ax: Axes, comparison: Distance) -> None:
    old, new = np.array(comparison.class_shares())
    shown = np.sort(np.argsort(-np.abs(new - old), kind="stable")[:MOST_BARS])
    heights = np.arange(len(shown))
    ax.barh(heights - 0.2, old[shown], height=0.4, color=BLUE, label="Source")
    ax.barh(heights + 0.2, new[shown], height=0.4, color=VERMILION, label="Target")
    name_rows(ax, [comparison.alignment.classes[index] for index in shown])
    title = "Predicted classes" if len(old) == len(shown) else "Predicted classes that moved most"
    ax.set(title=title, xlabel="Share of rows")
    ax.set_xlim(0, 1.3 * max(old[shown].max(), new[shown].max()))  # room for the legend
    ax.xaxis.set_major_formatter(as_percent())


def _draw_scores(ax: Axes, comparison: Distance) -> None:
    edges, (old, new) = comparison.score_shares()
    ax.stairs(old, edges, color=BLUE, linewidth=1.5, label="Source")
    ax.stairs(new, edges, color=VERMILION, linewidth=1.5, label="Target")
    ax.set(title="Scores", xlabel="Score", ylabel="Share of rows")
    ax.yaxis.set_major_formatter(as_percent())
