"""scikit-learn's own predictions are the expected values."""

import copy

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import (
    RBF,
    DotProduct,
    ExpSineSquared,
    Matern,
    PairwiseKernel,
    RationalQuadratic,
    WhiteKernel,
)
from sklearn.gaussian_process.kernels import ConstantKernel as Constant
from sklearn.pipeline import make_pipeline

from shiftcert import gp
from shiftcert.errors import InputError

pytestmark = pytest.mark.slow

KERNELS = {
    "se": (RBF(0.7), 1),
    "matern12": (2.0 * Matern(0.7, nu=0.5), 1),
    "matern32": (Matern(0.7, nu=1.5) * 2.0, 2),
    "matern52": (2.0 * Matern(0.7, nu=2.5), 1),
    "matern-inf": (Matern(0.7, nu=np.inf), 1),
    "rq": (RationalQuadratic(0.8, alpha=0.6), 2),
    "periodic": (3.0 * ExpSineSquared(1.3, periodicity=2.1), 1),
    "linear": (DotProduct(0.5), 3),
    "constant": (Constant(2.0) + RBF(0.4), 1),
    "ard": (2.0 * RBF([0.5, 2, 7]) + Matern([3, 1, 2], nu=2.5), 3),
    "products": (DotProduct(2) * RBF(3) + 0.5 * RBF(4) * (ExpSineSquared() + Matern()), 1),
}


def fitted(kernel, x, y, **options):
    return GaussianProcessRegressor(kernel, optimizer=None, **options).fit(x, y)


def assert_same_posterior(source, white=0.0):
    at = np.vstack([source.X_train_[:2], source.X_train_[:5] * 1.3])
    model = gp.as_process(source)
    mean, sd = model.predict(at)
    expected_mean, expected_sd = source.predict(at, return_std=True)
    np.testing.assert_allclose(mean, expected_mean.ravel(), atol=1e-7)
    # scikit-learn's standard deviation includes a WhiteKernel, and ours is noiseless.
    np.testing.assert_allclose(sd**2 + white * model.scale**2, expected_sd**2, atol=1e-8)
    assert model.log_marginal_likelihood == pytest.approx(source.log_marginal_likelihood_value_)


@pytest.mark.parametrize("name", KERNELS)
def test_posterior_matches_for_every_kernel(name, wavy_data):
    kernel, columns = KERNELS[name]
    assert_same_posterior(fitted(kernel, *wavy_data(30, columns), alpha=0.1))


@pytest.mark.parametrize("normalize_y", [False, True])
@pytest.mark.parametrize("alpha", [1e-10, 0.3, np.linspace(0.01, 1, 30)], ids=["0", "0.3", "rows"])
@pytest.mark.parametrize(
    ("kernel", "white"),
    [
        (RBF() + WhiteKernel(0.2), 0.2),
        (WhiteKernel(0.2, "fixed") + RBF() + WhiteKernel(0.1), 0.3),
        (3.0 * (RBF() + WhiteKernel(0.2)) + 2.0 * WhiteKernel(0.1), 0.8),
    ],
)
def test_noise_and_output_scaling_are_respected(kernel, white, alpha, normalize_y, wavy_data):
    source = fitted(kernel, *wavy_data(30), alpha=alpha, normalize_y=normalize_y)
    assert_same_posterior(source, white)


def test_a_column_of_targets_is_one_output(wavy_data):
    x, y = wavy_data(30)
    assert_same_posterior(fitted(RBF(), x, y[:, None], alpha=0.1, normalize_y=True))


def test_fixed_hyperparameters_are_not_resampled(wavy_data):
    kernel = Constant(2, "fixed") * ExpSineSquared(periodicity_bounds="fixed") + RBF()
    source = fitted(kernel + WhiteKernel(0.1, "fixed"), *wavy_data(30), normalize_y=True)
    names = gp.hyperparameter_uncertainty(source, samples=2).names
    assert names == ("periodic.lengthscale", "se.lengthscale")


