"""Figure 14: many models on a test set and on one collected anew, against their certificates."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.style import BLUE, GREY, INK
from reproduce.figures.weber.bands import LINES
from reproduce.figures.weber.figure_job import Material, Result, figure_job
from reproduce.figures.weber.panels import add_legend, panel_grid, rows_text, title_axes
from reproduce.job import run

LEGEND = (
    "Each point is a model. Top: its error on both test sets, and the upper bounds that its "
    "original error certifies at a few radii. Bottom: the Hellinger distance between its two "
    "error rates, which is the least radius that can explain them; bars span the confidence "
    "bounds of both rates. The data may have moved further than any model's errors show, and "
    "a new error is itself a sample's, so it can pass a bound by chance."
)


def draw(material: Material) -> tuple[Figure, str]:
    figure, columns = panel_grid(len(material.titles), stacked=2)
    for title, results, (top, bottom) in zip(
        material.titles, material.results, columns, strict=True
    ):
        first = results[0]
        title_axes(
            top,
            f"{len(first['models'])} models: {title['data']}, {rows_text(first['n'])}",
            f"against {title['shifted_data']}, {rows_text(first['shifted_n'])}",
        )
        _draw_errors(top, results)
        _draw_distances(bottom, results)
        top.set_ylabel(f"Error on {title['shifted_data']}")
        for axes in (top, bottom):
            axes.set(xlabel=f"Error on {title['data']}", xlim=(0, first["curves"]["error"][-1]))
    highest = max(bottom.get_ylim()[1] for _, bottom in columns)
    for _, bottom in columns:
        bottom.set_ylim(0, highest)
    add_legend(figure, columns=2)
    counts = [
        f"On {title['shifted_data']}, the sharp certificate at one model's distance covers another "
        f"model's error in {first['carried']['covered']:,} of {first['carried']['pairs']:,} pairs."
        for title, (first, *_) in zip(material.titles, material.results, strict=True)
    ]
    return figure, " ".join([LEGEND, *counts])


def _draw_errors(axes: Axes, results: list[Result]) -> None:
    curves = results[0]["curves"]
    errors = curves["error"]
    for radius, gramian, sharp in zip(*map(curves.get, ("radii", "gramian", "sharp")), strict=True):
        axes.plot(errors, gramian, **LINES["gramian"], linewidth=1)
        axes.plot(errors, sharp, **LINES["sharp"], linewidth=1)
        axes.fill_between(errors, sharp, gramian, color=BLUE, alpha=0.12, linewidth=0)
        axes.annotate(
            f"ρ = {radius:g}",
            (errors[-1], sharp[-1]),
            xytext=(3, 0),
            textcoords="offset points",
            va="center",
            size=7,
            color=BLUE,
        )
    axes.plot(errors, errors, color=GREY, linestyle=":", linewidth=1, label="No change")
    _draw_models(axes, results, "shifted_error")


def _draw_distances(axes: Axes, results: list[Result]) -> None:
    first = results[0]
    axes.vlines(first["error"], *np.transpose(first["distance_range"]), color=GREY, linewidth=0.7)
    _draw_models(axes, results, "distance")
    axes.set_ylabel("Distance between the error rates")


def _draw_models(axes: Axes, results: list[Result], value: str) -> None:
    style: dict[str, Any] = {"color": INK, "ms": 3.5, "mew": 0, "zorder": 5}
    axes.plot(results[0]["error"], results[0][value], "o", label="A model", **style)
    for other in results[1:]:
        axes.plot(other["error"], other[value], "o", alpha=0.25, **style)
    axes.set_ylim(bottom=0)


if __name__ == "__main__":
    run(figure_job(draw))
