"""Figure 13: the measured lower bound on the radius, where the true radius is known."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.style import BLUE, INK, ORANGE, PURPLE
from reproduce.figures.weber.figure_job import Material, Result, figure_job
from reproduce.figures.weber.panels import (
    draw_spread,
    label_axes,
    panel_grid,
    rows_text,
    title_axes,
)
from reproduce.job import run

LEGEND = (
    "The lower confidence bound on the radius, measured from two samples. On mixtures it sees the "
    "model's outputs on two disjoint halves of the test rows. A model that goes by colour gives "
    "much the same outputs after the swap, so that shift may show only with labels. For the "
    "Gaussians it sees the points. Markers are medians over the repeats, and bands their range. "
    "A measurement can refute a radius and never confirm one."
)
SERIES = ((BLUE, "o"), (ORANGE, "s"), (PURPLE, "^"))


def draw(material: Material) -> tuple[Figure, str]:
    (results,) = material.results
    figure, cells = panel_grid(len(material.titles) + 1)
    for index, title in enumerate(material.titles):
        (axes,) = cells[index]
        seeds = [result["mixtures"][index] for result in results]
        rows = rows_text(seeds[0]["labelled"]["n"])
        title_axes(axes, f"Outputs of {title['model']}", f"{title['data']}, {rows} a side")
        names = {"With labels": "labelled", "Without labels": "unlabelled"}
        _draw_curves(axes, {label: [each[key] for each in seeds] for label, key in names.items()})
    (axes,) = cells[-1]
    title_axes(axes, "Raw points", "Translated unit Gaussian in the plane")
    sizes = zip(*(reversed(result["gaussians"]) for result in results), strict=True)
    _draw_curves(axes, {f"{rows_text(seeds[0]['n'])} a side": list(seeds) for seeds in sizes})
    return figure, LEGEND


def _draw_curves(axes: Axes, curves: dict[str, list[Result]]) -> None:
    axes.plot([0, 1], [0, 1], color=INK, lw=0.8, ls=":", label="True radius")
    for (label, seeds), (colour, marker) in zip(curves.items(), SERIES, strict=False):
        radii = seeds[0]["true"]
        style: dict[str, Any] = {
            "color": colour,
            "marker": marker,
            "ms": 3,
            "clip_on": False,
            "zorder": 3,
        }
        axes.plot(radii, seeds[0]["median"], label=label, **style)
        draw_spread(axes, radii, [each[end] for each in seeds for end in ("least", "most")], colour)
    axes.set(xlim=(0, 1), ylim=(0, 1))
    label_axes(axes, "True Hellinger radius", "Measured lower bound")
    axes.legend(loc="upper left")


if __name__ == "__main__":
    run(figure_job(draw))
