"""Figure 8: the JSD loss under label shift, for the models of Figure 3."""

from matplotlib.figure import Figure

from reproduce.figures.weber.label_shifts import NOTE, draw_label_shifts
from reproduce.figures.weber.panels import Panel, panel_job
from reproduce.job import run


def draw(panels: list[Panel]) -> Figure:
    return draw_label_shifts(panels, "jsd")


if __name__ == "__main__":
    run(panel_job(draw, NOTE))
