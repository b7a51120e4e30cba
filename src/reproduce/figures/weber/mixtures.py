"""Figures 4 and 11: mixtures of the two colourings of MNIST, beside their bounds."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from reproduce.figures.weber.bands import (
    Panel,
    View,
    captions_of,
    numbers_of,
    repeat_column,
    worse_side,
)
from reproduce.figures.weber.figure_job import Drawing, Material, about_seeds, figure_job, sentences
from reproduce.figures.weber.models import models_of
from reproduce.figures.weber.panels import METRIC_NAMES, add_legend, draw_spread, panel_grid
from reproduce.job import run

VIEW = View(1, -0.05, 1.15)  # as in the authors' plotting code
MIXTURES = "Measured on a mixture"
ABOUT_POINTS = (
    "Each grey point mixes a share γ of held-out rows with shifted ones, which for coloured MNIST "
    "have their colours swapped. Its distance is √(1 − √γ), or less if the two overlap."
)
ABOUT_PAIRS = "As in that code, the AUC's axis is the distance of a pair, by Eq. 27."


def draw(material: Material, *, metrics: list[str]) -> list[Drawing]:
    return [papers_version(material, metrics), our_version(material, metrics)]


def papers_version(material: Material, metrics: list[str]) -> Drawing:
    figure, panels = _grid(material, metrics)
    for panel in panels:
        radii = panel.model.tables[0]["radius"]
        panel.draw_measured()
        panel.draw_papers_bound([worse_side(panel.metric)])
        if panel.metric == "auc":
            radii = radii * np.sqrt(2 - radii**2)
            panel.axes.set_xlabel("Hellinger distance ρ of a pair")
            panel.captions.append(ABOUT_PAIRS)
        _draw_mixtures(panel, radii)
    add_legend(figure)
    caption = sentences(ABOUT_POINTS, *captions_of(panels), about_seeds(material))
    return Drawing(figure, caption, numbers_of(panels))


def our_version(material: Material, metrics: list[str]) -> Drawing:
    figure, panels = _grid(material, metrics)
    for panel in panels:
        _draw_mixtures(panel, panel.model.tables[0]["radius"])
        panel.draw_bounds(["any"], [worse_side(panel.metric)])
        if panel.metric == "auc":
            panel.axes.set_xlabel("Hellinger distance ρ of each class")
        # The dashed line is the paper's in one panel and our correction in another.
        panel.axes.legend(loc="upper right" if panel.metric == "auc" else "upper left")
    caption = sentences(ABOUT_POINTS, *captions_of(panels), about_seeds(material))
    return Drawing(figure, caption, numbers_of(panels))


def _grid(material: Material, metrics: list[str]) -> tuple[Figure, list[Panel]]:
    """Two metrics stand side by side. Only panels with bounds are returned."""
    shown = [(model, metric) for model in models_of(material) for metric in metrics]
    figure, cells = panel_grid(len(shown), most_columns=2)
    panels = []
    for (model, metric), (axes,) in zip(shown, cells, strict=True):
        panel = Panel(axes, model, metric, VIEW)
        panel.add_title(f"({'ab'[metrics.index(metric)]}) " if len(metrics) == 2 else "")
        axes.set_ylabel(METRIC_NAMES[metric])
        panels.append(panel)
    return figure, [panel for panel in panels if panel.is_available]


def _draw_mixtures(panel: Panel, radii: Any) -> None:
    curves = [table[panel.metric] for table in panel.model.tables]
    style: dict[str, Any] = {"color": "0.45", "ms": 3, "mew": 0, "clip_on": False, "zorder": 3}
    panel.axes.plot(radii, curves[0], "o", label=MIXTURES, **style)
    draw_spread(panel.axes, radii, curves, "0.45")
    for repeat, curve in enumerate(curves):
        panel.record(MIXTURES, radii, curve, **repeat_column(repeat, len(curves)))


if __name__ == "__main__":
    run(figure_job(draw))
