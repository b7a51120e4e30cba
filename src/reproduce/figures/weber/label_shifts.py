"""Figures 3 and 6 to 10: sampled label distributions, scattered inside their bounds."""

from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from reproduce.figures.saving import Series
from reproduce.figures.style import INK
from reproduce.figures.weber.bands import Panel, View, captions_of, numbers_of
from reproduce.figures.weber.figure_job import Drawing, Material, about_seeds, figure_job, sentences
from reproduce.figures.weber.models import Model, models_of
from reproduce.figures.weber.panels import add_legend, panel_grid
from reproduce.job import run

POINTS = "A random label distribution"
# Our rows: each one's heading, the kinds of draw that it shows, and what its bounds must cover.
ROWS = [
    ("Known classes only", ["subsampled", "removed"], ["any", "label"]),
    ("Unseen classes added", ["unseen"], ["any"]),
]
ABOUT_ROWS = "A model's upper panel shows the first two kinds, and its lower panel the third."
BIN_WIDTH = 0.01


def draw(material: Material, *, metric: str) -> list[Drawing]:
    return [papers_version(material, metric), our_version(material, metric)]


def papers_version(material: Material, metric: str) -> Drawing:
    models = models_of(material)
    figure, cells = panel_grid(len(models), most_columns=3)
    panels = []
    for index, (model, (axes,)) in enumerate(zip(models, cells, strict=True)):
        panel = Panel(axes, model, metric, _view(model))
        panel.add_title(_letter(index))
        if panel.is_available:
            panel.draw_measured()
            _scatter(panel, ["subsampled", "removed", "unseen"])
            panel.draw_papers_bound()
            panels.append(panel)
    add_legend(figure)
    caption = sentences(_about_points(material), *captions_of(panels), about_seeds(material))
    return Drawing(figure, caption, numbers_of(panels))


def our_version(material: Material, metric: str) -> Drawing:
    """Two rows, so that no bound is drawn with points that it does not cover."""
    models = models_of(material)
    figure, columns = panel_grid(len(models), stacked=len(ROWS), most_columns=3)
    numbers: list[Series] = []
    captions: list[str] = []
    for index, (model, column) in enumerate(zip(models, columns, strict=True)):
        for axes, (heading, kinds, covering) in zip(column, ROWS, strict=True):
            panel = Panel(axes, model, metric, _view(model))
            if axes is column[0]:
                panel.add_title(_letter(index))
                axes.set_xlabel("")
            if panel.is_available:
                axes.text(
                    0.04, 0.98, heading, transform=axes.transAxes, va="top", weight="bold", size=7
                )
                _scatter(panel, kinds)
                panel.draw_bounds(covering)
                axes.set_ylim(top=1.1 * axes.get_ylim()[1])  # room for the heading
                numbers += [{"panel": heading, **series} for series in panel.numbers]
                captions += panel.captions
    add_legend(figure)
    caption = sentences(_about_points(material), ABOUT_ROWS, *captions, about_seeds(material))
    return Drawing(figure, caption, numbers)


def _view(model: Model) -> View:
    """The ranges of the authors' plotting code."""
    return View(0.3, -0.02, 0.6) if model.dataset == "cifar10" else View(0.5, -0.02, 1)


def _letter(index: int) -> str:
    return f"({ascii_lowercase[index % 26]}) "


def _about_points(material: Material) -> str:
    draws = len(material.points[0][0]["radius"])
    return (
        f"Each grey point is one of {draws:,} random label distributions, of three kinds: classes "
        "are subsampled, classes are removed, or unseen classes with a loss of 1 are added."
    )


def _scatter(panel: Panel, kinds: list[str]) -> None:
    """Draw the points. There are too many for the table, which gets their range in each bin."""
    table = panel.model.tables[0]
    shown = np.isin(table["kind"], kinds) & (table["radius"] <= panel.view.reach)
    radii, values = table["radius"][shown], table[panel.metric][shown]
    # Markers of one line are stamped many times as fast as those of a scatter.
    style: dict[str, Any] = {"color": INK, "mew": 0, "alpha": 0.25, "rasterized": True}
    panel.axes.plot(radii, values, ".", ms=1.6, **style)
    panel.axes.plot([], [], "o", color="0.4", ms=3, label=POINTS)
    if not shown.any():
        return
    bins = pd.Series(values).groupby((radii // BIN_WIDTH + 0.5) * BIN_WIDTH)
    for statistic, by_bin in (("least", bins.min()), ("most", bins.max())):
        series = f"Label distributions, {statistic} in a bin of {BIN_WIDTH}"
        panel.record(series, by_bin.index.to_numpy(), by_bin.to_numpy())


if __name__ == "__main__":
    run(figure_job(draw))
