"""The panels that picture one audit, drawn from what ``experiments.gp_cases`` stores."""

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

from reproduce.figures.style import BLUE, INK, MUTED, VERMILION, new_figure

Case = Mapping[str, Any]

ORIGINAL, ALTERNATIVE, RESAMPLED = BLUE, VERMILION, "0.72"
KERNEL_STYLES: dict[str, dict[str, Any]] = {
    "original": {"color": ORIGINAL},
    "alternative": {"color": ALTERNATIVE},
}
THRESHOLD_STYLE: dict[str, Any] = {"color": INK, "linestyle": ":", "linewidth": 1}
CUTOFF_STYLE: dict[str, Any] = {"color": INK, "linestyle": "--", "linewidth": 0.8}
DISTANCE_TITLES = {
    "wasserstein": "2-Wasserstein",
    "frobenius": "Frobenius",
    "nuclear": "Nuclear",
    "spectral": "Spectral",
    "infinity": "Infinity",
    "kl": "Symmetrised KL",
}
VERDICT_TITLES = {"non-robust": "non-robust", "not-found": "non-robustness not found"}
READ_THE_DRAWS = "The verdict rests on the distance alone; judge the prior draws by eye."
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


def mark_decision(axes: Axes, case: Case) -> None:
    """The threshold, and each kernel's statistic at the one input that the decision is about."""
    (at,) = case["at"]
    axes.axhline(case["threshold"], **THRESHOLD_STYLE)
    for value, colour in ((case["baseline"], ORIGINAL), (case["value"], ALTERNATIVE)):
        axes.plot(at, value, "D", color=colour, markersize=4.5, mec="white", mew=0.6, zorder=5)


def draw_spectra(axes: Axes, case: Case) -> None:
    spectra = case["spectra"]
    for kernel, style in KERNEL_STYLES.items():
        axes.plot(spectra["frequency"], spectra[kernel], linewidth=1.1, **style)
    peak = max(max(spectra[kernel]) for kernel in KERNEL_STYLES)
    visible = np.flatnonzero(np.asarray(spectra["original"]) > 1e-5 * peak)
    axes.set(yscale="log", ylim=(1e-5 * peak, 3 * peak), ylabel="Spectral density")
    label_logarithms(axes.yaxis)
    axes.set_xlim(0, spectra["frequency"][visible[-1]] or None)
    axes.set_title(f"Spectral densities, ε = {rounded(case['size'])}")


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


def rounded(value: float) -> str:
    """Three significant digits, with thousands written out."""
    return f"{float(f'{value:.3g}'):,g}"


def label_logarithms(axis: Axis) -> None:
    """A few plain labels for a log axis of any span. Minor ticks would double the drawing time."""
    low, high = axis.get_view_interval()
    steps = (1, 2, 5) if high / low < 30 else (1, 3) if high / low < 300 else (1,)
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
    verdict = VERDICT_TITLES[case["verdict"]]
    return verdict if case["reached"] else f"{verdict} (threshold not reached)"


def spectral_figure(cases: Mapping[str, Case], *, x: str, y: str, frequency: str) -> Figure:
    """One column for each titled case: posteriors, spectra, prior draws and the histogram."""
    figure, axes = new_figure(4, len(cases), height=7, height_ratios=[1.7, 1, 1.1, 1])
    for (title, case), (posteriors, spectra, draws, test) in zip(
        cases.items(), axes.T, strict=True
    ):
        draw_posteriors(posteriors, case)
        mark_decision(posteriors, case)
        posteriors.set_title(f"{title}:\n{describe_verdict(case)}", weight="bold")
        draw_spectra(spectra, case)
        draw_prior_draws(draws, case)
        draw_test(test, case)
        posteriors.set(xlabel=x, ylabel=y)
        draws.set(xlabel=x, ylabel=y)
        spectra.set(xlabel=frequency)
    figure.align_ylabels()
    add_legend(figure, kernel_handles() + histogram_handles())
    return figure


def distances_figure(cases: Mapping[str, Case]) -> Figure:
    """Six histograms under each title, each headed by whether the alternative passes."""
    figure, _ = new_figure(height=0.3 + 3 * len(cases))
    figure.clear()
    blocks = figure.subfigures(len(cases), squeeze=False, hspace=0.03)[:, 0]
    for (title, case), block in zip(cases.items(), blocks, strict=True):
        block.suptitle(title, size=8, weight="bold")
        axes = block.subplots(2, 3)
        for (name, heading), panel in zip(DISTANCE_TITLES.items(), axes.flat, strict=True):
            distance = case["distances"][name]
            draw_histogram(panel, distance)
            panel.set_title(f"{heading}: {_passes(distance)}")
        for panel in axes[:, 0]:
            panel.set_ylabel("Kernels (%)")
        axes[1, 1].set_xlabel("Distance from k₀")
        block.align_ylabels()
    alternative = Line2D([], [], color=ALTERNATIVE, label="Alternative kernel k₁")
    add_legend(figure, [alternative, *histogram_handles()])
    return figure


def _passes(distance: Mapping[str, Any]) -> str:
    passed = np.atleast_1d(distance["value"]) <= distance["cutoff"]
    if len(passed) > 1:
        return f"{passed.sum():,} of {len(passed):,} pass"
    return "passes" if passed[0] else "fails"


def relative_distance(case: Case) -> float:
    """The alternative kernel's distance as a multiple of the cut-off; at most 1 passes."""
    distance = case["distances"]["wasserstein"]
    return distance["value"] / distance["cutoff"]


def unreached_handle() -> Artist:
    return Line2D([], [], color=MUTED, marker="x", ls="", ms=4, label="Threshold not reached")
