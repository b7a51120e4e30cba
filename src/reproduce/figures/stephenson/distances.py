"""The test of interchangeability under each of six distances."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from reproduce.figures.stephenson import panels
from reproduce.figures.stephenson.figure_job import Drawn
from reproduce.figures.style import new_figure

CAPTION = (
    "Each panel measures another distance between Gram matrices on the training inputs. An "
    "alternative kernel passes if it is no further from the fitted one than 95% of the kernels "
    "with other hyperparameters."
)
TITLES = {
    "wasserstein": "2-Wasserstein",
    "frobenius": "Frobenius",
    "nuclear": "Nuclear",
    "spectral": "Spectral",
    "infinity": "Infinity",
    "kl": "Symmetrised KL",
}


def draw(cases: Mapping[str, panels.Case], setting: str) -> Drawn:
    """Six histograms under each title, each headed by whether the alternative passes."""
    figure, _ = new_figure(height=0.3 + 3 * len(cases))
    figure.clear()
    blocks = figure.subfigures(len(cases), squeeze=False, hspace=0.03)[:, 0]
    numbers: panels.Numbers = []
    for (title, case), block in zip(cases.items(), blocks, strict=True):
        block.suptitle(title, size=8, weight="bold")
        axes = block.subplots(2, 3)
        for (name, heading), panel in zip(TITLES.items(), axes.flat, strict=True):
            distance = case["distances"][name]
            histogram = panels.draw_histogram(panel, distance)
            numbers += panels.labelled(histogram, case=title, panel=heading)
            panel.set_title(f"{heading}: {_passes(distance)}")
        for panel in axes[:, 1:].flat:
            panel.set_ylabel("")
        axes[1, 1].set_xlabel("Distance from k₀")
        block.align_ylabels()
    alternative = Line2D([], [], color=panels.ALTERNATIVE, label="Alternative kernel k₁")
    panels.add_legend(figure, [alternative, *panels.histogram_handles()])
    return Drawn(figure, [setting, CAPTION], numbers)


def _passes(distance: Mapping[str, Any]) -> str:
    passed = np.atleast_1d(distance["value"]) <= distance["cutoff"]
    if len(passed) > 1:
        return f"{passed.sum():,} of {len(passed):,} pass"
    return "passes" if passed[0] else "fails"
