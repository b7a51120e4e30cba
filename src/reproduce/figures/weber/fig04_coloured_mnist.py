"""Figure 4: the error and AUC under covariate shift, on coloured MNIST."""

from matplotlib.figure import Figure

from reproduce.figures.weber.mixtures import draw_mixtures
from reproduce.figures.weber.panels import Panel, panel_job
from reproduce.job import run


def draw(panels: list[Panel]) -> Figure:
    return draw_mixtures(panels, ("error", "auc"))


if __name__ == "__main__":
    run(panel_job(draw))
