from functools import partial

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel

from reproduce.datasets import co2, heart_rate
from reproduce.experiments.stephenson import cases
from reproduce.experiments.stephenson import co2 as gp_co2
from reproduce.experiments.stephenson import heart_rate as gp_heart_rate
from reproduce.experiments.stephenson import synthetic as gp_synthetic
from reproduce.job import JobError
from shiftcert import gp

pytestmark = pytest.mark.slow

QUICK = {"restarts": 1, "resampling": "laplace", "samples": 20}
MAUNA_LOA = QUICK | {"train_before": 2004, "year": 2019, "threshold": 415, "fit_restarts": 1}


def test_the_synthetic_data_are_those_of_an_independent_prototype():
    x, y = gp_synthetic.noisy_line(np.random.default_rng(0))
    assert x[[0, 24, 28]] == pytest.approx([3.1848084366072715, 3.0769255574062693, 3.1])
    assert y[[0, 28]] == pytest.approx([3.2999495161376418, 3.9040143099318687])


def test_synthetic_thresholds_are_counted_in_scikit_learns_deviations():
    x, y = gp_synthetic.noisy_line(np.random.default_rng(0))
    kernel = ConstantKernel() * RBF(2.0) + WhiteKernel()
    fitted = GaussianProcessRegressor(kernel).fit(x[:, None], y - y.mean()).kernel_
    oracle = GaussianProcessRegressor(fitted.k1, alpha=fitted.k2.noise_level, optimizer=None)
    oracle.fit(x[:, None], y - y.mean())
    means, deviations = oracle.predict([[x.max() + 0.5], [3.05]], return_std=True)
    made = gp_synthetic.audit_other_data(QUICK | {"shifts": [-1]}, data_seed=0)
    expected = y.mean() + (means[:, None] + deviations[:, None] * [-1, 0.5]).ravel()
    assert [case["threshold"] for case in made] == pytest.approx(expected, abs=2e-3)


def test_the_pictured_data_have_the_papers_points_and_frequencies():
    """Appendix B gives x* = 5.29 and 3.05, and 100 frequencies from 0 to 3.5."""
    settings = QUICK | {"shifts": [], "pictured_samples": 30}
    beyond, amid = gp_synthetic.audit_paper_data(settings, seed=0, centred=True)
    assert [*beyond["at"], *amid["at"]] == pytest.approx([5.29, 3.05], abs=0.005)
    assert beyond["spectra"]["frequency"] == pytest.approx(np.linspace(0, 3.5, 100))
    assert len(amid["distances"]["wasserstein"]["samples"]) == 30


def test_heart_rates_are_reported_in_beats_per_minute():
    """scikit-learn, given the fitted hyperparameters, is the oracle."""
    patient = heart_rate.simulate_patients(0)[0]
    record = vars(patient) | {"trend": patient.trend}
    case = gp_heart_rate.audit_patient(record, QUICK, seed=0, pictured=True)
    fitted = case["hyperparameters"]
    kernel = fitted["matern52.amplitude"] ** 2 * Matern(fitted["matern52.lengthscale"], nu=2.5)
    kernel += fitted["se.amplitude"] ** 2 * RBF(fitted["se.lengthscale"])
    oracle = GaussianProcessRegressor(
        kernel, alpha=fitted["noise"] ** 2, normalize_y=True, optimizer=None
    ).fit(np.c_[patient.hours], np.log(patient.bpm))
    (mean,), (deviation,) = oracle.predict([[33.5]], return_std=True)
    assert case["baseline"] == pytest.approx(np.exp(mean + 1.644854 * deviation), rel=1e-4)
    assert case["threshold"] == pytest.approx(130)
    assert case["observed"]["y"] == pytest.approx(patient.bpm)
    # One alternative kernel is judged against both resamplers, each by its own 95th percentile.
    first, second = (j["distances"]["wasserstein"] for j in (case, case["second_judgement"]))
    assert first["value"] == second["value"]
    assert first["cutoff"] != second["cutoff"]
    assert second["cutoff"] == pytest.approx(np.percentile(second["samples"], 95))
    # Twice the kernel is within a factor of 2; the range meets the alarm at the certified one.
    certificate = case["certificate"]
    lower, upper = (
        partial(np.interp, xp=certificate["factors"], fp=certificate[side])
        for side in ("lower", "upper")
    )
    oracle.set_params(kernel=2 * kernel).fit(np.c_[patient.hours], np.log(patient.bpm))
    (mean,), (deviation,) = oracle.predict([[33.5]], return_std=True)
    assert lower(2) < np.exp(mean + 1.644854 * deviation) < upper(2)
    assert upper(certificate["max_factor"]) == pytest.approx(130, abs=0.05)


@pytest.mark.parametrize(
    ("trends", "pictured"),
    [
        (["other", "falling", "rising", "rising", "falling"], {1, 2}),
        (["other", "rising"], {1}),
        (["other", "other"], {0}),
    ],
)
def test_the_first_patient_of_each_trend_is_pictured(trends, pictured):
    patients = [{"name": name, "trend": trend} for name, trend in enumerate(trends)]
    assert gp_heart_rate.pictured_patients(patients) == pictured


def test_only_the_first_patients_of_a_trend_are_audited():
    trends = ["other", "falling", "rising", "rising", "falling"]
    patients = [{"name": name, "trend": trend} for name, trend in enumerate(trends)]
    chosen = gp_heart_rate.audited_patients(patients, {"other": 0, "rising": 1})
    assert {patient["name"] for patient in chosen} == {1, 2, 4}
    with pytest.raises(JobError, match="per_trend"):
        gp_heart_rate.audited_patients(patients[:1], {"other": 0})


def test_mauna_loa_reaches_415_ppm_with_the_papers_hyperparameters(mirror):
    """The paper's Appendix D prints the hyperparameters; the posterior is redone in NumPy."""
    record = co2.read_release(mirror / "co2")
    years, ppm = np.array(record.years), np.array(record.ppm)
    prior = gp_co2.PRIORS["co2"]
    audit = gp_co2.audit_forecast(years, ppm, prior, MAUNA_LOA, seed=0)
    published = [68.58, 69.09, 2.55, 87.60, 1.44, 0.66, 1.18, 0.74, 0.18, 0.13, 0.19]
    fitted = audit.model.hyperparameters
    assert [fitted[name] for name in prior.start] == pytest.approx(published, rel=0.05)

    x, y = years[years < 2004], ppm[years < 2004]
    weights = np.linalg.solve(audit.kernel(x, x) + np.diag(audit.noise), y - y.mean())
    forecast = y.mean() + audit.kernel(2019 + np.arange(0.5, 12) / 12, x) @ weights
    assert 415 - 1e-6 <= forecast.max() < 415.5
    assert forecast.argmax() == 4  # The seasons keep their phase: the peak is still in May.
    assert audit.verdict == "non-robust"


def test_the_stored_range_of_an_unshakable_decision_ends_at_the_largest_factor():
    model = gp.condition(range(5), np.sin(range(5)), "se(1, amplitude=1)", {"noise": 0.1})
    stored = cases.certificate_of(gp.certify(model, at=0.5, threshold=1e9))
    assert stored["max_factor"] == stored["factors"][-1] == 1e6


def test_too_short_a_record_is_refused():
    years = 2003 + np.arange(36) / 12
    with pytest.raises(JobError, match="only 12 months were measured before 2004"):
        gp_co2.audit_forecast(years, years - 1630, gp_co2.PRIORS["co2"], MAUNA_LOA, seed=0)
