import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern

from reproduce.datasets import regressions
from reproduce.experiments.stephenson import calibration
from reproduce.experiments.stephenson.calibration_cases import Decision, Model, decisions
from reproduce.figures.stephenson import calibration as picture
from reproduce.files import read_json
from shiftcert import gp

pytestmark = pytest.mark.slow


def test_a_refit_flips_a_decision_only_by_crossing_its_threshold():
    """Each threshold is a share of how far scikit-learn moves the mean under a rougher kernel."""
    x, at = np.arange(6.0)[:, None], np.array([6.0])
    y = np.sin(x[:, 0])
    ((mean,), (deviation,)), ((moved,), _) = (
        GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None).fit(x, y).predict([at], True)
        for kernel in (RBF(2), Matern(2, nu=0.5))
    )
    own, refit = (
        gp.condition(x, y, f"{name}(2, amplitude=1)", {"noise": 0.1}, centre=False)
        for name in ("se", "matern12")
    )
    made = [Decision("mixed", at, share * (moved - mean) / deviation) for share in (0.9, 1.1, -0.5)]
    assert calibration.flips(own, [refit], made) == [True, False, False]


def test_a_refit_that_the_data_reject_is_left_out():
    x = np.linspace(0, 6, 30)[:, None]
    y = np.sin(x[:, 0]) + np.random.default_rng(0).normal(0, 0.01, 30)
    refits = calibration.ordinary_refits(gp.fit(x, y, "se", restarts=1), Model("Sine", "se"), 0)
    assert "rq" in refits  # the rational quadratic tends to the squared exponential
    assert "matern12" not in refits


def test_one_band_gives_each_decision_the_bound_that_a_user_gets():
    problem = regressions.load("ripple", 40, seed=0)
    model = gp.fit(problem["x"], problem["y"], "se", restarts=1)
    made = list(decisions(problem["x"], 2, seed=0))
    found = zip(
        made, calibration.thresholds(model, made), calibration.reaches(model, made), strict=True
    )
    for decision, threshold, reach in found:
        cert = gp.certify(model, at=[decision.at], threshold=threshold)
        bound = cert.upper(cert.factor) if decision.shift > 0 else cert.lower(cert.factor)
        assert cert.z_score == pytest.approx(abs(decision.shift))
        assert reach / cert.z_score == pytest.approx(
            (bound - cert.baseline) / (threshold - cert.baseline)
        )


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calibration")
    files = {"problems": folder / "problems.json", "results": folder / "results.json"}
    regressions.main(names=["line", "step"], rows=[20, 30], seed=0, problems=files["problems"])
    settings = {"decisions": 2, "refit_rows": 20, "audited_rows": 20, "audited": 1, "samples": 5}
    calibration.main(**files, settings=settings, seed=0)
    return read_json(files["results"])


def test_only_small_held_back_models_are_audited_and_refitted(results):
    rows = results["decisions"]
    audited = [(row["model"], row["kind"]) for row in rows if "paper" in row["alarms"]]
    assert audited == [("step_20", kind) for kind in ("solid", "fragile", "mixed")]
    assert {row["model"] for row in rows if "flipped" in row} == {"step_20"}
    assert len(rows) == 4 * 3 * 2
    assert [flips["decisions"] for flips in results["flips"].values()] == [1, 2]


def test_the_figure_draws_the_share_of_alarms_on_held_back_models(results):
    ((figure, _, _, _),) = picture.draw(results, [results])
    figure.draw_without_rendering()
    solid, fragile = (
        {
            label.get_text(): bar.get_width()
            for bar in axes.patches
            for label in [figure.axes[2].get_yticklabels()[round(bar.get_center()[1])]]
        }
        for axes in figure.axes[2:4]
    )
    assert (solid["Certificate, 30 rows"], fragile["Certificate, 30 rows"]) == (0, 100)
    assert (solid["z-score, 20 rows"], fragile["z-score, 20 rows"]) == (0, 100)
    assert len(solid) == 6
