import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

from reproduce.figures.stephenson import heart_rate as gp_heart_rate
from reproduce.figures.stephenson import panels as gp_panels
from reproduce.figures.stephenson import synthetic as gp_synthetic


def case(verdict, distance, **fields):
    test = {"value": distance, "cutoff": 2.0, "samples": [0.0, 0.5, 1.0, 3.0]}
    distances = dict.fromkeys(gp_panels.DISTANCE_TITLES, test)
    return {"verdict": verdict, "reached": True, "distances": distances} | fields


def test_gp_figures_and_findings_need_no_torch():
    modules = [f"figures.stephenson.{name}" for name in ("co2", "heart_rate", "mnist", "synthetic")]
    imports = ", ".join(f"reproduce.{name}" for name in [*modules, "findings.stephenson"])
    script = f"import sys; sys.path[:] = {sys.path!r}; import {imports}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert not {b"torch", b"shiftcert"} & set(loaded.stdout.split())


def test_a_histogram_keeps_every_sample_and_both_lines_in_view():
    axes = Figure().subplots()
    gp_panels.draw_histogram(axes, case("not-found", 500.0)["distances"]["kl"])
    assert axes.patches[0].get_data().values.sum() == pytest.approx(100)
    assert [line.get_xdata()[0] for line in axes.lines] == [500, 2]
    assert axes.get_xlim()[1] > 500


@pytest.mark.parametrize(
    ("low", "high"), [(1.1, 9), (0.2, 50), (3, 4e4), (2e-6, 4e-5), (1e-7, 1e6)]
)
def test_a_log_axis_of_any_span_has_a_few_distinct_labels(low, high):
    axes = Figure().subplots(subplot_kw={"xscale": "log", "xlim": (low, high)})
    gp_panels.label_logarithms(axes.xaxis)
    shown = [t.get_text() for t in axes.get_xticklabels() if low <= t.get_position()[0] <= high]
    assert 2 <= len(shown) == len(set(shown)) <= 7


@pytest.mark.parametrize(
    ("distance", "title"), [(2.0, "passes"), (2.1, "fails"), ([1, 2, 3], "2 of 3 pass")]
)
def test_each_of_the_six_histograms_says_whether_it_passes(distance, title):
    figure = gp_panels.distances_figure({"A case": case("not-found", distance)})
    assert [axes.get_title().split(": ")[1] for axes in figure.axes] == [title] * 6


def test_the_bars_count_non_robust_data_sets():
    counts = {("extrapolation", -1): 3, ("extrapolation", 1): 2, ("interpolation", -1): 1}
    cases = [
        case("non-robust" if seed < counts.get((task, shift), 0) else "not-found", 1.0)
        | {"task": task, "shift": shift, "data_seed": seed}
        for task in ("extrapolation", "interpolation")
        for shift in (1, -1)
        for seed in range(4)
    ]
    bars = gp_synthetic.verdicts_figure(cases).axes[0].patches
    assert [bar.get_height() for bar in bars] == [3, 2, 1, 0]


def test_simulated_patients_are_labelled_so():
    rates = {"baseline": 90, "last_bpm": 80, "threshold": 130, "size": 1, "simulated": True}
    cases = [
        case("not-found", 5.0, patient="B", trend="falling", **rates),
        case("non-robust", 1.0, patient="A", trend="rising", **rates),
    ]
    rows = np.reshape(gp_heart_rate.verdicts_figure(cases).axes, (2, 3))
    assert [(row[0].get_yticklabels()[0].get_text(), row[2].get_title("left")) for row in rows] == [
        ("Simulated patient A", "1 of 1 non-robust"),
        ("Simulated patient B", "0 of 1 non-robust"),
    ]
