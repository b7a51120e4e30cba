"""Figure 5: the Hellinger certificates against the Wasserstein ones, by width and by depth."""

from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reproduce.figures.style import BLUE, GREEN, GREY, INK, PURPLE, VERMILION
from reproduce.figures.weber.figure_job import Material, Result, figure_job
from reproduce.figures.weber.panels import (
    add_legend,
    draw_spread,
    label_axes,
    panel_grid,
    rows_text,
    title_axes,
)
from reproduce.job import run

GRAMIAN = "Gramian certificate (Weber et al.)", VERMILION
LIPSCHITZ = "Lipschitz bound (Cranko et al.)", GREEN
DUAL = "Dual bound (Sinha et al.)", PURPLE
VIEWS = {
    "As released": {"gramian": GRAMIAN, "cranko_released": LIPSCHITZ, "sinha_released": DUAL},
    "Corrected": {
        "gramian": GRAMIAN,
        "cranko": LIPSCHITZ,
        "sinha": DUAL,
        "sharp": ("Sharp certificate (ours)", BLUE),
        "worst_translation": ("True loss, worst direction", GREY),
    },
}
DASHES: tuple[Any, ...] = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))

SETTING = (
    "Upper bounds on the JSD loss when a mixture of two Gaussians is translated by δ. The loss is "
    "at most 1, so a bound above 1 is vacuous. As released, both Wasserstein bounds take the "
    "norms of the stored parameters, before spectral normalisation, and the Lipschitz bound is "
    "given ‖δ‖²; these lines are not proven bounds."
)
CORRECTED = (
    " Corrected, they take the norms of the weights that the network applies, which are all 1, "
    "and the Lipschitz bound is given its radius ‖δ‖. The true loss comes from quadrature."
)


def draw(material: Material) -> tuple[Figure, str]:
    (results,) = material.results
    # Each network, as every seed trained it.
    networks = list(zip(*(result["networks"] for result in results), strict=True))
    smallest = networks[0][0]
    views = [
        (name, curves)
        for name, curves in list(VIEWS.items())[: 1 if material.as_published else None]
        if curves.keys() <= smallest.keys()  # tables of version 0.1 lack the released lines
    ]
    figure, columns = panel_grid(2, stacked=len(views))
    figure.set_figheight(figure.get_figheight() + 0.3 * (len(views) - 1))
    for (varied, fixed), column in zip(
        (("width", "depth"), ("depth", "width")), columns, strict=True
    ):
        shown = [seeds for seeds in networks if seeds[0][fixed] == smallest[fixed]]
        for (name, curves), axes in zip(views, column, strict=True):
            title_axes(
                axes,
                f"{name}, by {varied}: ELU networks of {fixed} {smallest[fixed]}",
                f"Two Gaussians, {rows_text(results[0]['n'])}",
            )
            _overlay(axes, shown, curves, varied)
    add_legend(figure)
    return figure, SETTING + ("" if material.as_published else CORRECTED)


def _overlay(
    axes: Axes, networks: list[tuple[Result, ...]], curves: dict[str, tuple[str, str]], varied: str
) -> None:
    """Colour tells the bound, and the dashes tell the network."""
    keys = []
    for seeds, dashes in zip(networks, cycle(DASHES)):
        lengths = seeds[0]["translations"]
        for name, (_, colour) in curves.items():
            axes.plot(lengths, seeds[0][name], color=colour, linestyle=dashes, linewidth=1)
            draw_spread(axes, lengths, [network[name] for network in seeds], colour)
        keys.append(Line2D([], [], color=INK, linestyle=dashes, lw=1, label=seeds[0][varied]))
    for label, colour in curves.values():
        axes.plot([], [], color=colour, label=label)
    axes.legend(
        handles=keys,
        title=varied.capitalize(),
        loc="center right",
        bbox_to_anchor=(1, 0.54),
        labelspacing=0.15,
    )
    axes.axhline(1, color=GREY, linewidth=0.6, zorder=1)
    axes.set(xlim=(0, lengths[-1]), ylim=(0, 1.25), xticks=range(int(lengths[-1]) + 1))
    label_axes(axes, "Translation ‖δ‖", "JSD loss")


if __name__ == "__main__":
    run(figure_job(draw))
