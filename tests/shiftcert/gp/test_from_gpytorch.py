"""GPyTorch's own predictions, with its approximations turned off, are the expected values."""

import copy

import gpytorch
import numpy as np
import pytest
import torch
from botorch.models import MultiTaskGP, SingleTaskGP
from botorch.models.transforms import Log, Normalize, Round
from botorch.models.transforms.input import InputPerturbation
from gpytorch.kernels import (
    ConstantKernel,
    CosineKernel,
    InducingPointKernel,
    LinearKernel,
    MaternKernel,
    PeriodicKernel,
    PolynomialKernel,
    RBFKernel,
    RQKernel,
    ScaleKernel,
    SpectralMixtureKernel,
)
from gpytorch.likelihoods import FixedNoiseGaussianLikelihood, GaussianLikelihood
from gpytorch.means import ConstantMean, LinearMean, ZeroMean
from scipy.stats import norm

from shiftcert import gp
from shiftcert.errors import InputError

pytestmark = pytest.mark.slow

KERNELS = {
    "se": (lambda: ScaleKernel(RBFKernel()), 1),
    "matern12": (lambda: MaternKernel(nu=0.5), 1),
    "matern32": (lambda: ScaleKernel(MaternKernel(nu=1.5)), 2),
    "matern52-ard": (lambda: ScaleKernel(MaternKernel(nu=2.5, ard_num_dims=3)), 3),
    "rq": (lambda: RQKernel(ard_num_dims=2), 2),
    "periodic": (lambda: ScaleKernel(PeriodicKernel()), 2),
    "periodic-ard": (lambda: PeriodicKernel(ard_num_dims=2), 2),
    "linear": (lambda: LinearKernel(ard_num_dims=2) + ConstantKernel(), 2),
    "products": (lambda: LinearKernel() * RBFKernel() + RBFKernel() * PeriodicKernel(), 1),
    "active-dims": (
        lambda: (
            ScaleKernel(RBFKernel(active_dims=[2, 0], ard_num_dims=2))
            + ScaleKernel(MaternKernel(active_dims=[1]) * RQKernel(), active_dims=[1, 2])
        ),
        3,
    ),
}


class Model(gpytorch.models.ExactGP):
    def __init__(self, x, y, kernel, mean=None, likelihood=None, dtype=torch.float64):
        x, y = torch.tensor(x, dtype=dtype), torch.tensor(y, dtype=dtype)
        super().__init__(x, y, likelihood or GaussianLikelihood())
        self.mean_module, self.covar_module = mean or ConstantMean(), kernel
        self.to(dtype)
        generator = torch.Generator().manual_seed(0)
        for parameter in self.parameters():
            parameter.data.uniform_(-1, 2, generator=generator)

    def forward(self, x):
        return gpytorch.distributions.MultivariateNormal(self.mean_module(x), self.covar_module(x))


def assert_same_posterior(source, tolerance=1e-5):
    at = source.train_inputs[0][:5] * 1.3
    mean, sd = gp.as_process(source).predict(at)
    with torch.no_grad(), gpytorch.settings.max_cholesky_size(10_000):
        expected = source.eval()(at)
        np.testing.assert_allclose(mean, expected.mean, atol=tolerance)
        np.testing.assert_allclose(sd, expected.stddev, atol=tolerance)


@pytest.mark.parametrize("name", KERNELS)
def test_posterior_matches_for_every_kernel(name, wavy_data):
    kernel, columns = KERNELS[name]
    assert_same_posterior(Model(*wavy_data(30, columns), kernel()))


def test_the_posterior_is_exact_beyond_the_800_rows_at_which_gpytorch_approximates(wavy_data):
    assert_same_posterior(Model(*wavy_data(801), RBFKernel()))


@pytest.mark.parametrize("mean", [ZeroMean(), ConstantMean(), LinearMean(2)], ids=type)
def test_the_mean_is_respected(mean, wavy_data):
    assert_same_posterior(Model(*wavy_data(30, 2), RBFKernel(), mean))


