import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern

from reproduce.datasets import regressions
from reproduce.experiments.stephenson import calibration
from reproduce.experiments.stephenson.calibration_cases import Decision, Model
from reproduce.files import read_json
from shiftcert import gp

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("share", "flipped"), [(0.9, True), (1.1, False), (-0.5, False)])
def test_a_refit_flips_a_decision_only_by_crossing_its_threshold(share, flipped):
    """The threshold is a share of how far scikit-learn moves the mean under a rougher kernel."""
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
    decision = Decision("mixed", at, share * (moved - mean) / deviation)
    assert calibration.check(decision, own, [refit], None, 0)["flipped"] == flipped


def test_a_refit_that_the_data_reject_is_left_out():
    x = np.linspace(0, 6, 30)[:, None]
    y = np.sin(x[:, 0]) + np.random.default_rng(0).normal(0, 0.01, 30)
    fits = calibration.fit_families(x, y, Model("Sine", "se"), seed=0)
    assert {"se", "rq"} <= set(fits)  # the rational quadratic tends to the squared exponential
    assert "matern12" not in fits


@pytest.mark.parametrize(("at", "shift", "search"), [(2.5, 5, None), (6, -1, "spectral")])
def test_sharing_the_warps_gives_the_audits_that_a_user_gets(at, shift, search):
    model = gp.fit(*regressions.noisy_line(np.random.default_rng(0)), "se", restarts=1)
    (mean,), (deviation,) = model.predict([at])
    question = {"at": [at], "threshold": mean + shift * deviation, "samples": 20}
    shared = calibration.both_audits(model, **question)
    paper, ours = gp.audit(model, **question, test="paper"), gp.audit(model, **question)
    assert shared["paper"].to_dict() == paper.to_dict()
    assert shared["audit"].verdict == ours.verdict
    assert calibration._risk(shared["audit"]) == calibration._risk(ours)
    assert search == (ours.perturbation if ours.interchangeable and ours.crossed else None)


def test_the_job_audits_some_decisions_and_certifies_more(tmp_path):
    files = {"problems": tmp_path / "problems.json", "results": tmp_path / "results.json"}
    regressions.main(names=["line"], seed=0, problems=files["problems"])
    calibration.main(**files, settings={"audited": 1, "mixed": 3, "samples": 20}, seed=0)
    results = read_json(files["results"])
    assert [(row["kind"], len(row["alarms"])) for row in results["decisions"]] == [
        ("solid", 3),
        ("fragile", 3),
        ("mixed", 3),
        ("mixed", 1),
        ("mixed", 1),
    ]
    certificate = results["alarms"]["tuning"]["certificate"]
    assert (certificate["solid"], certificate["fragile"]) == ([0, 1], [1, 1])
    assert results["alarms"]["held_back"] == {}
    assert [flips["decisions"] for flips in results["flips"].values()] == [1, 3]
