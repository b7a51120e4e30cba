"""Certificates as bands over the radius, drawn the same way in every figure."""

from typing import Any

from matplotlib.axes import Axes

from reproduce.figures.style import BLUE, GREEN, VERMILION
from reproduce.figures.weber.figure_job import Material
from reproduce.figures.weber.panels import Panel, draw_gap, draw_spread, label_axes

METRIC_NAMES = {"error": "Classification error", "jsd": "JSD loss", "auc": "AUC"}

# Colour and dash both differ, and the dashes lie on top, so that close lines stay distinct.
LINES: dict[str, dict[str, Any]] = {
    "released": {"label": "Gramian certificate, as released", "color": VERMILION, "zorder": 4},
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
FILL_OPACITY = {"released": 0.06, "sharp": 0.08, "label": 0.16}


def general_certificates(as_published: bool) -> list[str]:
    return ["released"] if as_published else ["gramian", "sharp"]


def describe_certificates(material: Material) -> str:
    """For a caption."""
    has_auc = "auc" in material.metrics
    if material.as_published:
        return "The lines are the bounds as the authors' code computes them." + has_auc * (
            " For the AUC it counts all pairs as independent, so the bound does not hold at its"
            " confidence, and the radius is that of a positive-negative pair."
        )
    sentences = ["The Gramian and sharp certificates cover any shift."]
    if has_auc:
        sentences.append(
            "For the AUC the radius is that of each class, the sample size is that of the smaller "
            "class, and a tie counts one half."
        )
    sentences += (
        f"On {title['data']}, our certificates allow for the rows' {result['clusters']:,} "
        "clusters; the Gramian one takes rows to be independent, as the paper does."
        for title, (result, *_) in zip(material.titles, material.results, strict=True)
        if result.get("clusters")
    )
    return " ".join(dict.fromkeys(sentences))


def draw_bands(axes: Axes, panel: Panel, metric: str, certificates: list[str]) -> bool:
    """Draw the certificates of ``metric``, or the reason that there are none; say which."""
    axes.set(xlim=(0, 1), ylim=(-0.02, 1.02))
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])
    scope = "a pair" if "released" in certificates else "each class"
    radius = f"Radius ρ of {scope}" if metric == "auc" else "Hellinger radius ρ"
    label_axes(axes, radius, METRIC_NAMES[metric])
    if reason := panel.result["unavailable"].get(metric):
        draw_gap(axes, reason)
        return False
    radii = panel.result["radii"]
    for name in certificates:
        bands = [result["metrics"][metric]["bounds"][name] for result in panel.results]
        colour = LINES[name]["color"]
        for side in ("upper", "lower"):
            axes.plot(radii, bands[0][side], **LINES[name])
            draw_spread(axes, radii, [band[side] for band in bands], colour)
        if opacity := FILL_OPACITY.get(name):
            axes.fill_between(
                radii, bands[0]["lower"], bands[0]["upper"], color=colour, alpha=opacity, lw=0
            )
    return True


def zoom(places: list[tuple[Axes, Panel, str]], certificates: list[str], reach: float) -> None:
    """Show the radii up to ``reach``, with one vertical range for all panels of a metric."""
    ends: dict[str, list[float]] = {}
    for _, panel, metric in places:
        if found := panel.result["metrics"].get(metric):
            index = panel.result["radii"].index(reach)
            sides = (side for name in certificates for side in found["bounds"][name].values())
            ends.setdefault(metric, []).extend(side[index] for side in sides)
    for axes, _, metric in places:
        low, high = min(ends.get(metric, [0])), max(ends.get(metric, [1]))
        axes.set(xlim=(0, reach), ylim=(low - 0.02, high + 0.02))
