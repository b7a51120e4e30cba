"""The panels that picture one audit, from what ``stephenson.cases`` stores.

Each ``draw_`` function returns the numbers that it drew.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from reproduce.figures.saving import Series
from reproduce.figures.style import BLUE, INK, MUTED, VERMILION

Case = Mapping[str, Any]
Numbers = list[Series]

ORIGINAL, ALTERNATIVE, RESAMPLED = BLUE, VERMILION, "0.72"
KERNEL_COLOURS = {"original": ORIGINAL, "alternative": ALTERNATIVE}
# The fitted kernel's line is wider, to show beneath the alternative's.
KERNEL_WIDTHS = {"original": 1.5, "alternative": 0.8}
THRESHOLD_STYLE: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 1}
CUTOFF_STYLE: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 0.8}
REPEAT_STYLE: dict[str, Any] = {"marker": "|", "linestyle": "", "color": INK, "mew": 0.7, "ms": 5}
VERDICT_TITLES = {"non-robust": "non-robust", "not-found": "non-robustness not found"}
LOG_STEPS = {6: (1, 1.5, 2, 3, 5, 7), 30: (1, 2, 5), 300: (1, 3), math.inf: (1,)}  # by span
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def labelled(numbers: Iterable[Series], **columns: Any) -> Numbers:
    """The same series, with these columns in front."""
    return [{**columns, **series} for series in numbers]


def points_since(curve: Mapping[str, Any], since: float) -> dict[str, np.ndarray]:
    shown = np.asarray(curve["x"]) >= since
    return {name: np.asarray(values)[shown] for name, values in curve.items()}


def draw_posteriors(axes: Axes, case: Case, since: float = -math.inf) -> Numbers:
    """The data, the threshold, and each kernel's posterior mean with its central 90% band."""
    numbers: Numbers = []
    for kernel, colour in KERNEL_COLOURS.items():
        curve = points_since({"x": case["posteriors"]["x"], **case["posteriors"][kernel]}, since)
        x, mean = curve.pop("x"), curve.pop("mean")
        axes.fill_between(x, curve["lower"], curve["upper"], color=colour, alpha=0.16, linewidth=0)
        axes.plot(x, mean, color=colour, linewidth=1.1)
        numbers.append({"series": kernel, "x": x, "y": mean, **curve})
    observed = points_since(case["observed"], since)
    axes.plot(observed["x"], observed["y"], ".", color=INK, markersize=3)
    axes.axhline(case["threshold"], **THRESHOLD_STYLE)
    numbers += [{"series": "observed", **observed}, {"series": "threshold", "y": case["threshold"]}]
    return numbers


def draw_prior_draws(axes: Axes, case: Case, dashes: Sequence[str] = ("-", "--", ":")) -> Numbers:
    """A pair that shares its random numbers shares its dashes."""
    draws = case["draws"]
    numbers: Numbers = []
    for kernel, colour in KERNEL_COLOURS.items():
        for pair, (draw, dash) in enumerate(zip(draws[kernel], dashes, strict=False), start=1):
            axes.plot(draws["x"], draw, dash, color=colour, linewidth=KERNEL_WIDTHS[kernel])
            numbers.append({"series": kernel, "pair": pair, "x": draws["x"], "y": draw})
    axes.set_title("Noise-matched prior draws")
    return numbers


def draw_histogram(axes: Axes, distance: Mapping[str, Any]) -> Numbers:
    """Distances to the resampled kernels, their cut-off, and those of the alternative kernels."""
    samples, values = np.asarray(distance["samples"]), np.atleast_1d(distance["value"])
    everything = np.concatenate([samples, values])
    # A distance of 0 has no place on the axis, so it is drawn with the least of the others.
    least = everything[everything > 0].min()
    bars: dict[str, Any] = {
        "bins": np.linspace(np.log10(least / 1.1), np.log10(everything.max() * 1.1), 31).tolist(),
        "log_scale": True,
        "stat": "percent",
        "element": "step",
        "linewidth": 0,
    }
    sns.histplot(x=samples.clip(least), color=RESAMPLED, alpha=1, ax=axes, **bars)
    if len(values) > 1:
        sns.histplot(x=values.clip(least), color=ALTERNATIVE, alpha=0.8, ax=axes, **bars)
    else:
        axes.axvline(max(values[0], least), color=ALTERNATIVE, linewidth=1.5)
    axes.axvline(distance["cutoff"], **CUTOFF_STYLE)
    label_logarithms(axes.xaxis)
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10], integer=True))
    axes.set_ylabel("Kernels (%)")
    axes.grid(visible=False, axis="x")
    return [
        {"series": "resampled", "x": samples},
        {"series": "alternative", "x": values},
        {"series": "cut-off", "x": distance["cutoff"]},
    ]


