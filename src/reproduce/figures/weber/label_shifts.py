"""Sampled label distributions, scattered inside their certificates."""

from matplotlib.figure import Figure

from reproduce.figures.style import PURPLE
from reproduce.figures.weber.bands import draw_bands
from reproduce.figures.weber.panels import Panel, add_legend, panel_grid, title_panel

NOTE = "The label-shift certificate bounds each class from its own rows, so small classes widen it."


def draw_label_shifts(panels: list[Panel], metric: str) -> Figure:
    figure, cells = panel_grid(len(panels))
    for panel, (axes,) in zip(panels, cells, strict=True):
        title_panel(axes, panel)
        if not draw_bands(axes, panel, metric, ("gramian", "sharp", "label")):
            continue
        unseen = panel.points["kind"] == "unseen"
        for rows, colour, layer, label in (
            (~unseen, "0.25", 2.2, "Classes subsampled or removed"),
            (unseen, PURPLE, 2.1, "Unseen classes (out of the label-shift scope)"),
        ):
            radii, values = panel.points["radius"][rows], panel.points[metric][rows]
            # Markers of one line are stamped many times as fast as those of a scatter.
            axes.plot(
                radii,
                values,
                ".",
                color=colour,
                ms=1.3,
                mew=0,
                alpha=0.3,
                zorder=layer,
                rasterized=True,
            )
            axes.plot([], [], "o", color=colour, ms=3.5, label=label)
    add_legend(figure, columns=2)
    return figure
