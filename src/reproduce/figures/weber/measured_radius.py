"""Figure 13: the measured lower bound on the radius, where the true radius is known."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from reproduce.figures.saving import Series
from reproduce.figures.style import INK
from reproduce.figures.weber.figure_job import Drawing, Material, Result, figure_job
from reproduce.figures.weber.panels import label_axes, panel_grid, rows_text, title_axes
from reproduce.job import run

CAPTION = (
    "The curves are lower confidence bounds on the radius, each measured from two samples. On "
    "mixtures, the measurement sees a model's outputs on two disjoint halves of the test rows. A "
    "model that goes by colour gives much the same outputs after the swap, so that shift may show "
    "only with labels. On the Gaussians, it sees the points themselves. The markers are medians "
    "over all repeats, and the bands span their range. A measurement can refute a radius, but can "
    "never confirm one."
)


def draw(material: Material) -> list[Drawing]:
    (results,) = material.results
    figure, cells = panel_grid(len(material.titles) + 1)
    numbers = []
    for index, title in enumerate(material.titles):
        (axes,) = cells[index]
        seeds = [result["mixtures"][index] for result in results]
        rows = rows_text(seeds[0]["labelled"]["n"])
        title_axes(axes, f"Outputs of {title['model']}", f"{title['data']}, {rows} a side")
        curves = {
            "With labels": [each["labelled"] for each in seeds],
            "Without labels": [each["unlabelled"] for each in seeds],
        }
        numbers.append(_draw_curves(axes, f"{title['model']}, {title['data']}", curves))
    (axes,) = cells[-1]
    title_axes(axes, "Raw points", "Translated unit Gaussian in the plane")
    sizes = zip(*(reversed(result["gaussians"]) for result in results), strict=True)
    curves = {f"{seeds[0]['n']:,} points a side": list(seeds) for seeds in sizes}
    numbers.append(_draw_curves(axes, "Gaussians", curves))
    return [Drawing(figure, CAPTION, numbers)]


def _draw_curves(axes: Axes, panel: str, curves: dict[str, list[Result]]) -> Series:
    """``curves`` holds, for each seed, the true radii and each one's repeated measurements."""
    table = pd.DataFrame(
        {"panel": panel, "series": label, "true_radius": radius, "measured": measured}
        for label, seeds in curves.items()
        for curve in seeds
        for radius, repeats in zip(curve["true"], np.asarray(curve["measured"]), strict=True)
        for measured in repeats
    )
    axes.plot([0, 1], [0, 1], color=INK, lw=0.8, ls=":", label="True radius")
    sns.lineplot(
        table,
        x="true_radius",
        y="measured",
        hue="series",
        style="series",
        markers=True,
        dashes=False,
        estimator="median",
        errorbar=("pi", 100),
        err_kws={"linewidth": 0},
        markersize=4,
        ax=axes,
    )
    axes.set(xlim=(-0.02, 1), ylim=(-0.02, 1))
    label_axes(axes, "True Hellinger distance", "Measured lower bound")
    axes.legend(loc="upper left")
    return table.to_dict("list")


if __name__ == "__main__":
    run(figure_job(draw))
