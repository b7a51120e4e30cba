"""Figure 12: how far each certificate lies above the limit, against the size of the sample."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from reproduce.figures.weber.bands import LINES, METRIC_NAMES
from reproduce.figures.weber.figure_job import Material, figure_job
from reproduce.figures.weber.panels import (
    Panel,
    add_legend,
    draw_gap,
    draw_spread,
    label_axes,
    metric_grid,
)
from reproduce.job import run

LEGEND = (
    "Slack is a certificate's upper bound less the exact worst case on the sample itself. Samples "
    "are drawn independently, with replacement, from each model's n rows. Lines are medians over "
    "the repeats, and bands their range. For the JSD loss the Gramian slack has a floor, since a "
    "mean and a variance do not determine the worst case."
)


def draw(material: Material) -> tuple[Figure, str]:
    figure, places = metric_grid(material)
    first = figure.axes[0]
    for axes, panel, metric in places:
        _draw_slack(axes, panel, metric)
        if metric != material.metrics[-1]:
            axes.set_xlabel("")
        if axes is not first:
            axes.sharex(first)
            axes.sharey(first)
    first.set(xscale="log", yscale="log")
    first.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    first.yaxis.set_major_formatter("{x:g}")
    first.minorticks_off()
    first.autoscale_view()
    for axes in figure.axes:
        axes.tick_params(labelleft=bool(axes.get_ylabel()))
    add_legend(figure)
    return figure, LEGEND


def _draw_slack(axes: Axes, panel: Panel, metric: str) -> None:
    table = panel.tables[0]
    label_axes(axes, "Sample size", f"{METRIC_NAMES[metric]}:\nslack at ρ = {table['radius'][0]:g}")
    if reason := panel.result["unavailable"].get(metric):
        draw_gap(axes, reason)
        return
    for method in ("gramian", "sharp"):
        rows = (table["metric"] == metric) & (table["method"] == method)
        sizes, line = table["n"][rows], LINES[method]
        axes.plot(sizes, table["median"][rows], **line)
        ends = [each[end][rows] for each in panel.tables for end in ("least", "most")]
        draw_spread(axes, sizes, ends, line["color"])


if __name__ == "__main__":
    run(figure_job(draw))
