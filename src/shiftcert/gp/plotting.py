"""Draw a certificate or an audit, from plain numbers."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from shiftcert.gp.inputs import Array
from shiftcert.gp.statistic import format_number

Picture = Mapping[str, Array]

# Blue and vermilion stay apart in print and for colour-blind readers.
_COLOURS = ("#0072B2", "#D55E00")
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
}


class Marks(NamedTuple):
    """`values` are the statistic under the user's kernel and the other one, and the threshold."""

    statistic: str
    values: tuple[float, float, float]
    format: Callable[[float], str]
    is_level: bool
    x_label: str
    y_label: str


class Test(NamedTuple):
    title: str
    method: str
    percentile: float
    cutoff: float
    distance: float


def draw_certificate(
    picture: Picture, headline: str, marks: Marks, factors: Mapping[str, float], worst: str
) -> Figure:
    """The range against the factor, marked at `factors`; below it, any posteriors in `picture`."""
    with matplotlib.rc_context(_STYLE):
        rows = 1 + ("grid" in picture)
        figure = Figure(figsize=(8, 0.6 + 3 * rows), dpi=150, layout="constrained")
        ax, *others = figure.subplots(rows, squeeze=False)[:, 0]
        along, (baseline, _, threshold) = picture["factors"], marks.values
        ax.fill_between(
            along, picture["lower"], picture["upper"], color=_COLOURS[0], alpha=0.15, lw=0
        )
        ax.plot(along, picture["upper"], color=_COLOURS[0], lw=1.2, label="Range over all kernels")
        ax.plot(along, picture["lower"], color=_COLOURS[0], lw=1.2)
        ax.axhline(
            baseline,
            color=_COLOURS[0],
            lw=0.9,
            ls=":",
            label=f"Your kernel: {marks.format(baseline)}",
        )
        ax.axhline(
            threshold, color="0.15", lw=0.9, ls="--", label=f"Threshold: {marks.format(threshold)}"
        )
        for (label, factor), colour in zip(factors.items(), (_COLOURS[1], "0.15"), strict=True):
            ax.axvline(factor, color=colour, lw=1.1, label=label)
        ax.set(xscale="log", xlim=along[[0, -1]], xlabel="Factor by which the kernel may differ")
        ticks = (
            MaxNLocator(7)
            if along[-1] < 6
            else LogLocator(subs=(1, 2, 5) if along[-1] < 1e3 else (1,))
        )
        ax.xaxis.set(
            major_locator=ticks, major_formatter="{x:,.10g}", minor_formatter=NullFormatter()
        )
        ax.set_ylabel(marks.y_label, parse_math=False)
        ax.set_title(f"{'(a) ' * (rows - 1)}The {marks.statistic}", pad=32)
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0.2, borderpad=0)
        for below in others:
            _draw_posteriors(below, picture, marks, "b", worst, "Data")
        figure.suptitle(headline, x=0.01, ha="left", fontsize=11, fontweight="bold")
    return figure


def draw_audit(picture: Picture, headline: str, marks: Marks, test: Test, is_slice: bool) -> Figure:
    x_label, data = ("Position", "Data, projected") if is_slice else (marks.x_label, "Data")
    if is_slice:
        marks = marks._replace(
            x_label="Position on the line from the data's centre (0) to the decision (1)"
        )
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(9, 6.2), dpi=150, layout="constrained")
        axes = figure.subplot_mosaic(
            [["posterior"] * 3, ["draws0", "draws1", "histogram"]], height_ratios=[3, 2]
        )
        axes["draws1"].sharey(axes["draws0"])
        _draw_posteriors(axes["posterior"], picture, marks, "a", "Alternative", data)
        for index, letter in enumerate("bc"):
            _draw_priors(axes[f"draws{index}"], picture, index, letter)
            axes[f"draws{index}"].set_xlabel(x_label, parse_math=False)
        _draw_histogram(axes["histogram"], picture["histogram"], test)
        axes["draws0"].set_ylabel(marks.y_label, parse_math=False)
        figure.suptitle(headline, x=0.01, ha="left", fontsize=11, fontweight="bold")
    return figure


def _draw_posteriors(
    ax: Axes, picture: Picture, marks: Marks, letter: str, other: str, data_label: str
) -> None:
    grid, at, (*values, threshold) = picture["grid"], picture["at"], marks.values
    size = float(np.clip(600 / len(picture["x"]), 2, 12))
    ax.scatter(picture["x"], picture["y"], s=size, c="0.15", lw=0, zorder=3, label=data_label)
    for index, (name, value) in enumerate(zip(("Your kernel", other), values, strict=True)):
        mean, sd, colour = picture[f"mean{index}"], picture[f"sd{index}"], _COLOURS[index]
        ax.fill_between(grid, mean - 2 * sd, mean + 2 * sd, color=colour, alpha=0.15, lw=0)
        label = f"{name}: {marks.format(value)}"
        ax.plot(grid, mean, color=colour, lw=1.2, label=label, zorder=2.5 - index / 10)
        if marks.is_level and len(at) == 1:
            ax.plot(at, value, "D", color=colour, ms=5, mec="white", mew=0.6, zorder=4)
    if marks.is_level:
        label = f"Threshold: {marks.format(threshold)}"
        ax.axhline(threshold, color="0.15", lw=0.9, ls="--", label=label)
    ax.axvspan(at.min(), at.max(), fc="0.9", ec="0.8", lw=0.8, zorder=0, label="Decision")
    ax.set_title(
        f"({letter}) Posterior mean ± 2 sd. The legend gives the {marks.statistic}.", pad=19
    )
    ax.set_xlabel(marks.x_label, parse_math=False)
    ax.set_ylabel(marks.y_label, parse_math=False)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, borderaxespad=0.2, borderpad=0)


def _draw_priors(ax: Axes, picture: Picture, index: int, letter: str) -> None:
    for draw, alpha in zip(picture[f"draws{index}"], (1.0, 0.65, 0.35), strict=True):
        ax.plot(picture["grid"], draw, color=_COLOURS[index], alpha=alpha, lw=0.9)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    titles = ("Prior draws, your kernel", "The same draws, alternative")
    ax.set_title(f"({letter}) {titles[index]}")


def _draw_histogram(ax: Axes, values: Array, test: Test) -> None:
    shown = np.append(values, test.distance)
    positive = shown[shown > 0]
    if len(positive) and positive.max() > 30 * positive.min():
        ax.set_xscale("log")
        bins = np.geomspace(positive.min(), positive.max(), 31)
    else:
        bins = np.linspace(0, shown.max() or 1, 31)
    label = f"{len(values)} samples ({test.method})"
    counts, _, _ = ax.hist(values.clip(bins[0], bins[-1]), bins.tolist(), color="0.7", label=label)
    # The lines stop below the legend.
    line = {"ymax": 0.68, "clip_on": False}
    label = f"{test.percentile:g}% of samples: {format_number(test.cutoff)}"
    ax.axvline(max(test.cutoff, bins[0]), color="0.15", lw=0.9, ls=":", label=label, **line)
    label = f"Alternative: {format_number(test.distance)}"
    ax.axvline(max(test.distance, bins[0]), color=_COLOURS[1], lw=1.6, label=label, **line)
    ax.set_ylim(0, 1.55 * np.max(counts))
    ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    ax.set(xlabel=test.title, ylabel="Samples")
    ax.set_title("(d) Distance from your kernel")
    ax.legend(loc="upper left", borderaxespad=0.1, labelspacing=0.25)
