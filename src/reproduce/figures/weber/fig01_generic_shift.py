"""Figure 1: certificates for the error and the JSD loss under any shift."""

from matplotlib.figure import Figure

from reproduce.figures.weber.bands import draw_generic_shift
from reproduce.figures.weber.panels import Panel, add_legend, panel_grid, panel_job, title_panel
from reproduce.job import run


def draw(panels: list[Panel]) -> Figure:
    figure, cells = panel_grid(len(panels), stacked=2)
    for panel, (top, bottom) in zip(panels, cells, strict=True):
        title_panel(top, panel)
        draw_generic_shift(top, panel, "error")
        draw_generic_shift(bottom, panel, "jsd")
        top.set_xlabel("")
    add_legend(figure)
    return figure


if __name__ == "__main__":
    run(panel_job(draw))
