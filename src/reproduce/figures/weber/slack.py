"""Figure 12: how far each certificate lies above the limit, against the size of the sample."""

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from reproduce.figures.saving import Series
from reproduce.figures.weber.bands import LINES
from reproduce.figures.weber.figure_job import Drawing, Material, figure_job
from reproduce.figures.weber.models import Model, models_of
from reproduce.figures.weber.panels import (
    METRIC_NAMES,
    add_legend,
    draw_gap,
    label_axes,
    panel_grid,
    rows_text,
    title_axes,
)
from reproduce.job import run

METRICS = ("error", "jsd")
CAPTION = (
    "A bound's slack is its distance above the exact worst case on the sample itself, here at "
    "ρ = {radius:g}. Samples are drawn with replacement from each model's n rows. The lines are "
    "medians over all repeats, and the bands span their range. For the JSD loss the Gramian slack "
    "has a floor, since a mean and a variance do not determine the worst case."
)


def draw(material: Material, *, radius: float) -> list[Drawing]:
    models = models_of(material)
    figure, columns = panel_grid(len(models), stacked=len(METRICS))
    first = figure.axes[0]
    numbers: list[Series] = []
    for model, column in zip(models, columns, strict=True):
        for axes, metric in zip(column, METRICS, strict=True):
            shown = model.showing(metric)
            if axes is column[0] or any(each.jsd_from for each in models):
                title_axes(axes, shown.title, f"{shown.data}, {rows_text(shown.result['n'])}")
            numbers += _draw_slack(axes, shown, metric)
            x_label = "Sample size" if axes is column[-1] else ""
            label_axes(axes, x_label, f"{METRIC_NAMES[metric]}:\nslack")
            if axes is not first:
                axes.sharex(first)
                axes.sharey(first)
    first.set(xscale="log", yscale="log")
    first.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    first.yaxis.set_major_formatter("{x:g}")
    first.minorticks_off()
    first.autoscale()
    for axes in figure.axes:
        axes.tick_params(labelleft=bool(axes.get_ylabel()))
    add_legend(figure)
    return [Drawing(figure, CAPTION.format(radius=radius), numbers)]


def _draw_slack(axes: Axes, model: Model, metric: str) -> list[Series]:
    if reason := model.result["unavailable"].get(metric):
        draw_gap(axes, reason)
        return []
    table = pd.concat(map(pd.DataFrame, model.tables), ignore_index=True)
    numbers: list[Series] = []
    for method, rows in table[table["metric"] == metric].groupby("method"):
        label = model.bands(metric)[method]["label"]
        sns.lineplot(
            rows,
            x="n",
            y="slack",
            estimator="median",
            errorbar=("pi", 100),
            err_kws={"linewidth": 0},
            label=label,
            legend=False,
            ax=axes,
            **LINES[method],
        )
        names = {"data": model.data, "model": model.title, "metric": metric, "series": label}
        numbers.append({**names, "n": rows["n"], "slack": rows["slack"]})
    return numbers


if __name__ == "__main__":
    run(figure_job(draw))
