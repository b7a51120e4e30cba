"""Figure 14: many models on a test set and on one collected anew, against their certificates."""

from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes

from reproduce.figures.saving import Series
from reproduce.figures.style import BLUE, GREY, VERMILION
from reproduce.figures.weber.bands import LINES, repeat_column
from reproduce.figures.weber.figure_job import Drawing, Material, Result, figure_job, sentences
from reproduce.figures.weber.panels import add_legend, panel_grid, rows_text, title_axes
from reproduce.job import run

BOUNDS = {"gramian": "Gramian bound (Weber et al.)", "sharp": "Sharp bound (ours)"}
CAPTION = (
    "Each point is a model. The upper panels show its error on both test sets, and the upper "
    "bounds that its original error certifies at a few radii. The lower panels show the Hellinger "
    "distance between its two error rates, which is the least radius that can explain them. The "
    "bars span the confidence bounds of both rates. The data may have moved further than any "
    "model's errors show. A new error is itself a sample's, so it can pass a bound by chance."
)


def draw(material: Material) -> list[Drawing]:
    figure, columns = panel_grid(len(material.titles), stacked=2)
    numbers: list[Series] = []
    counts = []
    for title, results, (top, bottom) in zip(
        material.titles, material.results, columns, strict=True
    ):
        first = results[0]
        title_axes(
            top,
            f"{len(first['models'])} models: {title['data']}, {rows_text(first['n'])}",
            f"against {title['shifted_data']}, {rows_text(first['shifted_n'])}",
        )
        drawn = [*_draw_models(top, bottom, results), *_draw_bounds(top, first["curves"])]
        numbers += [{"data": title["shifted_data"], **series} for series in drawn]
        top.set(ylabel=f"Error on {title['shifted_data']}", ylim=(0, None))
        bottom.set_ylabel("Distance between the error rates")
        for axes in (top, bottom):
            axes.set(xlabel=f"Error on {title['data']}", xlim=(0, first["curves"]["error"][-1]))
        counts.append(
            f"On {title['shifted_data']}, the sharp bound at one model's distance covers another "
            f"model's error in {first['carried']['covered']:,} of {first['carried']['pairs']:,} "
            "pairs."
        )
    highest = max(bottom.get_ylim()[1] for _, bottom in columns)
    for _, bottom in columns:
        bottom.set_ylim(0, highest)
    add_legend(figure)
    fainter = "Fainter points are those of further seeds." if len(material.results[0]) > 1 else ""
    return [Drawing(figure, sentences(CAPTION, *counts, fainter), numbers)]


def _draw_bounds(axes: Axes, curves: Result) -> list[Series]:
    errors = curves["error"]
    numbers: list[Series] = []
    for index, radius in enumerate(curves["radii"]):
        for method, label in BOUNDS.items():
            ends = curves[method][index]
            axes.plot(errors, ends, label=label, **LINES[method])
            numbers.append(
                {"series": label, "radius": radius, "error": errors, "shifted_error": ends}
            )
        axes.annotate(
            f"ρ = {radius:g}",
            (errors[-1], curves["sharp"][index][-1]),
            xytext=(3, 0),
            textcoords="offset points",
            va="center",
            size=7,
            color=BLUE,
        )
    axes.plot(errors, errors, color=GREY, linestyle=":", linewidth=1, label="No change")
    return numbers


def _draw_models(top: Axes, bottom: Axes, results: list[Result]) -> list[Series]:
    numbers: list[Series] = []
    for repeat, result in enumerate(results):
        least, most = np.transpose(result["distance_range"])
        points = {
            "series": "A model",
            **repeat_column(repeat, len(results)),
            "model": result["models"],
            **{column: result[column] for column in ("error", "shifted_error", "distance")},
            "least_distance": least,
            "most_distance": most,
        }
        numbers.append(points)
        style: dict[str, Any] = {"color": VERMILION, "s": 16, "zorder": 5, "legend": False}
        if repeat == 0:
            style["label"] = "A model"
            bottom.vlines(result["error"], least, most, color=GREY, linewidth=0.7)
        else:
            style["alpha"] = 0.25
        sns.scatterplot(x=result["error"], y=result["shifted_error"], ax=top, **style)
        sns.scatterplot(x=result["error"], y=result["distance"], ax=bottom, **style)
    return numbers


if __name__ == "__main__":
    run(figure_job(draw))
