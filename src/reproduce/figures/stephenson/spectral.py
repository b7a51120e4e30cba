"""Audits against stationary kernels, side by side."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.stephenson import panels
from reproduce.figures.style import new_figure

CAPTION = (
    "From the top: both posteriors with their 90% bands, and diamonds at the values that are "
    "compared; the least relative change ε in spectral density that reaches the threshold; prior "
    "draws from the same random numbers; and that kernel's distance from the fitted one."
)


def draw(cases: Mapping[str, panels.Case], *, x: str, y: str, frequency: str) -> Figure:
    """One column for each titled case, which ends with its certificate if it has one."""
    certified = all("certificate" in case for case in cases.values())
    heights = [1.7, 1, 1.1, 1] + [1] * certified
    figure, axes = new_figure(
        len(heights), len(cases), height=1.4 * sum(heights), height_ratios=heights
    )
    for (title, case), column in zip(cases.items(), axes.T, strict=True):
        posteriors, spectra, draws, test = column[:4]
        panels.draw_posteriors(posteriors, case)
        _mark_decision(posteriors, case)
        posteriors.set_title(f"{title}:\n{panels.describe_verdict(case)}", weight="bold")
        _draw_spectra(spectra, case)
        panels.draw_prior_draws(draws, case)
        panels.draw_test(test, case)
        posteriors.set(xlabel=x, ylabel=y)
        draws.set(xlabel=x, ylabel=y)
        spectra.set(xlabel=frequency)
        if certified:
            panels.draw_certificate(column[4], case)
            column[4].set_ylabel(y)
    figure.align_ylabels()
    handles = panels.kernel_handles() + panels.histogram_handles()
    if certified:
        handles.append(panels.certificate_handle())
    panels.add_legend(figure, handles, columns=3 if certified else None)
    return figure


def _mark_decision(axes: Axes, case: panels.Case) -> None:
    (at,) = case["at"]
    axes.axhline(case["threshold"], **panels.THRESHOLD_STYLE)
    for value, colour in ((case["baseline"], panels.ORIGINAL), (case["value"], panels.ALTERNATIVE)):
        axes.plot(at, value, "D", color=colour, markersize=4.5, mec="white", mew=0.6, zorder=5)


def _draw_spectra(axes: Axes, case: panels.Case) -> None:
    spectra = case["spectra"]
    for kernel, style in panels.KERNEL_STYLES.items():
        axes.plot(spectra["frequency"], spectra[kernel], linewidth=1.1, **style)
    peak = max(max(spectra[kernel]) for kernel in panels.KERNEL_STYLES)
    visible = np.flatnonzero(np.asarray(spectra["original"]) > 1e-5 * peak)
    axes.set(yscale="log", ylim=(1e-5 * peak, 3 * peak), ylabel="Density")
    panels.label_logarithms(axes.yaxis)
    axes.set_xlim(0, spectra["frequency"][visible[-1]] or None)
    axes.set_title(f"Spectral densities, ε = {panels.rounded(case['size'])}")
