"""The panels that picture one audit, drawn from what ``stephenson.cases`` stores."""

import math
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from reproduce.figures.style import BLUE, GREEN, INK, MUTED, VERMILION

Case = Mapping[str, Any]

ORIGINAL, ALTERNATIVE, RESAMPLED, CERTIFIED = BLUE, VERMILION, "0.72", GREEN
KERNEL_STYLES: dict[str, dict[str, Any]] = {
    "original": {"color": ORIGINAL},
    "alternative": {"color": ALTERNATIVE},
}
THRESHOLD_STYLE: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 1}
CUTOFF_STYLE: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 0.8}
VERDICT_TITLES = {"non-robust": "non-robust", "not-found": "non-robustness not found"}
LOG_STEPS = {6: (1, 1.5, 2, 3, 5, 7), 30: (1, 2, 5), 300: (1, 3), math.inf: (1,)}  # by span
REPEAT_STYLE: dict[str, Any] = {"marker": "|", "linestyle": "", "color": INK, "mew": 0.7, "ms": 5}
CERTIFICATE_CAPTION = (
    "The certificate is ours, not the paper's: no kernel whose variances all lie within the "
    "certified factor of the fitted kernel's changes the decision."
)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def draw_posteriors(axes: Axes, case: Case) -> None:
    """The data, and each kernel's posterior mean with its central 90% band."""
    posteriors = case["posteriors"]
    for kernel, style in KERNEL_STYLES.items():
        curve = posteriors[kernel]
        axes.fill_between(
            posteriors["x"], curve["lower"], curve["upper"], alpha=0.16, linewidth=0, **style
        )
        axes.plot(posteriors["x"], curve["mean"], linewidth=1.1, **style)
    axes.plot(case["observed"]["x"], case["observed"]["y"], ".", color=INK, markersize=3)


def draw_prior_draws(axes: Axes, case: Case, dashes: Sequence[str] = ("-", "--", ":")) -> None:
    """A pair that shares its random numbers shares its dashes; k₀ is wider, to show beneath k₁."""
    draws = case["draws"]
    for (kernel, style), width in zip(KERNEL_STYLES.items(), (1.3, 0.8), strict=True):
        for draw, dash in zip(draws[kernel], cycle(dashes)):
            axes.plot(draws["x"], draw, dash, linewidth=width, **style)
    axes.set_title("Noise-matched prior draws")


def draw_histogram(axes: Axes, distance: Mapping[str, Any]) -> None:
    """Distances to the resampled kernels, their cut-off, and those of the alternative kernels."""
    samples, values = np.asarray(distance["samples"]), np.atleast_1d(distance["value"])
    everything = np.concatenate([samples, values])
    low, high = everything[everything > 0].min() / 1.1, everything.max() * 1.1
    edges = np.geomspace(low, high, 31)
    groups = [(samples, RESAMPLED)] + ([(values, ALTERNATIVE)] if len(values) > 1 else [])
    for group, colour in groups:
        counts, _ = np.histogram(group.clip(low), edges)
        axes.stairs(100 * counts / len(group), edges, fill=True, color=colour, linewidth=0)
    if len(values) == 1:
        axes.axvline(max(values[0], low), color=ALTERNATIVE, linewidth=1.5)
    axes.axvline(distance["cutoff"], **CUTOFF_STYLE)
    axes.set_xscale("log")
    label_logarithms(axes.xaxis)
    axes.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10], integer=True))
    axes.grid(visible=False, axis="x")


def draw_test(axes: Axes, case: Case) -> None:
    """The histogram that settles the verdict."""
    distance = case["distances"]["wasserstein"]
    draw_histogram(axes, distance)
    axes.set(xlabel="2-Wasserstein distance from k₀", ylabel="Kernels (%)")
    axes.set_title(f"Distance {rounded(distance['value'])}, cut-off {rounded(distance['cutoff'])}")


def draw_certificate(axes: Axes, case: Case) -> None:
    """The statistic's range over all kernels within each factor, against the threshold."""
    certificate = case["certificate"]
    curves = (certificate[key] for key in ("factors", "lower", "upper"))
    axes.fill_between(*curves, color=CERTIFIED, alpha=0.3, linewidth=0)
    axes.axhline(case["baseline"], color=ORIGINAL, linewidth=1.1)
    axes.axhline(case["threshold"], **THRESHOLD_STYLE)
    axes.plot(certificate["max_factor"], case["threshold"], "o", color=CERTIFIED, markersize=4)
    axes.set(xscale="log", xlabel="Factor γ from k₀")
    axes.set_xlim(1, max(certificate["factors"], default=2))
    label_logarithms(axes.xaxis)
    axes.set_title(f"Certified up to a factor of {floored(certificate['max_factor'])}")


def certificate_handle() -> Artist:
    return Patch(color=CERTIFIED, alpha=0.3, linewidth=0, label="Range within a factor γ")


def floored(factor: float) -> str:
    """Rounded down, so that the printed factor is certified too."""
    return f"{math.floor(100 * factor) / 100:.2f}" if factor < 100 else f"{math.floor(factor):,}"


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


def repeat_handles(repeats: Sequence[Case], **style: Any) -> list[Artist]:
    return [Line2D([], [], label="Other seeds", **REPEAT_STYLE | style)] if repeats else []


def describe_test(case: Case) -> str:
    return (
        "A decision is non-robust if the alternative kernel is no further from the fitted one than "
        f"95% of {case['resampling']}. The paper also judges prior draws by eye."
    )


def add_legend(figure: Figure, handles: Sequence[Artist], columns: int | None = None) -> None:
    figure.legend(
        handles=handles,
        loc="outside upper center",
        ncols=columns or len(handles),
        columnspacing=1.3,
        handlelength=1.6,
        handletextpad=0.5,
    )


def describe_verdict(case: Case) -> str:
    return VERDICT_TITLES[case["verdict"]] if case["reached"] else "threshold not reached"


def count_non_robust(cases: Sequence[Case]) -> int:
    return sum(case["verdict"] == "non-robust" for case in cases)


def relative_distance(case: Case) -> float:
    """The alternative kernel's distance as a multiple of the cut-off; at most 1 passes."""
    distance = case["distances"]["wasserstein"]
    return distance["value"] / distance["cutoff"]


def unreached_handle() -> Artist:
    return Line2D([], [], color=MUTED, marker="x", ls="", ms=4, label="Threshold not reached")
