"""Draw an audit."""

from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from shiftcert.gp.model.distances import DISTANCE_TITLES
from shiftcert.gp.result import Audit, format_number
from shiftcert.gp.search.decision import CUSTOM_STATISTIC

Picture = dict[str, NDArray[np.float64]]

# Blue and vermilion stay apart in print and for colour-blind readers.
_COLOURS = ("#0072B2", "#D55E00")
_LABELS = ("Your kernel", "Alternative")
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


def plot_audit(result: Audit, x_label: str, y_label: str) -> Figure:
    picture = result.picture()
    is_slice = result.at.shape[1] > 1
    if is_slice:
        x_label = "Position on the line from the data's centre (0) to the decision (1)"
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(9, 6.2), dpi=150, layout="constrained")
        axes = figure.subplot_mosaic(
            [["posterior"] * 3, ["draws0", "draws1", "histogram"]], height_ratios=[3, 2]
        )
        axes["draws1"].sharey(axes["draws0"])
        _draw_posteriors(axes["posterior"], result, picture, is_slice)
        for index, letter in enumerate("bc"):
            _draw_priors(axes[f"draws{index}"], picture, index, letter)
            axes[f"draws{index}"].set_xlabel("Position" if is_slice else x_label, parse_math=False)
        _draw_histogram(axes["histogram"], result)
        axes["posterior"].set_xlabel(x_label, parse_math=False)
        for name in ("posterior", "draws0"):
            axes[name].set_ylabel(y_label, parse_math=False)
        figure.suptitle(_headline(result), x=0.01, ha="left", fontsize=11, fontweight="bold")
    return figure


def _headline(result: Audit) -> str:
    if result.verdict == "non-robust":
        return "Non-robust: an interchangeable kernel crosses the threshold"
    if result.crossed:
        return "Non-robustness not found: the kernel that crosses the threshold is too different"
    return "Non-robustness not found: no kernel tried crosses the threshold"


def _draw_posteriors(ax: Axes, result: Audit, picture: Picture, is_slice: bool) -> None:
    grid, at = picture["grid"], picture["at"]
    in_units_of_y = result.statistic != CUSTOM_STATISTIC
    size = float(np.clip(600 / len(picture["x"]), 2, 12))
    data_label = "Data, projected" if is_slice else "Data"
    ax.scatter(picture["x"], picture["y"], s=size, c="0.15", lw=0, zorder=3, label=data_label)
    for index, value in enumerate((result.baseline, result.value)):
        mean, sd, colour = picture[f"mean{index}"], picture[f"sd{index}"], _COLOURS[index]
        ax.fill_between(grid, mean - 2 * sd, mean + 2 * sd, color=colour, alpha=0.15, lw=0)
        label = f"{_LABELS[index]}: {result.format(value)}"
        ax.plot(grid, mean, color=colour, lw=1.2, label=label, zorder=2.5 - index / 10)
        if in_units_of_y and len(at) == 1:
            ax.plot(at, value, "D", color=colour, ms=5, mec="white", mew=0.6, zorder=4)
    if in_units_of_y:
        label = f"Threshold: {result.format(result.threshold)}"
        ax.axhline(result.threshold, color="0.15", lw=0.9, ls="--", label=label)
    ax.axvspan(at.min(), at.max(), fc="0.9", ec="0.8", lw=0.8, zorder=0, label="Decision")
    ax.set_title(f"(a) Posterior mean ± 2 sd. The legend gives the {result.statistic}.", pad=19)
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=5, borderaxespad=0.2, borderpad=0)


def _draw_priors(ax: Axes, picture: Picture, index: int, letter: str) -> None:
    for draw, alpha in zip(picture[f"draws{index}"], (1.0, 0.65, 0.35), strict=True):
        ax.plot(picture["grid"], draw, color=_COLOURS[index], alpha=alpha, lw=0.9)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    titles = ("Prior draws, your kernel", "The same draws, alternative")
    ax.set_title(f"({letter}) {titles[index]}")


def _draw_histogram(ax: Axes, result: Audit) -> None:
    values = result.histograms[result.distance_name]
    shown = np.append(values, result.distance)
    positive = shown[shown > 0]
    if len(positive) and positive.max() > 30 * positive.min():
        ax.set_xscale("log")
        bins = np.geomspace(positive.min(), positive.max(), 31)
    else:
        bins = np.linspace(0, shown.max() or 1, 31)
    label = f"{len(values)} samples ({result.uncertainty.method})"
    counts, _, _ = ax.hist(values.clip(bins[0], bins[-1]), bins.tolist(), color="0.7", label=label)
    # The lines stop below the legend.
    line = {"ymax": 0.68, "clip_on": False}
    label = f"{result.percentile:g}% of samples: {format_number(result.cutoff)}"
    ax.axvline(max(result.cutoff, bins[0]), color="0.15", lw=0.9, ls=":", label=label, **line)
    label = f"Alternative: {format_number(result.distance)}"
    ax.axvline(max(result.distance, bins[0]), color=_COLOURS[1], lw=1.6, label=label, **line)
    ax.set_ylim(0, 1.55 * np.max(counts))
    ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    ax.set(xlabel=DISTANCE_TITLES[result.distance_name], ylabel="Samples")
    ax.set_title("(d) Distance from your kernel")
    ax.legend(loc="upper left", borderaxespad=0.1, labelspacing=0.25)