def test_samples_stay_within_the_bounds(wavy_data):
    kernel = Constant(4, (3.9, 4.1)) * RBF([2, 2], [(1.9, 9), (0.1, 2.1)]) + WhiteKernel(
        0.1, (0.09, 1)
    )
    source = fitted(kernel, *wavy_data(20, 2), normalize_y=True)
    samples = gp.hyperparameter_uncertainty(source, samples=50).samples
    assert samples.min(0)[[0, 1, 3]] == pytest.approx([3.9**0.5, 1.9, 0.3])
    assert samples.max(0)[[0, 2]] == pytest.approx([4.1**0.5, 2.1])


def test_a_kernel_with_nothing_free_is_resampled_with_a_note(wavy_data):
    source = fitted(RBF(1, "fixed"), *wavy_data(30), alpha=0.1, normalize_y=True)
    uncertainty = gp.hyperparameter_uncertainty(source, samples=2)
    assert uncertainty.names == ("se.lengthscale",)
    assert "Every hyperparameter is fixed" in uncertainty.notes[0]


@pytest.mark.parametrize("perturbation", ["warp", "spectral"])
def test_audit_is_in_the_units_of_predictions_and_changes_nothing(
    perturbation, wavy_data, numpy_posterior
):
    x, y = wavy_data(30)
    source = GaussianProcessRegressor(1.0 * RBF() + WhiteKernel(), normalize_y=True).fit(x, y)
    before = copy.deepcopy(source)
    baseline = source.predict([[5.5]]).item()
    result = gp.audit(source, at=5.5, threshold=baseline + 0.5, perturbation=perturbation)
    assert result.baseline == pytest.approx(baseline)
    assert result.verdict == "non-robust"
    noise = source.kernel_.k2.noise_level + source.alpha
    mean, _ = numpy_posterior(result.kernel, noise, x, y, [5.5], y.mean(), y.std())
    assert baseline + 0.5 < mean.item() == pytest.approx(result.value)
    assert source.kernel_ == before.kernel_
    for name in ("X_train_", "y_train_", "L_", "alpha_"):
        np.testing.assert_array_equal(getattr(source, name), getattr(before, name))


@pytest.mark.parametrize(
    ("kernel", "columns", "message"),
    [
        (Matern(nu=0.7), 1, r"Matern\(nu=0.7\) is not supported"),
        (RBF() ** 2, 1, "Exponentiation is not supported"),
        (PairwiseKernel(metric="rbf"), 1, "PairwiseKernel is not supported"),
        (RBF() * WhiteKernel(), 1, "not multiplied"),
        (WhiteKernel(), 1, "white noise only"),
        (ExpSineSquared(), 2, "more than one input column"),
    ],
)
def test_unsupported_kernels_are_refused(kernel, columns, message, wavy_data):
    with pytest.raises(InputError, match=message):
        gp.as_process(fitted(kernel, *wavy_data(10, columns), alpha=10))


def test_unsupported_models_are_refused(wavy_data):
    x, y = wavy_data(10)
    for model, message in [
        (GaussianProcessRegressor(), "not fitted"),
        (fitted(RBF(), x, np.c_[y, y], alpha=1), "several outputs"),
        (make_pipeline(GaussianProcessRegressor()), "pass its last step"),
        ("se", "not str"),
    ]:
        with pytest.raises(InputError, match=message):
            gp.as_process(model)


@pytest.mark.parametrize("perturbation", ["warp", "spectral"])
def test_a_noiseless_interpolant_crosses_by_more_than_its_rounding_error(
    perturbation, numpy_posterior
):
    x = np.linspace(0, 10, 50)[:, None]
    y = x[:, 0] * np.sin(x[:, 0])
    source = fitted(400 * RBF(2.5), x, y)
    threshold = source.predict([[11]]).item() + 0.1
    result = gp.audit(source, at=11, threshold=threshold, perturbation=perturbation, samples=2)
    mean, _ = numpy_posterior(result.kernel, source.alpha, x, y, [11])
    assert result.crossed
    assert mean.item() > threshold
