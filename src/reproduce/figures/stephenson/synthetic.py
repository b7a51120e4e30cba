"""Extrapolation against interpolation on synthetic data: one data set, and all the verdicts."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from reproduce.figures.stephenson import distances, panels, spectral
from reproduce.figures.stephenson.figure_job import Drawn, figure_job
from reproduce.figures.style import GREEN, PURPLE, new_figure
from reproduce.job import run

TASK_COLOURS = {"extrapolation": PURPLE, "interpolation": GREEN}


def verdicts_figure(cases: Sequence[panels.Case], repeats: Sequence[panels.Case]) -> Figure:
    """How many data sets are non-robust at each shift, and by what margin."""
    figure, ((shares, margins),) = new_figure(1, 2, height=2.7)
    shifts = sorted({case["shift"] for case in cases})
    for offset, (task, colour) in zip((-0.2, 0.2), TASK_COLOURS.items(), strict=True):
        for position, shift in enumerate(shifts):
            group, *others = (
                [case for case in seed if (case["task"], case["shift"]) == (task, shift)]
                for seed in (cases, *(repeat["cases"] for repeat in repeats))
            )
            bar = shares.bar(position + offset, panels.count_non_robust(group), 0.38, color=colour)
            shares.bar_label(bar, padding=1, size=7)
            for found in map(panels.count_non_robust, others):
                shares.plot(position + offset, found, **panels.REPEAT_STYLE | {"marker": "_"})
            spread = position + offset + np.linspace(-0.1, 0.1, len(group))
            for x, case in zip(spread, group, strict=True):
                marker = "o" if case["reached"] else "x"
                margins.plot(x, panels.relative_distance(case), marker, color=colour, ms=2.8)
    data_sets = len({case["data_seed"] for case in cases})
    shares.set(title="Non-robust verdicts", ylabel=f"Data sets, of {data_sets}")
    shares.set_ylim(0, 1.08 * data_sets)
    shares.locator_params(axis="y", integer=True)
    margins.axhline(1, **panels.CUTOFF_STYLE)
    margins.set(title="Each audit; below the line passes", yscale="log")
    margins.set_ylabel("2-Wasserstein distance / cut-off")
    panels.label_logarithms(margins.yaxis)
    for axes in (shares, margins):
        axes.set_xticks(range(len(shifts)), [f"{shift:+g}".replace("-", "−") for shift in shifts])
        axes.set_xlabel("Shift of the posterior mean (standard deviations)")
        axes.grid(visible=False, axis="x")
    handles = [
        *(Patch(color=colour, label=task.capitalize()) for task, colour in TASK_COLOURS.items()),
        Line2D([], [], label="Cut-off", **panels.CUTOFF_STYLE),
        *panels.repeat_handles(repeats, marker="_"),
    ]
    if not all(case["reached"] for case in cases):
        handles.append(panels.unreached_handle())
    panels.add_legend(figure, handles)
    return figure


def draw(results: panels.Case, repeats: list[panels.Case]) -> Iterator[Drawn]:
    """The pictured audits, their six histograms, and the verdicts."""
    cases = results["cases"]
    pictured = [case for case in cases if "posteriors" in case]
    first = pictured[0]
    data = f"A squared-exponential GP on {len(first['observed']['x'])} points of a noisy line."
    setting = (
        f"{data} The threshold is {first['shift']:g} standard deviation above the posterior mean. "
        "The first data set is shown, whatever its verdicts."
    )
    test = panels.describe_test(first)
    line = f"Noisy line, n = {len(first['observed']['x'])}"
    titled = {f"{line}, {case['task']} at {case['at'][0]:.2f}": case for case in pictured}
    audits = spectral.draw(titled, x="x", y="y", frequency="Angular frequency")
    yield Drawn(audits, [setting, spectral.CAPTION, test])
    yield Drawn(distances.draw(titled), [setting, distances.CAPTION])
    repeated = f"{data} The paper shows one data set; here are several, at several thresholds."
    yield Drawn(verdicts_figure(cases, repeats), [repeated, test], shows_repeats=True)


if __name__ == "__main__":
    run(figure_job(draw))
