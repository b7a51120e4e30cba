"""Figures 1 and 2: bounds under any shift."""

import math

import numpy as np
from matplotlib.figure import Figure

from reproduce.figures.style import MUTED
from reproduce.figures.weber.bands import Panel, View, captions_of, numbers_of, worse_side
from reproduce.figures.weber.figure_job import Drawing, Material, about_seeds, figure_job, sentences
from reproduce.figures.weber.models import Band, models_of
from reproduce.figures.weber.panels import add_legend, panel_grid
from reproduce.job import run

REACH = 0.2
QUOTED_RADIUS = 0.1
# The vertical ranges of the authors' plotting code, by data set and metric.
PAPERS_RANGES: dict[tuple[str | None, str], tuple[float, ...]] = {
    ("imagenet", "error"): (-0.02, 0.45),
    ("cifar10", "error"): (-0.02, 0.45),
    ("yelp", "error"): (-0.02, 0.7),
    ("snli", "error"): (-0.02, 0.3),
    ("imagenet", "jsd"): (0.07, 0.45),
    ("cifar10", "jsd"): (-0.02, 0.4),
    ("yelp", "jsd"): (0.05, 0.52),
    ("snli", "jsd"): (-0.02, 0.27),
}
AUC_RANGE = (0.55, 1.02)
ABOUT_PAIRS = (
    "The released curve is that of the paper's figure, which also skips the conversion from the "
    "radius of each class to that of a pair (Eq. 27)."
)


def draw(material: Material, *, metrics: list[str]) -> list[Drawing]:
    return [papers_version(material, metrics), our_version(material, metrics)]


def papers_version(material: Material, metrics: list[str]) -> Drawing:
    figure, panels = _grid(material, metrics)
    for panel in panels:
        panel.draw_measured()
        panel.draw_papers_bound()
    add_legend(figure)
    caption = sentences(*captions_of(panels), about_seeds(material))
    return Drawing(figure, caption, numbers_of(panels))


def our_version(material: Material, metrics: list[str]) -> Drawing:
    figure, panels = _grid(material, metrics)
    for panel in panels:
        panel.draw_measured()
        _quote(panel, panel.draw_bounds(covering=("any", "none")))
        if panel.metric == "auc":
            panel.axes.set_xlabel("Hellinger distance ρ of each class")
            panel.captions.append(ABOUT_PAIRS)
    add_legend(figure)
    quoted = f"The numbers in each panel are the bounds on the worse side at ρ = {QUOTED_RADIUS}."
    caption = sentences(*captions_of(panels), quoted, about_seeds(material))
    return Drawing(figure, caption, numbers_of(panels))


def _grid(material: Material, metrics: list[str]) -> tuple[Figure, list[Panel]]:
    """A column for each model and a row for each metric. Only panels with bounds are returned."""
    models = models_of(material)
    figure, columns = panel_grid(len(models), stacked=len(metrics))
    titles_every_row = any(model.jsd_from for model in models)
    panels = []
    for model, column in zip(models, columns, strict=True):
        for axes, metric in zip(column, metrics, strict=True):
            shown = model.showing(metric)
            limits = (
                AUC_RANGE if metric == "auc" else PAPERS_RANGES.get((shown.dataset, metric), ())
            )
            panel = Panel(axes, shown, metric, View(REACH, *limits))
            if axes is column[0] or titles_every_row:
                panel.add_title()
            if axes is not column[-1]:
                axes.set_xlabel("")
            panels.append(panel)
    return figure, [panel for panel in panels if panel.is_available]


def _quote(panel: Panel, bands: dict[str, Band]) -> None:
    """List the bounds at one radius, rounded outwards, in the corner that they leave free."""
    side = worse_side(panel.metric)
    lines = [(f"At ρ = {QUOTED_RADIUS}", MUTED)]
    ends = []
    for band in bands.values():
        end = float(np.interp(QUOTED_RADIUS, panel.model.result["radii"], band[side]))
        if side == "upper":
            lines.append((f"≤ {math.ceil(1000 * end) / 1000:.3f}", band["color"]))
        else:
            lines.append((f"≥ {math.floor(1000 * end) / 1000:.3f}", band["color"]))
        ends.append(end)

    bottom, top = panel.axes.get_ylim()
    if side == "upper":
        below_text = max(0.4, 1 - 0.12 * len(lines))  # a share of the panel's height
        panel.axes.set_ylim(top=max(top, bottom + (max(ends) - bottom) / below_text))
        corner, first_line = (0.04, 1), -9.0
    else:
        panel.axes.set_ylim(bottom=min(bottom, top - (top - min(ends)) / 0.85))
        corner, first_line = (0.04, 0), 8.5 * len(lines) - 4
    for row, (text, colour) in enumerate(lines):
        panel.axes.annotate(
            text,
            corner,
            xycoords="axes fraction",
            xytext=(0, first_line - 8.5 * row),
            textcoords="offset points",
            size=7,
            color=colour,
        )


if __name__ == "__main__":
    run(figure_job(draw))
