"""What each GP figure draws is compared with the results that it was given."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from reproduce.figures.saving import tidy
from reproduce.figures.stephenson import (
    co2,
    distances,
    grid,
    heart_rate,
    mnist,
    panels,
    patients,
    synthetic,
)
from reproduce.figures.stephenson.figure_job import figure_job
from reproduce.results import write_result

slow = pytest.mark.slow
CERTIFICATE = {
    "max_factor": 1.329,
    "required": 1.5,
    "factors": [1, 2, 3],
    "lower": [120, 100, 90],
    "upper": [120, 150, 170],
}
MONTHS = 2000 + (np.arange(240) + 0.5) / 12


def case(verdict, distance, cutoff=2.0, **fields):
    test = {"value": distance, "cutoff": cutoff, "samples": [0.0, 0.5, 1.0, 3.0]}
    tests = dict.fromkeys(distances.TITLES, test)
    judged = {"verdict": verdict, "reached": True, "resampling": "20 refits", "distances": tests}
    return judged | fields


def pictured(x, **fields):
    def curves(level):
        levels = {"mean": level, "lower": level - 5, "upper": level + 5}
        return {name: [value] * len(x) for name, value in levels.items()}

    return case("non-robust", 1.0, baseline=120, value=130, threshold=130, at=x[-1:], size=0.3) | {
        "certificate": CERTIFICATE,
        "observed": {"x": x[:2], "y": [118, 119]},
        "posteriors": {"x": x, "original": curves(120), "alternative": curves(130)},
        "draws": {"x": x, "original": [x], "alternative": [x]},
        "spectra": {"frequency": [0, 1], "original": [2, 1], "alternative": [3, 0.5]},
        "warp": {"x": x, "displacement": [0.4] * len(x)},
        **fields,
    }


def patient(name, trend, **fields):
    second = case("non-robust", 1.0, cutoff=10, resampling="20 Laplace draws")
    about = {"patient": name, "trend": trend, "simulated": True}
    return pictured([1, 2, 3], second_judgement=second, **about) | fields


def forecast(lag=0.0):
    """Its draws have steep trends, and the alternative's seasons come ``lag`` years late."""
    draws = {
        "x": MONTHS,
        "original": [30 * MONTHS + np.sin(2 * np.pi * MONTHS)],
        "alternative": [40 * MONTHS + np.sin(2 * np.pi * (MONTHS - lag))],
    }
    return pictured(MONTHS, train_before=2004, year=2019, draws=draws) | {
        "kernel": "Automatic statistician's",
        "source": "Scripps",
        "held_out": {"x": [2019.5], "y": [128]},
    }


def xs(axes):
    return [x for points in axes.collections for x, _ in points.get_offsets()]


def ys(axes):
    return [list(line.get_ydata()) for line in axes.lines]


def heights(axes):
    return [bar.get_height() for bars in axes.containers for bar in bars]


@slow
def test_gp_figures_and_findings_need_no_torch():
    jobs = ["co2", "heart_rate", "mnist", "synthetic", "calibration"]
    names = ["findings.stephenson.assess", *(f"figures.stephenson.{job}" for job in jobs)]
    imports = ", ".join(f"reproduce.{name}" for name in names)
    script = f"import sys; sys.path[:] = {sys.path!r}; import {imports}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert not {b"torch", b"shiftcert"} & set(loaded.stdout.split())


def test_a_histogram_keeps_every_sample_and_both_lines_in_view():
    axes = Figure().subplots()
    panels.draw_histogram(axes, case("not-found", 500.0)["distances"]["kl"])
    # The outline of 30 bins encloses 100% times the width of one.
    x, y = axes.collections[0].get_paths()[0].vertices.T
    assert abs(np.trapezoid(y, np.log(x))) == pytest.approx(100 * np.ptp(np.log(x)) / 30)
    assert [line.get_xdata()[0] for line in axes.lines] == [500, 2]
    assert axes.get_xlim()[1] > 500


