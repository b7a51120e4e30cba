"""Figure 13: the measured lower bound on the radius, where the true radius is known."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.figure_job import Table, Title, figure_job
from reproduce.figures.style import BLUE, INK, ORANGE, PURPLE
from reproduce.figures.weber.panels import label_axes, panel_grid, title_axes
from reproduce.job import run

NOTE = (
    "Points are medians, and bands the range of the repeats. "
    "A measurement can refute a radius and never confirm one."
)
SERIES = ((BLUE, "o"), (ORANGE, "s"), (PURPLE, "^"))


def draw(titles: list[Title], results: list[Any], tables: list[Table]) -> Figure:
    (result,) = results
    panels = [
        (
            (
                f"Outputs of {title['model']}",
                f"{title['data']}, n = {both['labelled']['n']:,} a side",
            ),
            {"With labels": both["labelled"], "Without labels": both["unlabelled"]},
        )
        for title, both in zip(titles, result["mixtures"], strict=True)
    ]
    by_size = {f"n = {curve['n']:,} a side": curve for curve in reversed(result["gaussians"])}
    panels.append((("Raw points", "Translated unit Gaussian in the plane"), by_size))
    figure, cells = panel_grid(len(panels))
    for (lines, curves), (axes,) in zip(panels, cells, strict=True):
        title_axes(axes, *lines)
        _draw_curves(axes, curves)
    return figure


def _draw_curves(axes: Axes, curves: dict[str, dict[str, Any]]) -> None:
    axes.plot([0, 1], [0, 1], color=INK, lw=0.8, ls=":", label="True radius")
    for (label, curve), (colour, marker) in zip(curves.items(), SERIES, strict=False):
        axes.plot(
            curve["true"],
            curve["median"],
            color=colour,
            marker=marker,
            ms=3,
            label=label,
            clip_on=False,
            zorder=3,
        )
        axes.fill_between(
            curve["true"], curve["least"], curve["most"], color=colour, alpha=0.2, lw=0
        )
    axes.set(xlim=(0, 1), ylim=(0, 1))
    label_axes(axes, "True Hellinger radius", "Measured lower bound")
    axes.legend(loc="upper left")


if __name__ == "__main__":
    run(figure_job(draw, NOTE))
