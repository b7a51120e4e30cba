"""Mixtures of the two colourings of MNIST, drawn inside their certificates."""

from matplotlib.figure import Figure

from reproduce.figures.style import INK
from reproduce.figures.weber.bands import METRIC_NAMES, draw_bands
from reproduce.figures.weber.panels import Panel, add_legend, panel_grid, title_panel


def draw_mixtures(panels: list[Panel], metrics: tuple[str, ...]) -> Figure:
    shown = [(panel, metric) for panel in panels for metric in metrics]
    figure, cells = panel_grid(len(shown))
    for (panel, metric), (axes,) in zip(shown, cells, strict=True):
        title_panel(axes, panel)
        axes.set_ylabel(METRIC_NAMES[metric])
        if draw_bands(axes, panel, metric):
            axes.plot(
                panel.points["radius"],
                panel.points[metric],
                "o",
                color=INK,
                ms=2.4,
                mew=0,
                label="Measured on a mixture of colourings",
                clip_on=False,
                zorder=5,
            )
    add_legend(figure)
    return figure
