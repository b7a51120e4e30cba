"""The pictures in the report of ``certify``."""

import itertools
import textwrap
from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.groups import Grouped
from shiftcert.reports.document import printable
from shiftcert.reports.wording import MetricWords

# Blue and vermilion stay apart in print and for colour-blind readers.
BLUE, VERMILION = "#0072B2", "#D55E00"
MOST_BARS = 15


def draw_assessment(found: Assessment, words: Mapping[str, MetricWords]) -> Figure:
    """Each metric's worst certificate against the radius and, with groups, each one's range."""
    grouped, count = found.main.by is not None, len(found.metrics)
    columns = 2 if grouped else min(count, 2)
    rows = count if grouped else -(-count // 2)
    figure = Figure(figsize=(8.5, 0.8 + 3 * rows), layout="constrained")
    axes = (figure.add_subplot(rows, columns, place) for place in itertools.count(1))
    up_to = max(0.1, 1.1 * max(found.radii), 1.1 * found.radius)
    for name, certificates in found.metrics.items():
        ax, own, worst = next(axes), words[name], certificates.worst_group(found.radius)
        title = f"Worst group: {short(worst)}" if grouped else own.title
        draw_curves(ax, certificates.groups[worst], own, up_to, title)
        label = f"At radius {found.radius:g}"
        bound = certificates.worst(found.radius)
        ax.plot(found.radius, bound, "o", color=BLUE, label=label, clip_on=False)
        required = [check.value for check in found.checks_of(certificates)]
        for value in required:
            draw_level(ax, value, "Required", color=VERMILION)
        naive, (low, high) = found.naive.get(name), ax.get_ylim()
        if naive and not grouped and low < naive.pooled.estimate < high:
            draw_level(ax, naive.pooled.estimate, "Naive model", color="0.5", ls="-.")
        if own.difference:
            draw_level(ax, 0, "No change", color="0.5", zorder=1)
        if grouped:
            _draw_groups(next(axes), certificates, found.radius, required, own)
    legend_below(figure)
    return figure


def draw_curves(
    ax: Axes, certificate: Certificate, words: MetricWords, up_to: float, title: str
) -> None:
    certificate.plot(ax, up_to=min(1.0, up_to), title=textwrap.fill(title, 48))
    ax.set_ylabel(f"Change in {words.metric.noun}" if words.difference else words.metric.title)


def draw_level(ax: Axes, value: float, label: str, **style: Any) -> None:
    """A horizontal line, with the axis stretched to show it."""
    ax.axhline(value, linewidth=1.2, label=label, clip_on=False, **style)
    low, high = ax.get_ylim()
    ax.set_ylim(min(low, value), max(high, value))


def as_percent() -> FuncFormatter:
    return FuncFormatter(lambda share, _: f"{100 * share:.6g}%")


def legend_below(figure: Figure) -> None:
    """One legend for all panels."""
    handles: dict[str, Any] = {}
    for ax in figure.axes:
        if legend := ax.get_legend():
            legend.remove()
            handles |= {
                label: line for line, label in zip(*ax.get_legend_handles_labels(), strict=True)
            }
    figure.legend(
        [*handles.values()],
        [*handles],
        loc="outside lower center",
        ncols=3,
        frameon=False,
        fontsize=9,
    )


def _draw_groups(
    ax: Axes, certificates: Grouped, radius: float, required: list[float], words: MetricWords
) -> None:
    everyone = certificates.groups
    names = sorted(
        everyone,
        key=lambda name: everyone[name].worst(radius),
        reverse=not certificates.pooled.higher_is_better,
    )[:MOST_BARS]
    ax.use_sticky_edges = False
    for height, name in enumerate(names):
        cert = everyone[name]
        lower, upper = cert.lower(radius), cert.upper(radius)
        ax.barh(height, upper - lower, left=lower, height=0.5, color=BLUE, alpha=0.35)
        ax.plot(cert.estimate, height, "|", color="0.2", markersize=10, clip_on=False)
    for value in required:
        ax.axvline(value, color=VERMILION, linewidth=1.2)
    name_rows(ax, names)
    which = "Each group" if len(names) == len(everyone) else f"The worst {len(names)} groups"
    ax.set_title(f"{which} at radius {radius:g}", fontsize="medium")
    ax.set_xlabel(f"{ax.figure.axes[-2].get_ylabel()}: measured, and certified")
    if words.is_rate:
        ax.xaxis.set_major_formatter(as_percent())
    ax.spines[["top", "right"]].set_visible(False)


def name_rows(ax: Axes, names: list[str]) -> None:
    ax.locator_params(axis="x", nbins=6)
    ax.set_yticks(range(len(names)), [short(name) for name in names], parse_math=False)
    ax.set_ylim(len(names) - 0.4, -0.6)


def short(name: str) -> str:
    return printable(name if len(name) <= 30 else name[:29] + "…")
