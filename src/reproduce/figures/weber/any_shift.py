"""Figures 1 and 2: certificates under any shift, with their values at one radius."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.style import INK
from reproduce.figures.weber import bands
from reproduce.figures.weber.figure_job import Material, figure_job
from reproduce.figures.weber.panels import Panel, add_legend, metric_grid
from reproduce.job import run

QUOTED_RADIUS = 0.1


def draw(material: Material) -> tuple[Figure, str]:
    figure, places = metric_grid(material)
    certificates = bands.general_certificates(material.as_published)
    for axes, panel, metric in places:
        if bands.draw_bands(axes, panel, metric, certificates):
            estimate = panel.result["metrics"][metric]["estimate"]
            label = "Measured without shift"
            axes.plot(0, estimate, "o", color=INK, ms=3.5, label=label, clip_on=False, zorder=5)
            if not material.as_published:
                _quote(axes, panel, metric, certificates)
        if metric != material.metrics[-1]:
            axes.set_xlabel("")
    bands.zoom(places, certificates, material.reach)
    add_legend(figure)
    quoted = f" The numbers are the bounds on the worse side at ρ = {QUOTED_RADIUS}."
    return figure, bands.describe_certificates(material) + ("" if material.as_published else quoted)


def _quote(axes: Axes, panel: Panel, metric: str, certificates: list[str]) -> None:
    index = panel.result["radii"].index(QUOTED_RADIUS)
    side, sign, outward = (
        ("lower", "≥", math.floor) if metric == "auc" else ("upper", "≤", math.ceil)
    )
    lines = [(f"At ρ = {QUOTED_RADIUS}", INK)]
    for name in certificates:
        bound = panel.result["metrics"][metric]["bounds"][name][side][index]
        lines.append((f"{sign} {outward(1000 * bound) / 1000:.3f}", bands.LINES[name]["color"]))
    for row, (text, colour) in enumerate(lines):
        axes.annotate(
            text,
            (0.97, 0.6 if metric == "auc" else 0.38),
            xycoords="axes fraction",
            xytext=(0, 9 * (1 - row)),
            textcoords="offset points",
            ha="right",
            size=7,
            color=colour,
        )


if __name__ == "__main__":
    run(figure_job(draw))