@pytest.mark.parametrize("learn", [False, True])
def test_known_noise_is_respected(learn, wavy_data):
    likelihood = FixedNoiseGaussianLikelihood(torch.linspace(0.1, 1, 30), learn)
    assert_same_posterior(Model(*wavy_data(30), RBFKernel(), likelihood=likelihood))


def test_a_float32_model_is_audited_in_float64_and_left_as_it_was(wavy_data):
    source = Model(*wavy_data(30), ScaleKernel(RBFKernel()), dtype=torch.float32)
    assert_same_posterior(source, tolerance=1e-3)
    before = copy.deepcopy(source.state_dict())
    baseline = source(torch.tensor([5.5])).mean.item()
    with torch.no_grad():
        result = gp.audit(source, at=torch.tensor([5.5]), threshold=baseline + 1, samples=20)
    assert result.baseline == pytest.approx(baseline, abs=1e-3)
    assert result.crossed
    assert result.kernel([0.0], [1.0]).dtype == np.float64
    torch.testing.assert_close(source.state_dict(), before, rtol=0, atol=0)
    assert source.train_targets.dtype == torch.float32
    assert not source.training
    assert all(p.requires_grad and p.grad is None for p in source.parameters())


def test_frozen_parameters_are_not_resampled(wavy_data):
    source = Model(*wavy_data(30), PeriodicKernel())
    source.covar_module.raw_period_length.requires_grad_(False)
    names = gp.hyperparameter_uncertainty(source, samples=2).names
    assert names == ("periodic.lengthscale", "noise")


def assert_certificate_is_centred_on(source, at, mean, sd):
    cert = gp.certify(source, at=at, threshold=99, statistic="quantile", q=norm.cdf(1))
    expected = (mean + sd).item()
    assert (cert.lower(1), cert.baseline, cert.upper(1)) == pytest.approx([expected] * 3, rel=1e-5)
    assert sum(cert.worst_kernel(2).predict(at)).item() == pytest.approx(cert.upper(2))


@pytest.mark.parametrize(
    "kernel",
    [
        CosineKernel() * RBFKernel(),
        PolynomialKernel(2),
        SpectralMixtureKernel(2),
        MaternKernel(0.5),
    ],
    ids=lambda kernel: type(kernel).__name__,
)
def test_any_kernel_behind_any_features_can_be_certified(kernel, wavy_data):
    class Deep(Model):
        def forward(self, x):
            return super().forward(x.sqrt().sum(-1, keepdim=True))

    source, at = Deep(*wavy_data(30, 2), kernel).eval(), torch.tensor([[1.0, 5.5]]).double()
    assert_certificate_is_centred_on(source, at, source(at).mean, source(at).stddev)


@pytest.mark.filterwarnings("ignore:Data .* is not")
@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        dict,
        lambda: {"input_transform": Normalize(2)},
        lambda: {"input_transform": Normalize(2, indices=[1]), "outcome_transform": None},
        lambda: {"input_transform": Normalize(2), "train_Yvar": torch.full((20, 1), 0.1).double()},
        lambda: {
            "input_transform": Normalize(2),
            "covar_module": LinearKernel() + PeriodicKernel(),
        },
    ],
)
def test_botorch_models_are_read_in_the_users_units(options, training, wavy_data):
    x, y = map(torch.tensor, wavy_data(20, 2))
    x = x * torch.tensor([0.2, 30]) + 7
    source = SingleTaskGP(x, y[:, None], **options())
    at = 1.02 * x[:1]
    posterior = copy.deepcopy(source).posterior(at)
    mean, sd = posterior.mean, posterior.variance.sqrt()
    source.train(training)
    assert_certificate_is_centred_on(source, at, mean, sd)
    assert np.ravel(gp.as_process(source).predict(at)) == pytest.approx([mean.item(), sd.item()])
    assert source.training == training


