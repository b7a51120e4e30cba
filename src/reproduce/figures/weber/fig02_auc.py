"""Figure 2: certificates for the AUC under any shift of each class."""

from matplotlib.figure import Figure

from reproduce.figures.weber.bands import draw_generic_shift
from reproduce.figures.weber.panels import Panel, add_legend, panel_grid, panel_job, title_panel
from reproduce.job import run


def draw(panels: list[Panel]) -> Figure:
    figure, cells = panel_grid(len(panels))
    for panel, (axes,) in zip(panels, cells, strict=True):
        title_panel(axes, panel)
        draw_generic_shift(axes, panel, "auc")
    add_legend(figure)
    return figure


if __name__ == "__main__":
    run(panel_job(draw))
