"""Certificates as bands over the radius, drawn the same way in every figure."""

import math
from typing import Any

from matplotlib.axes import Axes

from reproduce.figures.style import BLUE, GREEN, INK, VERMILION
from reproduce.figures.weber.panels import Panel, draw_gap, label_axes

METRIC_NAMES = {"error": "Classification error", "jsd": "JSD loss", "auc": "AUC"}
RADIUS = "Hellinger radius ρ"
PER_CLASS_RADIUS = "Hellinger radius ρ of each class"
QUOTED_RADIUS = 0.1

# Colour and dash both differ, and the dashes lie on top, so that close lines stay distinct.
LINES: dict[str, dict[str, Any]] = {
    "gramian": {
        "label": "Gramian certificate (Weber et al.)",
        "color": VERMILION,
        "linestyle": (0, (3, 1.6)),
        "zorder": 4,
    },
    "sharp": {"label": "Sharp certificate (ours)", "color": BLUE, "zorder": 3},
    "label": {
        "label": "Label-shift certificate (ours)",
        "color": GREEN,
        "linestyle": (0, (5, 1, 1, 1)),
        "zorder": 3.5,
    },
}
FILL_OPACITY = {"sharp": 0.08, "label": 0.16}


def draw_bands(
    axes: Axes, panel: Panel, metric: str, certificates: tuple[str, ...] = ("gramian", "sharp")
) -> bool:
    """Draw the certificates of ``metric``, or the reason that there are none; say which."""
    ticks = [0, 0.2, 0.4, 0.6, 0.8, 1]
    axes.set(xlim=(0, 1), ylim=(-0.02, 1.02), xticks=ticks, yticks=ticks)
    label_axes(axes, PER_CLASS_RADIUS if metric == "auc" else RADIUS, METRIC_NAMES[metric])
    if reason := panel.result["unavailable"].get(metric):
        draw_gap(axes, reason)
        return False
    radii = panel.result["radii"]
    for name in certificates:
        band = panel.result["metrics"][metric]["bounds"][name]
        axes.plot(radii, band["upper"], **LINES[name])
        axes.plot(radii, band["lower"], **LINES[name])
        if opacity := FILL_OPACITY.get(name):
            colour = LINES[name]["color"]
            axes.fill_between(
                radii, band["lower"], band["upper"], color=colour, alpha=opacity, lw=0
            )
    return True


def draw_generic_shift(axes: Axes, panel: Panel, metric: str) -> None:
    """The bands, the measured value, and in figures the two bounds at one radius."""
    if not draw_bands(axes, panel, metric):
        return
    result = panel.result["metrics"][metric]
    label = "Measured without shift"
    axes.plot(0, result["estimate"], "o", color=INK, ms=3.5, label=label, clip_on=False, zorder=5)

    index = panel.result["radii"].index(QUOTED_RADIUS)
    side, sign, outward = (
        ("lower", "≥", math.floor) if metric == "auc" else ("upper", "≤", math.ceil)
    )
    lines = [(f"At ρ = {QUOTED_RADIUS}", INK)] + [
        (
            f"{sign} {outward(1000 * result['bounds'][name][side][index]) / 1000:.3f}",
            LINES[name]["color"],
        )
        for name in ("gramian", "sharp")
    ]
    for row, (text, colour) in enumerate(lines):
        axes.annotate(
            text,
            (0.97, 0.7 if metric == "auc" else 0.38),
            xycoords="axes fraction",
            xytext=(0, 9 * (1 - row)),
            textcoords="offset points",
            ha="right",
            size=7,
            color=colour,
        )