@pytest.mark.parametrize("method", ["laplace", "parametric"])
def test_botorchs_constraints_hold_in_the_audits_samples(method):
    x = torch.linspace(10, 20, 12).double()[:, None]
    source = SingleTaskGP(x, (x / 3).sin(), input_transform=Normalize(1))
    source.likelihood.noise = 1.1e-4
    result = gp.audit(source, at=21, threshold=9, uncertainty=method, samples=10)
    assert result.uncertainty.names == ("se.lengthscale", "noise")
    lengthscale, noise = result.uncertainty.samples.min(0)
    assert (
        lengthscale >= 0.025 * 10
    )  # BoTorch's bounds: 0.025 of the range, and a variance of 1e-4.
    assert noise == pytest.approx(0.01)


@pytest.mark.filterwarnings("ignore:Data .* is not")
def test_models_whose_posterior_is_not_the_exact_one_are_refused(wavy_data):
    x, y = wavy_data(10)
    sparse = InducingPointKernel(RBFKernel(), torch.ones(2, 1), GaussianLikelihood())
    with pytest.raises(InputError, match="InducingPointKernel approximates"):
        gp.certify(Model(x, y, sparse), at=1, threshold=0)
    source = SingleTaskGP(torch.tensor(x / 5), torch.tensor(y)[:, None], outcome_transform=Log())
    with pytest.raises(InputError, match="outcome_transform Log"):
        gp.certify(source, at=1, threshold=0)


def test_a_model_that_transforms_its_inputs_fails_the_gram_check(wavy_data):
    class Transformed(Model):
        def forward(self, x):
            return super().forward(x.sqrt())

    with pytest.raises(InputError, match="Gram matrix differs"):
        gp.as_process(Transformed(*wavy_data(30), RBFKernel()))


@pytest.mark.filterwarnings("ignore:Data .* is not")
def test_rounded_inputs_are_certified_as_the_model_predicts_and_not_audited():
    x, at = torch.arange(8.0).double()[:, None], torch.tensor([[2.4]]).double()
    source = SingleTaskGP(x, x.sin(), input_transform=Round(integer_indices=[0]))
    baseline = gp.certify(source, at=at, threshold=2).baseline
    assert baseline == pytest.approx(source.posterior(at).mean.item())
    with pytest.raises(InputError, match="Gram matrix differs"):
        gp.audit(source, at=at, threshold=2)


def test_a_transform_that_makes_several_points_of_one_is_refused():
    x = torch.linspace(0, 1, 8).double()[:, None]
    source = SingleTaskGP(x, x.sin(), input_transform=InputPerturbation(x[:3] / 10))
    with pytest.raises(InputError, match="each point to one point"):
        gp.certify(source, at=0.5, threshold=2)


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (ScaleKernel(CosineKernel()), "CosineKernel is not supported"),
        (RBFKernel(batch_shape=torch.Size([2])), "batched"),
        (RBFKernel(ard_num_dims=3), "3 lengthscales for 1 column"),
        (RBFKernel(active_dims=[4]), "active_dims"),
    ],
)
def test_unsupported_kernels_are_refused(kernel, message, wavy_data):
    with pytest.raises(InputError, match=message):
        gp.as_process(Model(*wavy_data(10), kernel))


@pytest.mark.filterwarnings("ignore:Sparse invariant")
@pytest.mark.parametrize("task", [0.0, 1.0])
def test_a_new_observation_has_the_noise_of_its_task(task):
    x = torch.stack([torch.linspace(0, 1, 20), torch.arange(20) % 2], 1).double()
    model = MultiTaskGP(x, torch.sin(6 * x[:, :1]), task_feature=1)
    model.likelihood.noise = torch.tensor([1.0, 0.01])
    at = torch.tensor([[0.25, task]]).double()
    own = model.posterior(at, observation_noise=True)
    cert = gp.certify(model, at=at, threshold=9, statistic="quantile", q=0.99, with_noise=True)
    assert cert.baseline == pytest.approx((own.mean + 2.326348 * own.variance.sqrt()).item(), 1e-4)
    assert cert.notes == ()
