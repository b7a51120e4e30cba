"""Figure 6: the error under label shift, for several architectures on one data set."""

from matplotlib.figure import Figure

from reproduce.figures.weber.label_shifts import NOTE, draw_label_shifts
from reproduce.figures.weber.panels import Panel, panel_job
from reproduce.job import run


def draw(panels: list[Panel]) -> Figure:
    return draw_label_shifts(panels, "error")


if __name__ == "__main__":
    run(panel_job(draw, NOTE))
