"""Figures 4 and 11: mixtures of the two colourings of MNIST, inside their certificates."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from reproduce.figures.style import INK
from reproduce.figures.weber import bands
from reproduce.figures.weber.figure_job import Material, figure_job
from reproduce.figures.weber.panels import (
    add_legend,
    draw_spread,
    panel_grid,
    panels_of,
    title_panel,
)
from reproduce.job import run


def draw(material: Material) -> tuple[Figure, str]:
    shown = [(panel, metric) for panel in panels_of(material) for metric in material.metrics]
    # Two metrics stand side by side, with a row for each model.
    figure, cells = panel_grid(len(shown), most_columns=2)
    certificates = bands.general_certificates(material.as_published)
    for (panel, metric), (axes,) in zip(shown, cells, strict=True):
        title_panel(axes, panel)
        axes.set_ylabel(bands.METRIC_NAMES[metric])
        if bands.draw_bands(axes, panel, metric, certificates):
            radii = panel.tables[0]["radius"]
            if material.as_published and metric == "auc":
                radii = radii * np.sqrt(2 - radii**2)  # of a pair, by Eq. 27
            values = [table[metric] for table in panel.tables]
            style: dict[str, Any] = {"ms": 2.4, "mew": 0, "clip_on": False, "zorder": 5}
            axes.plot(radii, values[0], "o", color=INK, label="Measured on a mixture", **style)
            draw_spread(axes, radii, values, INK)
    add_legend(figure)
    return figure, (
        "Each point mixes held-out rows of the source (weight γ) with shifted ones, which for "
        "coloured MNIST have their colours swapped. Its radius is √(1 − √γ), or less if the two "
        "overlap. "
        f"{bands.describe_certificates(material)}"
    )


if __name__ == "__main__":
    run(figure_job(draw))