@pytest.mark.parametrize(
    ("low", "high"), [(1, 3), (1.1, 9), (0.2, 50), (3, 4e4), (2e-6, 4e-5), (1e-7, 1e6)]
)
def test_a_log_axis_of_any_span_has_a_few_distinct_labels(low, high):
    axes = Figure().subplots(subplot_kw={"xscale": "log", "xlim": (low, high)})
    panels.label_logarithms(axes.xaxis)
    shown = [t.get_text() for t in axes.get_xticklabels() if low <= t.get_position()[0] <= high]
    assert 2 <= len(shown) == len(set(shown)) <= 7


def test_each_of_the_six_histograms_says_whether_it_passes():
    values = [2.0, 2.1, [1, 2, 3]] * 2
    tests = {
        name: case("", value)["distances"][name]
        for name, value in zip(distances.TITLES, values, strict=True)
    }
    figure = distances.draw({"A case": {"distances": tests}}, "").figure
    titles = [axes.get_title().split(": ")[1] for axes in figure.axes]
    assert titles == ["passes", "fails", "2 of 3 pass"] * 2


@pytest.mark.parametrize("has_paper_data", [True, False], ids=["now", "version 0.2"])
def test_the_bars_count_only_the_other_data_sets_and_ticks_mark_other_seeds(has_paper_data):
    def cases(*counts):
        groups = [(task, shift) for task in ("extrapolation", "interpolation") for shift in (-1, 1)]
        return [
            case("non-robust" if seed < count else "not-found", 1.0)
            | {"task": task, "shift": shift, "data_seed": seed}
            for (task, shift), count in zip(groups, counts, strict=True)
            for seed in range(4)
        ]

    first = cases(3, 2, 1, 0)
    if has_paper_data:
        first.append(first[0] | {"paper_data": True, "centred": True, "data_seed": 1234})
    figure, _ = synthetic.verdicts_figure(first, [{"cases": cases(4, 1, 0, 2)}])
    centred, uncentred, others, counts = figure.axes
    assert [len(xs(axes)) for axes in (centred, uncentred, others)] == [has_paper_data, 0, 16]
    assert heights(counts) == [3, 2, 1, 0]
    assert [y for ticks in counts.collections for _, y in ticks.get_offsets()] == [4, 0, 1, 2]


def test_each_patient_has_a_margin_for_each_resampler_and_is_called_simulated():
    solid = case("not-found", 5.0, certificate=CERTIFICATE | {"max_factor": 7})
    cases = [patient("B", "falling", **solid), patient("A", "rising")]
    figure, numbers = patients.draw(cases, [{"cases": cases}])
    rows = np.reshape(figure.axes, (2, 4))
    assert [row[0].get_yticklabels()[0].get_text() for row in rows] == [
        "Simulated A",
        "Simulated B",
    ]
    assert [x for axes in rows[:, 1:].flat for x in xs(axes)] == [0.5, 0.1, 1.329, 2.5, 0.1, 7]
    assert [axes.get_title("left")[0] for axes in rows[:, 1:].flat] == list("110011")
    assert len(tidy(numbers)) == 8


@pytest.mark.parametrize("resamplers", [2, 1], ids=["now", "version 0.2"])
def test_a_pictured_patient_has_a_verdict_for_each_resampler(resamplers):
    falling = patient("B", "falling", **case("not-found", 5.0))
    if resamplers == 1:
        del falling["second_judgement"]
    audit, *_ = heart_rate.draw({"cases": [falling], "hours_ahead": 1.5}, [])
    verdicts = [axes.get_title().split(": ")[1] for axes in audit.figure.axes[3:]]
    assert verdicts == ["non-robustness not found", "non-robust"][:resamplers]


@pytest.mark.parametrize("lag", [0, 1 / 6, 1 / 2])
def test_the_seasons_of_two_draws_are_compared_without_their_trends(lag):
    """Two sines that are an angle apart have its cosine as their correlation."""
    figure, numbers = co2.audit_figure(forecast(lag), [])
    table = tidy(numbers).query("panel == 'seasons'").set_index("series")
    assert table.loc["correlation", "y"] == pytest.approx(np.cos(2 * np.pi * lag), abs=1e-6)
    years, season = figure.axes[-1].lines[0].get_data()
    assert season == pytest.approx(np.sin(2 * np.pi * years), abs=1e-6)


