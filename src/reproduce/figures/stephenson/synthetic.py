"""Extrapolation against interpolation on synthetic data: the paper's, and all the verdicts."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reproduce.figures.stephenson import distances, panels, spectral
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import GREEN, INK, PURPLE, new_figure
from reproduce.job import run

TASK_COLOURS = {"extrapolation": PURPLE, "interpolation": GREEN}
PROVENANCE = (
    "The paper's appendix gives no seed, threshold or centring. The pictured seed is one that "
    "yields its x* of 5.29. Centred y and a threshold of +0.5 were chosen because they yield its "
    "verdicts, among 16 settings that were tried. These data are audited on the paper's "
    "frequencies, with its trapezoid rule."
)
_BY_SHIFT_AND_TASK: dict[str, Any] = {
    "x": "shift",
    "hue": "task",
    "hue_order": list(TASK_COLOURS),
    "dodge": True,
    "legend": False,
}


def _table(seeds: Sequence[Sequence[panels.Case]]) -> pd.DataFrame:
    """One row for each audit. The first seed is repeat 0."""
    return pd.DataFrame(
        {
            "repeat": repeat,
            "data_seed": case["data_seed"],
            "paper_data": case.get("paper_data", False),
            "centred": case.get("centred", False),
            "task": case["task"],
            "shift": case["shift"],
            "reached": case["reached"],
            "relative_distance": panels.relative_distance(case),
            "non_robust": case["verdict"] == "non-robust",
            "pictured": "posteriors" in case,
        }
        for repeat, cases in enumerate(seeds)
        for case in cases
    )


def verdicts_figure(
    cases: Sequence[panels.Case], repeats: Sequence[panels.Case]
) -> tuple[Figure, panels.Numbers]:
    """Every guess at the paper's setting on its data, above the verdicts on other data sets."""
    table = _table([cases, *(repeat["cases"] for repeat in repeats)])
    first = table[table["repeat"] == 0]
    shifts = sorted(set(first["shift"]))
    figure, axes = new_figure(2, 2, height=4.9)
    (centred, uncentred), (margins, counts) = axes
    own = first[first["paper_data"]]
    _draw_margins(centred, own[own["centred"]], shifts, size=5)
    _draw_margins(uncentred, own[~own["centred"]], shifts, size=5)
    _draw_margins(margins, first[~first["paper_data"]], shifts, size=3.5, alpha=0.6)
    _draw_counts(counts, table[~table["paper_data"]], shifts)
    _draw_strips(centred, own[own["pictured"]], shifts, size=6, edgecolor=INK, linewidth=1.2)

    centred.set_title("Data that match the paper's, y centred", weight="bold")
    uncentred.set_title("The same data, y not centred", weight="bold")
    margins.set_title("Other data sets, y centred", weight="bold")
    counts.set_title("Their non-robust verdicts", weight="bold")
    spread = first["relative_distance"]
    for panel in (centred, uncentred, margins):
        panel.set(ylabel="Distance / cut-off", ylim=(spread.min() / 1.5, 1.5 * max(*spread, 1)))
        panels.label_logarithms(panel.yaxis)
    for panel in axes.flat:
        panel.set_xticks(range(len(shifts)), [f"{shift:+g}".replace("-", "−") for shift in shifts])
        panel.set_xlabel("Threshold − mean (standard deviations)")
        panel.grid(visible=False, axis="x")
    handles = [
        *(Patch(color=colour, label=task.capitalize()) for task, colour in TASK_COLOURS.items()),
        Line2D([], [], label="Non-robust below", **panels.CUTOFF_STYLE),
        panels.marker_handle("Pictured", "o", INK, mfc="none", mew=1.2, markersize=6),
        *panels.unreached_handles(cases),
        *panels.repeat_handles(repeats, marker="_"),
    ]
    panels.add_legend(figure, handles)
    return figure, [dict(table.items())]


def _draw_strips(axes: Axes, audits: pd.DataFrame, shifts: list[float], **style: Any) -> None:
    if not audits.empty:
        sns.stripplot(
            audits,
            y="relative_distance",
            order=shifts,
            palette=TASK_COLOURS,
            jitter=False,
            ax=axes,
            **_BY_SHIFT_AND_TASK | style,
        )


def _draw_margins(axes: Axes, audits: pd.DataFrame, shifts: list[float], **style: Any) -> None:
    axes.set_yscale("log")
    _draw_strips(axes, audits[audits["reached"]], shifts, **style)
    _draw_strips(axes, audits[~audits["reached"]], shifts, marker="X", **style)
    axes.axhline(1, **panels.CUTOFF_STYLE)


def _draw_counts(axes: Axes, audits: pd.DataFrame, shifts: list[float]) -> None:
    counts = audits.groupby(["repeat", "shift", "task"], as_index=False)["non_robust"].sum()
    first, others = counts[counts["repeat"] == 0], counts[counts["repeat"] > 0]
    layout = _BY_SHIFT_AND_TASK | {"y": "non_robust", "order": shifts, "ax": axes}
    sns.barplot(first, palette=TASK_COLOURS, saturation=1, errorbar=None, **layout)
    for bars in axes.containers:
        axes.bar_label(bars, padding=1, size=7)  # type: ignore[arg-type]
    if not others.empty:
        ink = dict.fromkeys(TASK_COLOURS, INK)
        sns.stripplot(others, palette=ink, jitter=False, marker="_", linewidth=0.7, **layout)
    data_sets = audits.loc[audits["repeat"] == 0, "data_seed"].nunique()
    axes.set(ylabel=f"Data sets, of {data_sets}", ylim=(0, 1.1 * data_sets))
    axes.locator_params(axis="y", integer=True)


def _count_at(cases: Sequence[panels.Case], shift: float) -> str:
    others = [case for case in cases if case["shift"] == shift and not case.get("paper_data")]
    beyond, amid = ([case for case in others if case["task"] == task] for task in TASK_COLOURS)
    return (
        f"On {len(beyond)} other data sets from the same recipe, this threshold makes "
        f"{panels.count_non_robust(beyond)} extrapolations and {panels.count_non_robust(amid)} "
        "interpolations non-robust."
    )


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    """The pictured audits, their six histograms, and the verdicts."""
    cases = results["cases"]
    pictured = [case for case in cases if "posteriors" in case]
    first = pictured[0]
    rows = len(first["observed"]["x"])
    data = f"A squared-exponential GP is fitted to {rows} points of a noisy line."
    setting = (
        f"{data} The threshold is {first['shift']:g} standard deviations above the posterior mean."
    )
    found = PROVENANCE if first.get("paper_data") else ""
    titled = {
        f"Noisy line, n = {rows}, {case['task']} at {case['at'][0]:.2f}": case for case in pictured
    }
    figure, numbers = spectral.draw(titled, x="x", y="y", frequency="Angular frequency")
    key = f"{spectral.CAPTION} {panels.describe_test(first)}"
    yield Drawn(figure, [setting, key, found, _count_at(cases, first["shift"])], numbers)
    yield distances.draw(titled, setting)
    figure, numbers = verdicts_figure(cases, repeats)
    key = (
        f"{data} Each point is one audit. It shows the 2-Wasserstein distance of the alternative "
        "kernel, divided by the 95th percentile of the distances of resampled kernels."
    )
    yield Drawn(figure, [key, found], numbers, shows_repeats=True)


if __name__ == "__main__":
    run(figure_job(draw))
