import numpy as np
import pytest
import torch
from gpytorch.kernels import RBFKernel, ScaleKernel
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel

from shiftcert import gp
from shiftcert.errors import InputError
from shiftcert.gp.model.likelihood import MarginalLikelihood

pytestmark = pytest.mark.slow


def test_synthetic_fit_matches_the_reference(reference, synthetic):
    block = reference["synthetic"]
    assert synthetic.log_marginal_likelihood == pytest.approx(block["lml_fixed"], abs=1e-8)
    model = gp.fit(block["x"], block["y"], "se", centre=False)
    assert model.log_marginal_likelihood == pytest.approx(block["lml"], abs=1e-4)
    assert list(model.hyperparameters.values()) == pytest.approx(block["mmle_h_l_sigma"], rel=1e-3)


def test_a_gpytorch_kernel_reaches_scikit_learns_optimum_and_is_left_unchanged(wavy_data):
    x, y = wavy_data(60, 2)
    source = GaussianProcessRegressor(1.0 * RBF([1, 1]) + WhiteKernel()).fit(x, y - y.mean())
    kernel = ScaleKernel(RBFKernel(ard_num_dims=2))
    model = gp.fit(x, y, kernel, restarts=2)
    assert model.log_marginal_likelihood == pytest.approx(source.log_marginal_likelihood_value_)
    lengthscales = source.kernel_.k1.k2.length_scale
    assert model.hyperparameters["se.lengthscale"] == pytest.approx(lengthscales, rel=0.01)
    assert all(p.dtype == torch.float32 and not p.any() for p in kernel.parameters())


@pytest.mark.parametrize(
    ("text", "columns"),
    [("matern12 + rq*periodic + constant", 1), ("linear*se + matern32 + matern52 + nngp", 2)],
)
def test_likelihood_gradient_passes_gradcheck(text, columns, wavy_data):
    model = gp.fit(*wavy_data(12, columns), text, restarts=1, fixed={"noise": 0.5})
    likelihood = MarginalLikelihood(model, free_all=True)

    class Likelihood(torch.autograd.Function):
        @staticmethod
        def forward(ctx, log_values):
            value, ctx.gradient = likelihood.value_and_gradient(log_values.detach().numpy())
            return log_values.new_tensor(value)

        @staticmethod
        def backward(ctx, adjoint):
            return adjoint * torch.from_numpy(ctx.gradient)

    point = torch.linspace(-0.5, 0.5, len(likelihood.names), dtype=torch.float64)
    assert torch.autograd.gradcheck(Likelihood.apply, point.requires_grad_())


@pytest.mark.parametrize("text", ["matern52", "linear*se + constant"])
def test_the_fit_does_not_depend_on_units_or_row_order(text, wavy_data):
    x, y = wavy_data(30)
    expected, _ = gp.fit(x, y, text, restarts=2).predict(5.5)
    rescaled = gp.fit(1.7e9 + 3600 * x[::-1], 1e-6 * y[::-1], text, restarts=2)
    assert 1e6 * rescaled.predict(1.7e9 + 3600 * 5.5)[0] == pytest.approx(expected, rel=1e-3)


def test_an_unknown_period_is_found():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 100, 80)
    y = 0.05 * x + np.sin(2 * np.pi * x / 7) + rng.normal(0, 0.2, 80)
    model = gp.fit(x, y, "linear + periodic", restarts=1)
    assert model.hyperparameters["periodic.period"] == pytest.approx(7, rel=0.01)


def test_fixed_values_stay(wavy_data):
    fixed = {"noise": 0.4, "se.amplitude": 2}
    model = gp.fit(*wavy_data(20), "se*periodic(6)", fixed=fixed, restarts=1)
    for name, value in (fixed | {"periodic.period": 6}).items():
        assert model.hyperparameters[name] == pytest.approx(value)


def test_one_repeated_input_gives_the_sample_mean_and_variance():
    y = np.array([1.0, 2, 3, 6])
    model = gp.fit([1, 1, 1, 1], y, "se + periodic + linear")
    assert model.predict(1)[0] == pytest.approx(y.mean())
    assert model.hyperparameters["noise"] == pytest.approx(y.std(), rel=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"y": [1, 2]}, "3 rows but y has 2"),
        ({"y": [1e200, 2e200, 0]}, "y reaches 2e.200, so its variance would overflow"),
        ({"y": [1e-200, 2e-200, 0]}, "underflow"),
        ({"y": [0.1, 0.1, 0.1]}, "does not vary"),
        ({"x": ["a", "b", "c"]}, "must hold numbers"),
        ({"x": [], "y": []}, "one or more"),
        ({"x": range(3001), "y": range(3001)}, "3,001 training points are more than the 3,000"),
        ({"kernel": RBF()}, "text or a GPyTorch kernel"),
        ({"start": {"se.length": 1}}, "there are se.amplitude, se.lengthscale, noise"),
        ({"fixed": {"se.lengthscale": -1}}, "must be positive"),
        ({"kernel": "se(2)", "start": {"se.lengthscale": 1}}, "is fixed"),
        ({"restarts": 0}, "restarts must be"),
    ],
)
def test_bad_input_names_the_cause(options, message):
    with pytest.raises(InputError, match=message):
        gp.fit(**{"x": [1, 2, 3], "y": [1, 3, 2], "kernel": "se"} | options)


@pytest.mark.parametrize(
    ("x", "y", "row"), [([1, 2, 3], [1, np.inf, 2], 1), ([1, 2, 3], [1, 2, None], 2)]
)
def test_a_value_that_is_not_finite_is_refused_with_its_row(x, y, row):
    with pytest.raises(InputError) as refusal:
        gp.fit(x, y, "se")
    assert refusal.value.row == row


def test_condition_needs_every_free_value():
    with pytest.raises(InputError, match=r"no value for se\.lengthscale, noise"):
        gp.condition([1, 2], [1, 2], "se", {"se.amplitude": 1})
