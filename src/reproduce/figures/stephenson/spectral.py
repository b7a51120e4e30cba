"""Audits against stationary kernels, side by side."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.stephenson import panels
from reproduce.figures.stephenson.panels import Case, Numbers, labelled
from reproduce.figures.style import new_figure

CAPTION = (
    "The top row has both posteriors with their 90% bands, and diamonds at the values that are "
    "compared. The alternative kernel makes the least relative change ε to the spectral density "
    "that reaches the threshold. Prior draws with the same dashes share their random numbers."
)


def draw(cases: Mapping[str, Case], *, x: str, y: str, frequency: str) -> tuple[Figure, Numbers]:
    """One column for each titled case, which ends with a histogram for each resampler."""
    resamplers = len(panels.judgements(next(iter(cases.values()))))
    heights = [1.7, 1, 1.2] + [0.9] * resamplers
    figure, axes = new_figure(
        len(heights), len(cases), height=1.45 * sum(heights), height_ratios=heights
    )
    numbers: Numbers = []
    for (title, case), (posteriors, spectra, draws, *tests) in zip(
        cases.items(), axes.T, strict=True
    ):
        drawn = {
            "posterior": draw_decision(posteriors, case),
            "spectrum": _draw_spectra(spectra, case),
            "prior draws": panels.draw_prior_draws(draws, case),
        }
        for test, judgement in zip(tests, panels.judgements(case), strict=True):
            drawn[judgement["resampling"]] = panels.draw_test(test, judgement)
            verdict = panels.describe_verdict(judgement)
            test.set_title(f"Against {judgement['resampling']}\n{test.get_title()}: {verdict}")
        posteriors.set_title(f"{title}:\n{panels.describe_verdict(case)}", weight="bold")
        posteriors.set(xlabel=x, ylabel=y)
        draws.set(xlabel=x, ylabel=y)
        spectra.set(xlabel=frequency)
        for panel, series in drawn.items():
            numbers += labelled(series, case=title, panel=panel)
    figure.align_ylabels()
    panels.add_legend(figure, panels.kernel_handles() + panels.histogram_handles())
    return figure, numbers


def draw_decision(axes: Axes, case: Case) -> Numbers:
    """Both posteriors, and the statistic under each."""
    numbers = panels.draw_posteriors(axes, case)
    (at,) = case["at"]
    for kernel, value in {"original": case["baseline"], "alternative": case["value"]}.items():
        colour = panels.KERNEL_COLOURS[kernel]
        axes.plot(at, value, "D", color=colour, markersize=4.5, mec="white", mew=0.6, zorder=5)
        numbers.append({"series": f"{kernel} statistic", "x": at, "y": value})
    return numbers


def _draw_spectra(axes: Axes, case: Case) -> Numbers:
    spectra = case["spectra"]
    frequencies = spectra["frequency"]
    numbers: Numbers = []
    for kernel, colour in panels.KERNEL_COLOURS.items():
        axes.plot(frequencies, spectra[kernel], color=colour, linewidth=1.1)
        numbers.append({"series": kernel, "x": frequencies, "y": spectra[kernel]})
    peak = max(max(spectra[kernel]) for kernel in panels.KERNEL_COLOURS)
    visible = np.flatnonzero(np.asarray(spectra["original"]) > 1e-5 * peak)
    axes.set(yscale="log", ylim=(1e-5 * peak, 3 * peak), ylabel="Density")
    panels.label_logarithms(axes.yaxis)
    axes.set_xlim(0, frequencies[visible[-1]] or None)
    axes.set_title(f"Spectral densities, ε = {panels.rounded(case['size'])}")
    return numbers
