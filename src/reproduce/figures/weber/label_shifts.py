"""Figures 3 and 6 to 10: sampled label distributions, scattered inside their certificates."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reproduce.figures.style import PURPLE
from reproduce.figures.weber import bands
from reproduce.figures.weber.figure_job import Material, Table, figure_job
from reproduce.figures.weber.panels import add_legend, metric_grid
from reproduce.job import run

OURS = (
    " The label-shift certificate assumes more: that only the shares of the known classes move, "
    "from those of the test set. Unseen classes may therefore leave it. It has few rows for "
    "each class, so at small radii it can be the wider one."
)


def draw(material: Material) -> tuple[Figure, str]:
    figure, places = metric_grid(material)
    published = material.as_published
    certificates = bands.general_certificates(published) + ([] if published else ["label"])
    for axes, panel, metric in places:
        if bands.draw_bands(axes, panel, metric, certificates):
            _scatter(axes, panel.tables[0], metric)
    bands.zoom(places, certificates, material.reach)
    add_legend(figure, columns=3 if published else 2)
    draws = len(material.points[0][0]["radius"])
    return figure, (
        f"Each point is one of {draws:,} random label distributions; an unseen class has a loss "
        f"of 1. {bands.describe_certificates(material)}"
        f"{'' if published else OURS}"
    )


def _scatter(axes: Axes, points: Table, metric: str) -> None:
    unseen = points["kind"] == "unseen"
    for rows, colour, layer, label in (
        (~unseen, "0.25", 2.2, "Classes subsampled or removed"),
        (unseen, PURPLE, 2.1, "Unseen classes added"),
    ):
        # Markers of one line are stamped many times as fast as those of a scatter.
        axes.plot(
            points["radius"][rows],
            points[metric][rows],
            ".",
            color=colour,
            ms=1.3,
            mew=0,
            alpha=0.3,
            zorder=layer,
            rasterized=True,
        )
        axes.plot([], [], "o", color=colour, ms=3.5, label=label)


if __name__ == "__main__":
    run(figure_job(draw))
