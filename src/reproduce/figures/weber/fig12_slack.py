"""Figure 12: how far each certificate lies above the limit, against the size of the sample."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from reproduce.figures.weber.bands import LINES, METRIC_NAMES
from reproduce.figures.weber.panels import (
    Panel,
    add_legend,
    draw_gap,
    label_axes,
    panel_grid,
    panel_job,
    title_panel,
)
from reproduce.job import run

NOTE = (
    "Slack is the upper bound less the exact worst case on the sample. Samples are drawn with "
    "replacement from each model's n rows; lines are medians, and bands the range of the repeats."
)


def draw(panels: list[Panel]) -> Figure:
    figure, cells = panel_grid(len(panels), stacked=2)
    for panel, (top, bottom) in zip(panels, cells, strict=True):
        title_panel(top, panel)
        _draw_slack(top, panel, "error")
        _draw_slack(bottom, panel, "jsd")
        top.set_xlabel("")
    for axes in figure.axes[1:]:
        axes.sharex(figure.axes[0])
        axes.sharey(figure.axes[0])
    figure.axes[0].set(xscale="log", yscale="log")
    figure.axes[0].yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    figure.axes[0].yaxis.set_major_formatter("{x:g}")
    figure.axes[0].minorticks_off()
    figure.axes[0].autoscale_view()
    add_legend(figure)
    return figure


def _draw_slack(axes: Axes, panel: Panel, metric: str) -> None:
    table = panel.points
    label_axes(axes, "Sample size", f"{METRIC_NAMES[metric]}:\nslack at ρ = {table['radius'][0]:g}")
    if reason := panel.result["unavailable"].get(metric):
        draw_gap(axes, reason)
        return
    for method in ("gramian", "sharp"):
        rows = (table["metric"] == metric) & (table["method"] == method)
        sizes, line = table["n"][rows], LINES[method]
        axes.plot(sizes, table["median"][rows], **line)
        axes.fill_between(
            sizes, table["least"][rows], table["most"][rows], color=line["color"], alpha=0.2, lw=0
        )


if __name__ == "__main__":
    run(panel_job(draw, NOTE))
