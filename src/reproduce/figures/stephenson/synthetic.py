"""Extrapolation against interpolation on synthetic data: one data set, and all the verdicts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reproduce.figures.saving import save
from reproduce.figures.stephenson import panels
from reproduce.figures.style import GREEN, PURPLE, new_figure
from reproduce.files import read_json
from reproduce.job import run

TASK_COLOURS = {"extrapolation": PURPLE, "interpolation": GREEN}


def verdicts_figure(cases: Sequence[panels.Case]) -> Figure:
    figure, ((shares, distances),) = new_figure(1, 2, height=2.7)
    shifts = sorted({case["shift"] for case in cases})
    for offset, (task, colour) in zip((-0.2, 0.2), TASK_COLOURS.items(), strict=True):
        for position, shift in enumerate(shifts):
            group = [case for case in cases if (case["task"], case["shift"]) == (task, shift)]
            found = sum(case["verdict"] == "non-robust" for case in group)
            bar = shares.bar(position + offset, found, 0.38, color=colour)
            shares.bar_label(bar, [f"{found}"], padding=1, size=7)
            spread = position + offset + np.linspace(-0.1, 0.1, len(group))
            for x, case in zip(spread, group, strict=True):
                marker = "o" if case["reached"] else "x"
                distances.plot(x, panels.relative_distance(case), marker, color=colour, ms=2.8)
    data_sets = len({case["data_seed"] for case in cases})
    shares.set(title="Non-robust verdicts", ylabel=f"Data sets, of {data_sets}")
    shares.set_ylim(0, 1.08 * data_sets)
    shares.locator_params(axis="y", integer=True)
    distances.axhline(1, **panels.CUTOFF_STYLE)
    distances.set(title="Each audit; below the line passes", yscale="log")
    distances.set_ylabel("2-Wasserstein distance / cut-off")
    panels.label_logarithms(distances.yaxis)
    for axes in (shares, distances):
        axes.set_xticks(range(len(shifts)), [f"{shift:+g}".replace("-", "−") for shift in shifts])
        axes.set_xlabel("Shift of the posterior mean (standard deviations)")
        axes.grid(visible=False, axis="x")
    handles = [
        *(Patch(color=colour, label=task.capitalize()) for task, colour in TASK_COLOURS.items()),
        Line2D([], [], label="Cut-off", **panels.CUTOFF_STYLE),
    ]
    if not all(case["reached"] for case in cases):
        handles.append(panels.unreached_handle())
    panels.add_legend(figure, handles)
    return figure


def main(*, results: Path, png: list[Path], notes: list[str]) -> None:
    """Draw the pictured audits, their six histograms, and the verdicts, in that order."""
    cases = read_json(results)["cases"]
    pictured = [case for case in cases if "posteriors" in case]
    first = pictured[0]
    resampling = f"Other hyperparameters: {first['resampling']}."
    setting = (
        f"Synthetic data, n = {len(first['observed']['x'])}, data seed {first['data_seed']}. The "
        f"threshold is {first['shift']:g} standard deviation above the fitted mean. {resampling}"
    )
    audits = panels.spectral_figure(
        {f"{case['task'].capitalize()} at x = {case['at'][0]:.2f}": case for case in pictured},
        x="x",
        y="y",
        frequency="Angular frequency",
    )
    distances = panels.distances_figure({case["task"].capitalize(): case for case in pictured})
    key = f"Bands hold 90%; diamonds mark the means that are compared. {panels.READ_THE_DRAWS}"
    figures = [
        (audits, f"{setting} {key}"),
        (distances, setting),
        (
            verdicts_figure(cases),
            f"Synthetic data, n = {len(first['observed']['x'])}. {resampling}",
        ),
    ]
    for (figure, note), path in zip(figures, png, strict=True):
        save(figure, path, caption=[note, *notes], results=[results])


if __name__ == "__main__":
    run(main)
