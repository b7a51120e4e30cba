"""What each GP figure draws is compared with the results that it was given."""

import subprocess
import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

from reproduce.figures.stephenson import (
    calibration,
    co2,
    distances,
    grid,
    heart_rate,
    mnist,
    panels,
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


def case(verdict, distance, **fields):
    test = {"value": distance, "cutoff": 2.0, "samples": [0.0, 0.5, 1.0, 3.0]}
    tests = dict.fromkeys(distances.TITLES, test)
    return {"verdict": verdict, "reached": True, "distances": tests} | fields


def pictured(x, **fields):
    def curves(level):
        return {"mean": [level] * 3, "lower": [level - 5] * 3, "upper": [level + 5] * 3}

    return case("non-robust", 1.0, baseline=120, value=130, threshold=130, at=x[-1:], size=0.3) | {
        "resampling": "20 refits",
        "certificate": CERTIFICATE,
        "observed": {"x": x[:2], "y": [118, 119]},
        "posteriors": {"x": x, "original": curves(120), "alternative": curves(130)},
        "draws": {"x": x, "original": [[1, 2, 3]], "alternative": [[2, 3, 4]]},
        "spectra": {"frequency": [0, 1], "original": [2, 1], "alternative": [3, 0.5]},
        "warp": {"x": x, "displacement": [0, 0.1, 0.4]},
        **fields,
    }


def patient(name, trend, **fields):
    return pictured([1, 2, 3], patient=name, trend=trend, simulated=True, last_bpm=119) | fields


def forecast():
    return pictured([2000, 2003.5, 2019.5], train_before=2004, year=2019) | {
        "kernel": "Automatic statistician's",
        "source": "Scripps",
        "held_out": {"x": [2019.5], "y": [128]},
    }


def calibrated():
    counts = {"paper": (9, 8), "audit": (2, 7), "certificate": (1, 10)}
    alarms = {check: {"solid": [s, 10], "fragile": [f, 10]} for check, (s, f) in counts.items()}
    auc = {"z": [0.9, 0.8, 1], "certificate": [0.8, 0.7, 0.9], "audit": [0.7, 0.6, 0.8]}
    model = {"title": "Line", "simulated": True, "inputs": 1, "n": 29}
    return {
        "factor": 1.5,
        "targets": {"solid": 0.1, "fragile": 0.75},
        "models": [model | {"name": "line", "half": "held_back"}],
        "decisions": [
            {"model": "line", "kind": kind, "max_factor": factor}
            for kind, factor in [("solid", 4), ("fragile", 1.2), ("mixed", 2), ("solid", 9)]
        ],
        "alarms": {"tuning": {}, "held_back": alarms},
        "flips": {"audited": {"decisions": 9, "flipped": 2, "auc": auc | {"paper": [0.5, 0, 1]}}},
    }


def xs(axes, marker):
    return [x for line in axes.lines if line.get_marker() == marker for x in line.get_xdata()]


def ys(axes):
    return [list(line.get_ydata()) for line in axes.lines]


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
    assert axes.patches[0].get_data().values.sum() == pytest.approx(100)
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


@pytest.mark.parametrize(
    ("distance", "title"), [(2.0, "passes"), (2.1, "fails"), ([1, 2, 3], "2 of 3 pass")]
)
def test_each_of_the_six_histograms_says_whether_it_passes(distance, title):
    figure = distances.draw({"A case": case("not-found", distance)})
    assert [axes.get_title().split(": ")[1] for axes in figure.axes] == [title] * 6


def test_the_bars_count_non_robust_data_sets_and_ticks_mark_other_seeds():
    def cases(*counts):
        groups = [(task, shift) for task in ("extrapolation", "interpolation") for shift in (-1, 1)]
        return [
            case("non-robust" if seed < count else "not-found", 1.0)
            | {"task": task, "shift": shift, "data_seed": seed}
            for (task, shift), count in zip(groups, counts, strict=True)
            for seed in range(4)
        ]

    shares = synthetic.verdicts_figure(cases(3, 2, 1, 0), [{"cases": cases(4, 1, 0, 2)}]).axes[0]
    assert [bar.get_height() for bar in shares.patches] == [3, 2, 1, 0]
    assert ys(shares) == [[4], [1], [0], [2]]


def test_each_patient_has_its_margin_and_factor_and_is_called_simulated():
    solid = case("not-found", 5.0, certificate=CERTIFICATE | {"max_factor": 7})
    cases = [patient("B", "falling", **solid), patient("A", "rising")]
    rows = np.reshape(heart_rate.verdicts_figure(cases, []).axes, (2, 4))
    assert [
        (rates.get_yticklabels()[0].get_text(), *xs(margin, "o"), *xs(factor, "o"))
        for rates, _, margin, factor in rows
    ] == [("Simulated patient A", 0.5, 1.329), ("Simulated patient B", 2.5, 7)]
    assert [axes.get_title("left")[:6] for axes in rows[:, 2:].flat] == [
        *("1 of 1", "0 of 1"),
        *("0 of 1", "1 of 1"),
    ]


def test_the_forecast_shows_both_means_the_warp_and_the_certified_range():
    means, *_, warp, _, certified = co2.audit_figure(forecast(), []).axes
    assert ys(means) == [[120] * 3, [130] * 3, [118, 119], [128], [130] * 2]
    assert ys(warp)[1] == [0, 0.1, 0.4]
    outline = {tuple(point) for point in certified.collections[0].get_paths()[0].vertices}
    assert outline == {(1, 120), (2, 100), (2, 150), (3, 90), (3, 170)}
    assert certified.get_title().endswith("factor of 1.32")


def test_the_calibration_shows_factors_alarms_and_aucs():
    axes = {a.get_label(): a for a in calibration.calibration_figure(calibrated(), []).axes}
    assert xs(axes["factors"], "o") == [4, 9, 1.2]
    assert "simulated" in axes["factors"].get_yticklabels()[0].get_text()
    assert [bar.get_width() for bar in axes["solid"].patches] == [90, 20, 10]
    assert [bar.get_width() for bar in axes["fragile"].patches] == [80, 70, 100]
    names = [label.get_text() for label in axes["flips"].get_yticklabels()]
    assert dict(zip(names, xs(axes["flips"], "o"), strict=True)) == {
        "Paper's test": 0.5,
        "Our audit": 0.7,
        "Certificate": 0.8,
        "z-score": 0.9,
    }


def test_a_flip_shows_its_outputs_and_the_title_counts_every_seed():
    flip = {"verdict": "non-robust", "distances": {"wasserstein": 0.1}, "label": 1}
    flip |= {"prediction": 1, "warped_prediction": 0, "others_changed": 0.02, "other_images": 50}
    flip |= {"outputs": [-0.1, 0.8], "warped_outputs": [0.9, -0.1]}
    flip |= {"image": np.eye(2), "warped_image": np.eye(2) + 0.25}
    results = case("", [0.1], flips=[flip], train_images=100)
    figure = mnist.audit_figure(results, [{"flips": [flip | {"verdict": "not-found"}]}])
    assert (figure.axes[2].images[0].get_array() == 0.25).all()
    assert [bar.get_height() for bar in figure.axes[3].patches] == [-0.1, 0.8, 0.9, -0.1]
    assert figure.axes[-1].get_title().startswith("1 of 2")


def test_the_grid_has_the_weight_variance_across():
    values = [[0.1, 0.2], [0.3, 0.4]]  # a row for each weight variance
    stored = dict.fromkeys(["wasserstein", "train_accuracy", "test_accuracy"], values)
    stored |= {"weight_variances": [1.4, 1.5], "bias_variances": [0.2, 0.3]}
    results = {"hyperparameters": [1.45, 0.25], "train_images": 10, "test_images": 10}
    mesh = grid.draw(results | {"grid": stored}).axes[1].collections[0]
    assert mesh.get_array().tolist() == [[10, 30], [20, 40]]


@slow
@pytest.mark.parametrize(
    ("job", "results"),
    [
        (co2, forecast()),
        (co2, forecast() | {"verdict": "not-found"}),
        (calibration, calibrated()),
        (heart_rate, {"cases": [patient("A", "rising"), patient("B", "falling", reached=False)]}),
    ],
)
def test_nothing_is_clipped(job, results):
    for figure, _, _ in job.draw(results | {"hours_ahead": 1.5}, []):
        figure.draw_without_rendering()
        drawn, page = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
        assert page.contains(*drawn.min)
        assert page.contains(*drawn.max)
        for axes in figure.axes:
            for text in (axes.title, axes.xaxis.label):
                assert (
                    0
                    <= text.get_window_extent().x0
                    <= text.get_window_extent().x1
                    <= figure.bbox.x1
                )


@slow
def test_captions_have_the_papers_number_and_the_seeds_that_are_drawn(tmp_path):
    first, second = tmp_path / "7.json", tmp_path / "8.json"
    for path in (first, second):
        write_result(path, forecast(), seed=int(path.stem), confidence=None)
    png = [tmp_path / "audit.png", tmp_path / "distances.png"]
    figure_job(co2.draw)(
        results=first,
        repeats=[second],
        png=png,
        headings=["Figure 5.", "Figure 16."],
        notes=[],
        mark="",
    )
    audit, histograms = (path.with_suffix(".caption.txt").read_text() for path in png)
    assert audit.startswith("Figure 5.")
    assert "Seeds 7, 8." in audit
    assert "Seed 7." in histograms
