"""The Mauna Loa forecast under a fitted kernel and under its warped alternative."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reproduce.figures.stephenson import distances, panels
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import INK, new_figure
from reproduce.job import run

PPM = "CO₂ (ppm)"
HELD_OUT_STYLE: dict[str, Any] = {"marker": "o", "linestyle": "", "color": INK, "mfc": "none"}


def audit_figure(case: panels.Case, repeats: Sequence[panels.Case]) -> Figure:
    """The forecast and its last year, above the prior draws, the warp and the verdicts."""
    below = "wtc" if "certificate" in case else "wwt"
    figure, _ = new_figure(height=6.3)
    figure.clear()
    axes = figure.subplot_mosaic(f"ffy;dds;{below}", height_ratios=[1.6, 1.1, 1])
    forecast, year, draws, seasons, warp, test = (axes[initial] for initial in "fydswt")
    start, end = case["observed"]["x"][0], case["year"] + 1

    _draw_forecast(forecast, case, since=case["train_before"] - 6, markersize=1.6)
    forecast.set_title(f"{_title(case)}:\n{panels.describe_verdict(case)}", weight="bold")
    _draw_forecast(year, case, since=case["year"], markersize=3.5)
    year.set_xticks(case["year"] + np.arange(0.5, 12, 3) / 12, ["Jan", "Apr", "Jul", "Oct"])
    year.set(xlabel=case["year"], title=f"Peak {case['baseline']:.1f} → {case['value']:.1f} ppm")

    for panel, since in ((draws, start), (seasons, end - 4)):
        panels.draw_prior_draws(panel, case, dashes=["-"])
        _show_years(panel, since, end)
        panel.set(xlabel="Year", ylabel=PPM)
    seasons.set(title="Their last four years", xticks=range(end - 4, end + 1))

    warp.axhline(0, color=panels.ORIGINAL, linewidth=1.1)
    warp.plot(case["warp"]["x"], case["warp"]["displacement"], color=panels.ALTERNATIVE)
    warp.set(title="The warp of time", xlabel="Year", ylabel="g(t) − t (years)", xlim=(start, end))
    panels.draw_test(test, case)
    others = [repeat["distances"]["wasserstein"]["value"] for repeat in repeats]
    test.plot(others, [1] * len(others), **panels.REPEAT_STYLE)

    data = [
        Line2D([], [], marker=".", linestyle="", color=INK, markersize=4, label="Training months"),
        Line2D([], [], markersize=3.5, mew=0.5, label="Held-out months", **HELD_OUT_STYLE),
    ]
    original, alternative, threshold = panels.kernel_handles()
    handles = [original, alternative, *data, *panels.histogram_handles(), threshold]
    if "certificate" in case:
        panels.draw_certificate(axes["c"], case)
        axes["c"].set_ylabel(f"Peak of {case['year']} (ppm)")
        handles.append(panels.certificate_handle())
    panels.add_legend(figure, handles + panels.repeat_handles(repeats), columns=4)
    figure.align_ylabels()
    return figure


def _title(case: panels.Case) -> str:
    return f"Mauna Loa, {case['kernel']} kernel, n = {len(case['observed']['x'])}"


def _draw_forecast(axes: Axes, case: panels.Case, *, since: float, markersize: float) -> None:
    panels.draw_posteriors(axes, case)
    held_out = case["held_out"]
    axes.plot(held_out["x"], held_out["y"], markersize=markersize, mew=0.4, **HELD_OUT_STYLE)
    axes.axhline(case["threshold"], **panels.THRESHOLD_STYLE)
    axes.set(xlabel="Year", ylabel=PPM)
    _show_years(axes, since, case["year"] + 1)


def _show_years(axes: Axes, start: float, end: float) -> None:
    """Zoom in on some years, with a vertical range that fits what is drawn in them."""
    points = np.concatenate(
        [np.asarray(line.get_xydata()) for line in axes.lines]
        + [np.asarray(band.get_paths()[0].vertices) for band in axes.collections]
    )
    # A horizontal rule keeps its x in axes units, from 0 to 1.
    shown = points[((start <= points[:, 0]) & (points[:, 0] <= end)) | (points[:, 0] <= 1), 1]
    margin = 0.05 * np.ptp(shown)
    axes.set(xlim=(start, end), ylim=(shown.min() - margin, shown.max() + margin))
    axes.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10])


def draw(case: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    """The audit and its six histograms."""
    setting = (
        f"CO₂ at Mauna Loa ({case['source']}), trained on the months before "
        f"{case['train_before']}. Does the posterior mean reach {case['threshold']:g} ppm in "
        f"{case['year']}?"
    )
    key = (
        "The alternative kernel sees a warped time in all but its periodic factor. Bands hold 90%, "
        "and each pair of prior draws shares its random numbers."
    )
    judged = [panels.describe_test(case), panels.CERTIFICATE_CAPTION * ("certificate" in case)]
    yield Drawn(audit_figure(case, repeats), [setting, key, *judged], shows_repeats=True)
    yield Drawn(distances.draw({_title(case): case}), [setting, distances.CAPTION])


if __name__ == "__main__":
    run(figure_job(draw))
