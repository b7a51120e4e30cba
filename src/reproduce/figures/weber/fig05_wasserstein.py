"""Figure 5: the Hellinger certificates against the Wasserstein ones, by width and by depth."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.figure_job import Table, Title, figure_job
from reproduce.figures.style import GREEN, INK, PURPLE, new_figure
from reproduce.figures.weber.bands import LINES
from reproduce.figures.weber.panels import add_legend
from reproduce.job import run

CURVES: dict[str, dict[str, Any]] = {
    "gramian": LINES["gramian"],
    "sharp": LINES["sharp"],
    "cranko": {
        "label": "Lipschitz (Cranko et al.)",
        "color": GREEN,
        "linestyle": (0, (5, 1, 1, 1)),
    },
    "cranko_as_released": {
        "label": "Lipschitz as released, with ‖δ‖²",
        "color": GREEN,
        "alpha": 0.35,
        "linewidth": 0.9,
    },
    "sinha": {"label": "Dual (Sinha et al.)", "color": PURPLE, "linestyle": (0, (1, 1))},
    "worst_translation": {"label": "True loss, worst translation", "color": INK, "linewidth": 1},
}


def draw(titles: list[Title], results: list[Any], tables: list[Table]) -> Figure:
    (result,) = results
    networks = result["networks"]
    least_depth = min(network["depth"] for network in networks)
    rows = {
        "(a) By width": [network for network in networks if network["depth"] == least_depth],
        "(b) By depth": [networks[0], *(n for n in networks if n["depth"] > least_depth)],
    }
    figure, grid = new_figure(2, max(map(len, rows.values())), height=4.4)
    for (name, shown), cells in zip(rows.items(), grid, strict=True):
        cells[0].set_ylabel(f"{name}\nJSD loss")
        for axes, network in zip(cells, shown, strict=False):
            _draw_network(axes, network, result["n"])
        for unused in cells[len(shown) :]:
            unused.remove()
    add_legend(figure)
    return figure


def _draw_network(axes: Axes, network: dict[str, Any], n: int) -> None:
    lengths = network["translations"]
    for name, line in CURVES.items():
        axes.plot(lengths, network[name], **line)
    axes.set(
        title=f"ELU, depth {network['depth']}, width {network['width']}\nGaussians, n = {n:,}",
        xlabel="Translation ‖δ‖",
        xlim=(0, lengths[-1]),
        ylim=(0, 1.02),
        xticks=range(int(lengths[-1]) + 1),
        yticks=[0, 0.2, 0.4, 0.6, 0.8, 1],
    )


if __name__ == "__main__":
    run(figure_job(draw, "The loss is at most 1, so a bound that leaves the plot is vacuous."))
