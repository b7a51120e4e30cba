"""The pictures in the report of ``certify``."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.band import BLUE, draw_band, style_axes
from shiftcert.certificates.threshold import ThresholdSearch
from shiftcert.reports.document import printable
from shiftcert.reports.wording import MetricWords

# Blue and vermilion stay apart in print and for colour-blind readers.
VERMILION = "#D55E00"
_GREEN = "#009E73"
_THRESHOLDS_DRAWN = 80


def draw_assessment(found: Assessment, words: Mapping[str, MetricWords]) -> Figure:
    """Each metric's certificate against the radius. With groups, it is the worst one's."""
    figure, axes = _panels(len(found.certificates))
    radius = found.setting.radius
    up_to = float(np.clip(1.1 * radius, 0.1, 1))
    for ax, (name, certificates) in zip(axes, found.certificates.items(), strict=True):
        own, worst = words[name], certificates.worst_group(radius)
        title = f"Worst group: {short(worst)}" if found.groups else own.title
        draw_band(ax, certificates.groups[worst], up_to, textwrap.fill(title, 48))
        label = f"At radius {radius:g}"
        ax.plot(radius, certificates.worst(radius), "o", color=BLUE, label=label, clip_on=False)
        for check in found.checks_of(certificates):
            draw_level(ax, check.value, "Required", color=VERMILION)
        if own.difference:
            ax.set_ylabel(f"Change in {own.metric.noun}")
            draw_level(ax, 0, "No change", color="0.5", zorder=1)
    legend_below(figure)
    return figure


def draw_thresholds(search: ThresholdSearch) -> Figure:
    """Each required metric against the threshold, with the range that meets them all."""
    metrics = list(dict.fromkeys(limit.metric for limit in search.limits))
    figure, axes = _panels(len(metrics))
    found = [limit.threshold for limit in search.limits if limit.threshold is not None]
    steps = np.linspace(search.scores[0], search.scores[-1], _THRESHOLDS_DRAWN)
    thresholds = np.union1d(search.scores[np.searchsorted(search.scores, steps)], found)
    label = "Approximate bound" if search.plan.approximate else "Bound"
    for ax, metric in zip(axes, metrics, strict=True):
        bounds = np.array([search.bound(metric, threshold) for threshold in thresholds])
        if metric.depends_on_prevalence:  # Its bound holds only where the recall is met.
            ends = [each.threshold for each in search.limits if each.is_upper]
            highest = min(-np.inf if end is None else end for end in ends)
            bounds[thresholds > highest] = np.nan
        measured = [search.measured(metric, threshold) for threshold in thresholds]
        ax.plot(thresholds, bounds, color=BLUE, label=f"{label} at radius {search.radius:g}")
        ax.plot(thresholds, measured, color="0.2", linestyle=":", label="Measured")
        for limit in search.limits:
            if limit.metric == metric:
                ax.axhline(limit.value, color=VERMILION, linewidth=1.2, label="Required")
        if search.range is not None:
            low, high = search.range
            edge = 3 if low == high else 0  # A single threshold has no width to shade.
            ax.axvspan(low, high, color=_GREEN, alpha=0.35, lw=edge, label="Meets all requirements")
        title = metric.title if len(search.groups) == 1 else f"{metric.title} in the worst group"
        ax.set_title(title, fontsize="medium")
        ax.set(xlabel="Threshold", ylabel=metric.title, ylim=(-0.02, 1.02))
        style_axes(ax, percent=True)
    legend_below(figure, columns=4)
    return figure


def draw_level(ax: Axes, value: float, label: str, **style: Any) -> None:
    """A horizontal line, with the axis stretched to show it."""
    ax.axhline(value, linewidth=1.2, label=label, clip_on=False, **style)
    low, high = ax.get_ylim()
    ax.set_ylim(min(low, value), max(high, value))


def legend_below(figure: Figure, columns: int = 3) -> None:
    """One legend for all panels."""
    handles: dict[str, Any] = {}
    for ax in figure.axes:
        lines, labels = ax.get_legend_handles_labels()
        handles.update(zip(labels, lines, strict=True))
    figure.legend(
        handles=[*handles.values()],
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=9,
    )


def _panels(count: int) -> tuple[Figure, list[Axes]]:
    rows, columns = math.ceil(count / 2), min(count, 2)
    figure = Figure(figsize=(8.5, 0.8 + 3 * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def short(name: str) -> str:
    return printable(name if len(name) <= 30 else name[:29] + "…")