def test_the_certified_range_is_drawn_and_its_factor_rounded_down():
    warp, certified = co2.certified_figure(forecast())[0].axes
    assert set(ys(warp)[1]) == {0.4}
    outline = {tuple(point) for point in certified.collections[0].get_paths()[0].vertices}
    assert outline == {(1, 120), (2, 100), (2, 150), (3, 90), (3, 170)}
    assert certified.get_title().endswith("factor of 1.32")


def test_a_flip_shows_its_outputs_and_the_title_counts_every_seed():
    flip = {"verdict": "non-robust", "distances": {"wasserstein": 0.1}, "label": 1}
    flip |= {"prediction": 1, "warped_prediction": 0, "others_changed": 0.02, "other_images": 50}
    flip |= {"outputs": [-0.1, 0.8], "warped_outputs": [0.9, -0.1]}
    flip |= {"image": np.eye(2), "warped_image": np.eye(2) + 0.25}
    results = case("", [0.1], flips=[flip], train_images=100)
    figure, _ = mnist.audit_figure(results, [{"flips": [flip | {"verdict": "not-found"}]}])
    assert (figure.axes[2].images[0].get_array() == 0.25).all()
    assert heights(figure.axes[3]) == [-0.1, 0.8, 0.9, -0.1]
    assert figure.axes[-1].get_title().startswith("1 of 2")


def test_the_grid_has_the_weight_variance_across():
    values = [[0.1, 0.2], [0.3, 0.4]]  # a row for each weight variance
    stored = dict.fromkeys(["wasserstein", "train_accuracy", "test_accuracy"], values)
    stored |= {"weight_variances": [1.4, 1.5], "bias_variances": [0.2, 0.3]}
    results = {"hyperparameters": [1.45, 0.25], "train_images": 10, "test_images": 10}
    mesh = grid.draw(results | {"grid": stored}, "").figure.axes[1].collections[0]
    assert mesh.get_array().tolist() == [[10, 30], [20, 40]]


@slow
@pytest.mark.parametrize(
    ("job", "results"),
    [
        (co2, forecast() | {"verdict": "not-found"}),
        (heart_rate, {"cases": [patient("A", "rising"), patient("B", "falling", reached=False)]}),
    ],
)
def test_nothing_is_clipped(job, results):
    for drawn in job.draw(results | {"hours_ahead": 1.5}, []):
        figure = drawn.figure
        figure.draw_without_rendering()
        box, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
        assert page.contains(*box.min)
        assert page.contains(*box.max)
        for axes in figure.axes:
            for text in (axes.title, axes.xaxis.label):
                extent = text.get_window_extent()
                assert 0 <= extent.x0 <= extent.x1 <= figure.bbox.x1


@slow
def test_a_job_writes_the_papers_number_the_seeds_and_the_numbers_that_it_draws(tmp_path):
    first, second = tmp_path / "7.json", tmp_path / "8.json"
    for path in (first, second):
        write_result(path, forecast(), seed=int(path.stem), confidence=None)
    png = [tmp_path / f"{name}.png" for name in ("audit", "ours", "distances")]
    headings = ["Figure 5.", "Ours.", "Figure 16."]
    job = figure_job(co2.draw)
    job(results=first, repeats=[second], png=png, headings=headings, notes=[], mark="")
    audit, ours, _ = (path.with_suffix(".caption.txt").read_text() for path in png)
    assert audit.startswith("Figure 5.")
    assert "Seeds 7, 8." in audit
    assert "Seed 7." in ours
    assert "certificate" not in audit
    year = pd.read_csv(tmp_path / "audit.csv").query("panel == 'last year'")
    assert year.query("series == 'alternative'")["y"].tolist() == [130] * 12
