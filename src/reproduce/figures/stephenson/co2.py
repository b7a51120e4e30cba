"""The Mauna Loa forecast under a fitted kernel and under its warped alternative."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from reproduce.figures.stephenson import certified, distances, panels
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.stephenson.panels import Case, Numbers, labelled
from reproduce.figures.style import INK, new_figure
from reproduce.job import run

PPM = "CO₂ (ppm)"
HELD_OUT_STYLE: dict[str, Any] = {"mfc": "none", "mew": 0.4}
SEASON_YEARS = 4
# A centred mean over twelve months, which removes the seasons and keeps a linear trend.
YEAR_WEIGHTS = np.array([0.5, *[1] * 11, 0.5]) / 12


def seasonal_part(monthly: ArrayLike) -> np.ndarray:
    """A series less its moving yearly mean. It lacks the first and last six months."""
    values = np.asarray(monthly)
    return values[6:-6] - np.convolve(values, YEAR_WEIGHTS, mode="valid")


def audit_figure(case: Case, repeats: Sequence[Case]) -> tuple[Figure, Numbers]:
    """The forecast, then the two tests of its alternative kernel: by distance and by eye."""
    pairs = len(case["draws"]["original"])
    figure, _ = new_figure(height=6.6)
    figure.clear()
    grid = figure.add_gridspec(3, 3, height_ratios=[1.5, 1.1, 1])
    forecast, year = figure.add_subplot(grid[0, :2]), figure.add_subplot(grid[0, 2])
    draws, test = figure.add_subplot(grid[1, :2]), figure.add_subplot(grid[1, 2])
    seasons = [figure.add_subplot(grid[2, pair]) for pair in range(pairs)]

    drawn = {
        "forecast": _draw_forecast(forecast, case, since=case["train_before"] - 6, markersize=1.6),
        "last year": _draw_forecast(year, case, since=case["year"], markersize=3.5),
        "prior draws": panels.draw_prior_draws(draws, case, dashes=["-"] * pairs),
        case["resampling"]: panels.draw_test(test, case),
        "seasons": _draw_seasons(seasons, case),
    }
    if others := [repeat["distances"]["wasserstein"]["value"] for repeat in repeats]:
        test.plot(others, [1] * len(others), **panels.REPEAT_STYLE)
        drawn[case["resampling"]].append({"series": "other seeds", "x": others})

    forecast.set_title(f"{_title(case)}:\n{panels.describe_verdict(case)}", weight="bold")
    forecast.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10])
    year.set_xticks(case["year"] + np.arange(0.5, 12, 3) / 12, ["Jan", "Apr", "Jul", "Oct"])
    year.set(xlabel=case["year"], title=f"Peak {case['baseline']:.1f} → {case['value']:.1f} ppm")
    draws.set(xlabel="Year", ylabel=PPM, xmargin=0)
    for pair, values in enumerate(case["draws"]["original"], start=1):
        end = (case["draws"]["x"][-1], values[-1])
        draws.annotate(str(pair), end, (3, 0), textcoords="offset points", va="center")
    original, alternative, threshold = panels.kernel_handles()
    handles = [
        original,
        alternative,
        panels.marker_handle("Training months", ".", INK, markersize=4),
        panels.marker_handle("Held-out months", "o", INK, markersize=3.5, **HELD_OUT_STYLE),
        *panels.histogram_handles(),
        threshold,
    ]
    panels.add_legend(figure, handles + panels.repeat_handles(repeats), columns=4)
    figure.align_ylabels()
    numbers = [row for panel, series in drawn.items() for row in labelled(series, panel=panel)]
    return figure, numbers


def certified_figure(case: Case) -> tuple[Figure, Numbers]:
    """The warp that the audit found, beside the certified range of the forecast."""
    figure, ((warp, bound),) = new_figure(1, 2)
    years, displacement = case["warp"]["x"], case["warp"]["displacement"]
    warp.axhline(0, color=panels.ORIGINAL, linewidth=1.1)
    warp.plot(years, displacement, color=panels.ALTERNATIVE)
    warp.set(xlabel="Year", ylabel="g(t) − t (years)", xmargin=0)
    warp.set_title(f"{_title(case)}:\nthe warp of time")
    numbers: Numbers = [{"panel": "warp", "series": "alternative", "x": years, "y": displacement}]
    numbers += labelled(certified.draw_range(bound, case), panel="range")
    bound.set_ylabel(f"Peak of {case['year']} (ppm)")
    panels.add_legend(figure, certified.handles())
    return figure, numbers


def _title(case: Case) -> str:
    return f"Mauna Loa, {case['kernel']} kernel, n = {len(case['observed']['x'])}"


def _draw_forecast(axes: Axes, case: Case, *, since: float, markersize: float) -> Numbers:
    numbers = panels.draw_posteriors(axes, case, since)
    months = panels.points_since(case["held_out"], since)
    axes.plot(months["x"], months["y"], "o", color=INK, markersize=markersize, **HELD_OUT_STYLE)
    axes.set(xlabel="Year", ylabel=PPM, xlim=(since, case["year"] + 1))
    return [*numbers, {"series": "held out", **months}]


def _draw_seasons(axes: Sequence[Axes], case: Case) -> Numbers:
    """The paper's check by eye: each pair of draws must peak in the same months."""
    draws, shown = case["draws"], slice(-12 * SEASON_YEARS, None)
    years = np.asarray(draws["x"])[6:-6][shown]
    numbers: Numbers = []
    for pair, panel in enumerate(axes):
        seasons = {kernel: seasonal_part(draws[kernel][pair]) for kernel in panels.KERNEL_COLOURS}
        for kernel, season in seasons.items():
            colour, width = panels.KERNEL_COLOURS[kernel], panels.KERNEL_WIDTHS[kernel]
            panel.plot(years, season[shown], color=colour, linewidth=width)
            numbers.append({"series": kernel, "pair": pair + 1, "x": years, "y": season[shown]})
        correlation = np.corrcoef(seasons["original"], seasons["alternative"])[0, 1]
        numbers.append({"series": "correlation", "pair": pair + 1, "y": correlation})
        panel.set_title(f"Seasons of pair {pair + 1}\nCorrelation {correlation:.4f}")
        panel.set(xlabel="Year", xmargin=0)
        panel.locator_params(axis="x", integer=True)
    axes[0].set_ylabel("Seasonal part (ppm)")
    return numbers


def draw(case: Case, repeats: list[Case]) -> Iterator[Drawn]:
    """The audit, its certificate and its six histograms."""
    setting = (
        f"The GP is trained on the CO₂ at Mauna Loa before {case['train_before']} "
        f"({case['source']}). The decision is whether its posterior mean reaches "
        f"{case['threshold']:g} ppm in {case['year']}. The alternative kernel sees a warped time "
        "in all but its periodic factor."
    )
    key = (
        f"Bands hold 90%. {panels.describe_test(case)} Each pair of prior draws shares its random "
        "numbers. The bottom row takes the moving yearly mean out of each draw, to show whether "
        "the two keep the same seasonal phase. Their correlation is over all the years."
    )
    figure, numbers = audit_figure(case, repeats)
    yield Drawn(figure, [setting, key], numbers, shows_repeats=True)
    figure, numbers = certified_figure(case)
    band = f"{certified.CAPTION} The warped kernel on the left need not be one of them."
    yield Drawn(figure, [setting, band], numbers)
    yield distances.draw({_title(case): case}, setting)


if __name__ == "__main__":
    run(figure_job(draw))