def draw_test(axes: Axes, judgement: Case) -> Numbers:
    """The histogram that settles the verdict."""
    distance = judgement["distances"]["wasserstein"]
    numbers = draw_histogram(axes, distance)
    axes.set_xlabel("2-Wasserstein distance from k₀")
    axes.set_title(f"Distance {rounded(distance['value'])}, cut-off {rounded(distance['cutoff'])}")
    return numbers


def rounded(value: float) -> str:
    """Three significant digits, with thousands written out."""
    return f"{float(f'{value:.3g}'):,g}"


def label_logarithms(axis: Axis) -> None:
    """A few plain labels for a log axis of any span. Minor ticks would double the drawing time."""
    low, high = axis.get_view_interval()
    span = high / low
    steps = next(steps for limit, steps in LOG_STEPS.items() if span < limit)
    axis.set_major_locator(LogLocator(subs=steps, numticks=6))
    axis.set_minor_locator(NullLocator())
    plain = low > 1e-3 and high < 1e5
    axis.set_major_formatter(FuncFormatter(lambda x, _: rounded(x) if plain else _power(x)))


def _power(value: float) -> str:
    digit, exponent = f"{value:.0e}".split("e")
    return f"{digit}×10{str(int(exponent)).translate(SUPERSCRIPTS)}".removeprefix("1×")


def kernel_handles() -> list[Artist]:
    return [
        Line2D([], [], color=ORIGINAL, label="Fitted kernel k₀"),
        Line2D([], [], color=ALTERNATIVE, label="Alternative kernel k₁"),
        Line2D([], [], label="Threshold", **THRESHOLD_STYLE),
    ]


def histogram_handles() -> list[Artist]:
    return [
        Patch(color=RESAMPLED, label="Other hyperparameters"),
        Line2D([], [], label="Their 95th percentile", **CUTOFF_STYLE),
    ]


def marker_handle(label: str, marker: str, colour: str, **style: Any) -> Artist:
    return Line2D([], [], label=label, marker=marker, color=colour, linestyle="", **style)


def repeat_handles(repeats: Sequence[Case], **style: Any) -> list[Artist]:
    return [Line2D([], [], label="Other seeds", **REPEAT_STYLE | style)] if repeats else []


def unreached_handles(cases: Sequence[Case]) -> list[Artist]:
    if all(case["reached"] for case in cases):
        return []
    return [marker_handle("Threshold not reached", "X", MUTED, mew=0)]


def add_legend(figure: Figure, handles: Sequence[Artist], columns: int | None = None) -> None:
    figure.legend(
        handles=handles,
        loc="outside upper center",
        ncols=columns or len(handles),
        columnspacing=1.3,
        handlelength=1.6,
        handletextpad=0.5,
    )


def describe_test(case: Case) -> str:
    return (
        "A decision is non-robust if the alternative kernel is no further from the fitted one than "
        f"95% of {case['resampling']}."
    )


def describe_verdict(case: Case) -> str:
    return VERDICT_TITLES[case["verdict"]] if case["reached"] else "threshold not reached"


def count_non_robust(cases: Iterable[Case]) -> int:
    return sum(case["verdict"] == "non-robust" for case in cases)


def relative_distance(case: Case) -> float:
    """The alternative kernel's distance as a multiple of the cut-off; at most 1 passes."""
    distance = case["distances"]["wasserstein"]
    return distance["value"] / distance["cutoff"]


def judgements(case: Case) -> list[Case]:
    """The case itself, and its verdict under a second resampler if it has one."""
    return [case, case["second_judgement"]] if "second_judgement" in case else [case]
