"""The Mauna Loa record against reference.json."""

import numpy as np
import pytest
import torch

from reproduce.datasets.co2 import read_release
from shiftcert import gp
from shiftcert.gp.kernels.tree import base_kernels_of
from shiftcert.gp.kernels.warped import WarpedKernel
from shiftcert.gp.model.likelihood import MarginalLikelihood
from shiftcert.gp.model.uncertainty import curvature
from shiftcert.gp.search.decision import Decision
from shiftcert.gp.search.over_warps import WarpObjective

pytestmark = pytest.mark.slow

KERNEL = "se + se*periodic(1) + rq + se"
THETA = [
    *["se1.amplitude", "se1.lengthscale", "se2.amplitude", "se2.lengthscale"],
    *["periodic.lengthscale", "rq.amplitude", "rq.lengthscale", "rq.alpha"],
    *["se3.amplitude", "se3.lengthscale", "noise"],
]


def named(block):
    return dict(zip(THETA, block["theta"], strict=True))


@pytest.fixture(scope="module")
def co2(reference):
    return reference["co2"]


@pytest.fixture(scope="module")
def before(mirror):
    record = read_release(mirror / "co2")
    x, y = np.array(record.years), np.array(record.ppm)
    return lambda year: (x[x < year], y[x < year])


@pytest.fixture(scope="module")
def paper(before, co2):
    return gp.condition(*before(2003), KERNEL, named(co2["paper"]))


@pytest.mark.parametrize("name", ["book", "paper"])
def test_likelihood_gradient_and_posterior(name, paper, co2):
    expected = co2[name]
    model = paper.with_hyperparameters(named(expected))
    assert (len(model.x), model.mean) == (co2["n"], pytest.approx(co2["y_mean"]))
    assert model.log_marginal_likelihood == pytest.approx(expected["lml"], abs=1e-5)
    likelihood = MarginalLikelihood(model)
    value, gradient = likelihood.value_and_gradient(likelihood.start)
    assert likelihood.names == THETA
    assert value == pytest.approx(expected["lml"], abs=1e-5)
    assert gradient == pytest.approx(expected["grad_lml_wrt_log_theta"], abs=1e-4)
    mean, sd = model.predict(co2["x_2019"])
    assert mean == pytest.approx(expected["mean_2019"], abs=1e-6)
    assert sd[mean.argmax()] == pytest.approx(expected["sd_latent"], abs=1e-6)


def test_fit(before, co2):
    model = gp.fit(*before(2003), KERNEL, start=named(co2["book"]), restarts=1)
    expected = co2["mmle"]
    assert model.log_marginal_likelihood == pytest.approx(expected["lml"], abs=1e-3)
    assert [model.hyperparameters[n] for n in THETA] == pytest.approx(expected["theta"], rel=0.01)


def test_laplace_widths(paper, co2):
    hessian = curvature(MarginalLikelihood(paper.with_hyperparameters(named(co2["mmle"]))))
    widths = np.sqrt(np.diag(np.linalg.inv(hessian)))
    assert widths == pytest.approx(co2["laplace_sd_log_theta"], rel=0.02)


def test_wasserstein_distances(paper, co2):
    distances = gp.DistancesFrom(paper.covariance)
    for values, expected in [
        (named(co2["book"]), co2["w2_paper_vs_book"]),
        ({"se1.amplitude": 68.58 * 1.01}, co2["w2_paper_vs_theta1_times_1.01"]),
        ({}, 0),
    ]:
        found = distances(paper.with_hyperparameters(values).covariance)["wasserstein"]
        assert found == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "unwarped"), [("factor", ["periodic"]), ("term", ["se2", "periodic"]), ("all", [])]
)
def test_fixed_warp(name, unwarped, paper, co2):
    def warp(x):
        return x + 0.5 * torch.sin((x - 1958) / 10)

    def smooth_maximum(mean, sd):
        return torch.logsumexp(10 * mean, 0) / 10

    expected = co2["fixed_warp"][name]
    decision = Decision(paper, co2["x_2019"], smooth_maximum, 415)
    leaves = [base_kernels_of(paper.kernel)[leaf] for leaf in unwarped]
    moved = warp(decision.points).requires_grad_()
    value = decision.baseline + decision.gap * WarpObjective(decision, leaves)(moved)
    (gradient,) = torch.autograd.grad(value, moved)
    assert value.item() == pytest.approx(expected["F"], abs=1e-6)
    assert gradient.norm().item() == pytest.approx(expected["grad_l2"], abs=1e-4)
    assert gradient[co2["n"] + 4].item() == pytest.approx(expected["grad_may2019"], abs=1e-4)
    warped = decision.under(WarpedKernel(paper.kernel, warp, leaves, paper.x))
    assert decision.exact_value(warped) == pytest.approx(expected["F"], abs=1e-6)
    distance = gp.DistancesFrom(paper.covariance)(warped.covariance)["wasserstein"]
    assert distance == pytest.approx(expected["w2"], abs=1e-3)


@pytest.mark.parametrize(("threshold", "factor"), [(415, 1.33), (450, 2.98)])
def test_certified_factors_match_an_independent_prototype(threshold, factor, before, co2):
    model = gp.condition(*before(2004), KERNEL, named(co2["paper"]))
    cert = gp.certify(model, at=co2["x_2019"], statistic="max", threshold=threshold, rough=False)
    assert cert.max_factor == pytest.approx(factor, abs=0.005)
    mean, _ = cert.worst_kernel(cert.max_factor).predict(co2["x_2019"])
    assert mean.max() == pytest.approx(threshold, abs=1e-3)
