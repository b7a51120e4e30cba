"""Figure 5: the Hellinger certificates against the Wasserstein ones, by width and by depth."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from reproduce.figures.saving import Series
from reproduce.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE
from reproduce.figures.weber.bands import MEASURED, repeat_column
from reproduce.figures.weber.figure_job import (
    Drawing,
    Material,
    Result,
    about_seeds,
    figure_job,
    sentences,
)
from reproduce.figures.weber.panels import (
    add_legend,
    draw_spread,
    label_axes,
    panel_grid,
    rows_text,
    title_axes,
)
from reproduce.job import run

Network = tuple[Result, ...]  # as each seed trained it

# Each curve's key in the result, its label and its style.
GRAMIAN = "Gramian bound (Weber et al.)"
RELEASED: dict[str, tuple[str, dict[str, Any]]] = {
    "gramian": (GRAMIAN, {"color": INK, "marker": "v"}),
    "sinha_released": ("WRM bound (Sinha et al.), as released", {"color": PURPLE, "marker": "d"}),
    "cranko_released": (
        "Lipschitz bound (Cranko et al.), as released",
        {"color": ORANGE, "marker": "o"},
    ),
    "mean_loss": (MEASURED, {"color": GREEN}),
}
CORRECTED: dict[str, tuple[str, dict[str, Any]]] = {
    "sinha": ("WRM bound (Sinha et al.), corrected", {"color": PURPLE}),
    "cranko": ("Lipschitz bound (Cranko et al.), corrected", {"color": ORANGE}),
    "gramian": (GRAMIAN, {"color": INK, "linestyle": (0, (4, 1.6))}),
    "sharp": ("Sharp bound (ours)", {"color": BLUE}),
    "worst_translation": ("True loss in the worst direction", {"color": GREY, "linestyle": ":"}),
}
DASHES = ("-", "--", ":", "-.")

SETTING = (
    "The curves are upper bounds on the JSD loss of small ELU networks, when a mixture of two "
    "Gaussians is translated by δ. The loss is at most 1, so a bound above 1 is vacuous."
)
ABOUT_RELEASED = (
    "The two Wasserstein curves are those of the authors' code, and are not proven bounds. They "
    "take the norms of the stored parameters before spectral normalisation, and the Lipschitz "
    "bound is given ‖δ‖² where its radius is ‖δ‖."
)
ABOUT_CORRECTED = (
    "Each network has a panel of its own. The corrected Wasserstein bounds take the norms of the "
    "weights that the network applies, which are all 1, and the Lipschitz bound is given its "
    "radius ‖δ‖. The true loss comes from quadrature."
)


def draw(material: Material) -> list[Drawing]:
    return [papers_version(material), our_version(material)]


def papers_version(material: Material) -> Drawing:
    """Colour tells the bound, and the dashes tell the network."""
    figure, cells = panel_grid(2)
    numbers: list[Series] = []
    data = f"Two Gaussians, {rows_text(material.results[0][0]['n'])}"
    for letter, (varied, fixed, family), (axes,) in zip(
        "ab", _families(material), cells, strict=True
    ):
        title_axes(axes, f"({letter}) By {varied}, at {fixed} {family[0][0][fixed]}", data)
        keys = []
        for network, dashes in zip(family, cycle(DASHES)):
            style = {"linestyle": dashes, "linewidth": 1, "markersize": 2.5, "markevery": 5}
            numbers += _draw_network(axes, network, RELEASED, f"by {varied}", style)
            keys.append(Line2D([], [], color=GREY, ls=dashes, lw=1, label=network[0][varied]))
        axes.legend(handles=keys, title=varied.capitalize(), loc=(0.78, 0.25), labelspacing=0.15)
    add_legend(figure)
    return Drawing(figure, sentences(SETTING, ABOUT_RELEASED, about_seeds(material)), numbers)


def our_version(material: Material) -> Drawing:
    """A row by width and a row by depth, with one network to a panel."""
    families = _families(material)
    figure, columns = panel_grid(max(len(family) for *_, family in families), stacked=2)
    figure.set_figheight(figure.get_figheight() - 0.1)
    numbers: list[Series] = []
    for row, (varied, fixed, family) in enumerate(families):
        for index, column in enumerate(columns):
            axes = column[row]
            if index >= len(family):
                axes.remove()
                continue
            shape = family[index][0]
            title_axes(axes, f"{varied.capitalize()} {shape[varied]}, {fixed} {shape[fixed]}")
            numbers += _draw_network(axes, family[index], CORRECTED, f"by {varied}", {})
            if row == 0:
                axes.set_xlabel("")
    add_legend(figure)
    rows = f"The bounds rest on {material.results[0][0]['n']:,} test points."
    caption = sentences(SETTING, ABOUT_CORRECTED, rows, about_seeds(material))
    return Drawing(figure, caption, numbers)


def _families(material: Material) -> list[tuple[str, str, list[Network]]]:
    """The networks that differ from the smallest in width alone, and in depth alone."""
    (results,) = material.results
    networks = list(zip(*(result["networks"] for result in results), strict=True))
    smallest = networks[0][0]
    return [
        (varied, fixed, [seeds for seeds in networks if seeds[0][fixed] == smallest[fixed]])
        for varied, fixed in (("width", "depth"), ("depth", "width"))
    ]


def _draw_network(
    axes: Axes,
    network: Network,
    curves: dict[str, tuple[str, dict[str, Any]]],
    panel: str,
    shared_style: dict[str, Any],
) -> list[Series]:
    first = network[0]
    lengths = first["translations"]
    numbers: list[Series] = []
    for name, (label, style) in curves.items():
        if name not in first:  # tables of version 0.1 lack the released curves
            continue
        seeds = [np.broadcast_to(each[name], len(lengths)) for each in network]
        is_in_legend = label in axes.get_legend_handles_labels()[1]
        axes.plot(lengths, seeds[0], label=None if is_in_legend else label, **style, **shared_style)
        draw_spread(axes, lengths, seeds, style["color"])
        names = {"panel": panel, "depth": first["depth"], "width": first["width"], "series": label}
        for repeat, values in enumerate(seeds):
            more = repeat_column(repeat, len(seeds))
            numbers.append({**names, **more, "translation": lengths, "value": values})
    # The ranges of the authors' plotting code.
    axes.set(xlim=(-0.1, lengths[-1]), ylim=(0, 1.25), xticks=range(int(lengths[-1]) + 1))
    label_axes(axes, "Translation ‖δ‖", "JSD loss")
    return numbers


if __name__ == "__main__":
    run(figure_job(draw))
