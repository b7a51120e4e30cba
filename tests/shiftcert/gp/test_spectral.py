import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad

from shiftcert import gp
from shiftcert.errors import InputError
from shiftcert.gp.kernels.reshaped import Bands, SpectralKernel, automatic_nodes
from shiftcert.gp.kernels.spectrum import spectrum_of
from shiftcert.gp.kernels.text import parse_kernel
from shiftcert.gp.search.decision import Decision
from shiftcert.gp.search.over_spectra import SpectralObjective

pytestmark = pytest.mark.slow

PAPER_NODES = np.linspace(0, 3.5, 100)
MATERN_POINTS = torch.linspace(0, 24, 97, dtype=torch.float64)[:, None]
KERNELS = [
    "se(0.7)",
    "matern12(2)",
    "matern32(0.3, amplitude=2)",
    "matern52(1) + se(30, amplitude=5)",
    "rq(1, 0.05)",
    "rq(0.5, 3000)",
    "periodic(2, 0.6) + constant(3)",
    "se(50)*periodic(1, 1.4) + rq(1, 0.7)",
    "matern52(3)*(periodic(3, 1) + rq(2, 1))",
    "periodic(3, 1)*periodic(1.3, 2)",
]


def matern52_density(frequency):
    """Rasmussen and Williams' Eq. 4.15, one-sided and in angular frequency."""
    return 16 * 5**2.5 / (3 * np.pi * (5 + frequency**2) ** 3)


@pytest.mark.parametrize("text", KERNELS)
def test_spectrum_transforms_back_to_the_kernel(text):
    kernel, lags = parse_kernel(text), np.linspace(0, 20, 41)[:, None]
    spectrum = spectrum_of(kernel)
    terms = np.exp(-spectrum.variances * lags**2 / 2) * np.cos(spectrum.centres * lags)
    expected = gp.gram(kernel, torch.tensor(lags))[0]
    np.testing.assert_allclose(terms @ spectrum.weights, expected, atol=1e-10)


@pytest.mark.parametrize("text", KERNELS)
def test_quadrature_holds_all_the_mass_below_the_last_node(text):
    spectrum = spectrum_of(parse_kernel(text))
    _, masses = spectrum.quadrature(np.linspace(0, 30, 100), reach=24)
    expected = spectrum.weights.sum() * (1 - spectrum.share_above(30))
    assert masses.sum() == pytest.approx(expected, rel=1e-10)


def test_a_piecewise_linear_ratio_matches_adaptive_integration():
    nodes, ratio = np.array([0, 0.5, 2, 7.0]), np.array([0, 1.8, 0.3, 2.0])
    lags = torch.tensor([[0.0], [0.7], [19.0]], dtype=torch.float64)
    kernel = parse_kernel("matern52(1)")
    change = Bands(kernel, nodes, "exact").gram(ratio, lags, lags) - gp.gram(kernel, lags)

    def integrand(w, lag):
        return np.interp(w, nodes, ratio - 1) * matern52_density(w) * np.cos(w * lag)

    expected = [quad(integrand, 0, 7, (lag,), points=nodes, limit=200)[0] for lag in (0, 0.7, 19)]
    np.testing.assert_allclose(change[0], expected, atol=1e-10)


@settings(max_examples=20)
@given(st.sampled_from(KERNELS[:8]), st.integers(0, 1000), st.sampled_from([0.0, 2.0, 1000.0]))
def test_every_corner_of_the_box_is_positive_semidefinite(text, seed, high):
    rng, kernel = np.random.default_rng(seed), parse_kernel(text)
    points = torch.tensor(rng.uniform(0, 24, (40, 1)))
    bands = Bands(kernel, automatic_nodes(kernel, points), "exact")
    matrix = bands.gram(rng.choice([0, high], 100), points, points)
    assert torch.linalg.eigvalsh(matrix)[0] > -1e-11 * (1 + high) * gp.gram(kernel, points).trace()


@pytest.mark.parametrize("row", range(5))
def test_matern_traps(row, reference):
    expected = reference["matern_traps"]["rows"][row]
    kernel, nodes = parse_kernel("matern52(1)"), np.linspace(0, expected["omega_max"], 100)
    plain = Bands(kernel, nodes, "trapezoid").gram(np.ones(100), MATERN_POINTS, MATERN_POINTS)
    assert plain[0, 0].item() == pytest.approx(expected["k_quad_0"], abs=1e-8)
    error = (plain - gp.gram(kernel, MATERN_POINTS)).abs().max().item()
    assert error == pytest.approx(expected["max_err"], abs=1e-8)
    emptied = Bands(kernel, nodes, "exact").gram(np.zeros(100), MATERN_POINTS, MATERN_POINTS)
    least = torch.linalg.eigvalsh(emptied)[0].item()
    assert least == pytest.approx(expected["min_eig_hat_eps1"], abs=1e-11)


def test_automatic_nodes_follow_the_paper_for_a_smooth_kernel(synthetic):
    nodes = automatic_nodes(synthetic.kernel, synthetic.x)
    assert nodes == pytest.approx(PAPER_NODES, rel=0.1)


@pytest.mark.parametrize("at", ["5.29", "3.05"])
def test_fixed_ratio_matches_the_reference(at, synthetic, reference):
    expected = reference["synthetic"][at]
    mean, sd = synthetic.predict(float(at))
    assert (mean.item(), sd.item()) == pytest.approx((expected["mu0"], expected["sd0"]), abs=1e-8)
    bands = Bands(synthetic.kernel, PAPER_NODES, "trapezoid")
    ratio = 1 + 0.5 * np.cos(3 * PAPER_NODES)
    decision = Decision(synthetic, float(at), "mean", (mean + sd).item())
    shift = SpectralObjective(decision, bands)(torch.tensor(ratio)[None]).item()
    assert shift == pytest.approx(expected["F_fixed_ratio"], abs=1e-8)
    perturbed = decision.under(SpectralKernel(bands, ratio))
    distance = gp.DistancesFrom(synthetic.covariance)(perturbed.covariance)["wasserstein"]
    assert distance == pytest.approx(expected["w2_fixed_ratio"], abs=1e-8)


@pytest.fixture
def shift_by(synthetic, synthetic_uncertainty):
    def search(at, shift, perturbation):
        mean, sd = (v.item() for v in synthetic.predict(float(at)))
        result = gp.audit(
            synthetic,
            at=float(at),
            threshold=mean + shift * sd,
            perturbation=perturbation,
            uncertainty=synthetic_uncertainty,
        )
        return result, (result.value - mean) / sd

    return search


@pytest.mark.parametrize(("at", "key", "direction"), [("5.29", "max_F", 1), ("3.05", "min_F", -1)])
def test_optima_in_the_box_match_the_reference(at, key, direction, shift_by, reference):
    expected = reference["synthetic"][at]
    for epsilon, optimum in zip(expected["eps"], expected[key], strict=True):
        box = gp.Spectral(PAPER_NODES, "trapezoid", max_epsilon=epsilon)
        result, shift = shift_by(at, direction, box)
        assert shift == pytest.approx(optimum, abs=1e-4)
        assert (result.crossed, result.verdict) == (False, "not-found")


@pytest.mark.parametrize("perturbation", [gp.Spectral(PAPER_NODES, "trapezoid"), "spectral"])
@pytest.mark.parametrize("at", ["5.29", "3.05"])
def test_least_epsilon_matches_the_reference(at, perturbation, shift_by, reference):
    result, shift = shift_by(at, -1, perturbation)
    expected = reference["synthetic"][at]["eps_star_for_F_equal_minus_1"]
    assert result.size == pytest.approx(expected, abs=5e-3)
    assert -1.001 < shift < -1


@pytest.mark.parametrize(
    ("text", "columns", "perturbation", "message"),
    [
        ("linear(amplitude=1)", 1, "spectral", "stationary"),
        ("se(1, 1)", 2, "spectral", "one input column"),
        ("se(1, 1)", 1, gp.Spectral([1, 2]), "rise from 0"),
        ("matern52(1, 1)", 1, gp.Spectral(np.linspace(0, 675, 100), "trapezoid"), "misses"),
    ],
)
def test_refusals(text, columns, perturbation, message, wavy_data):
    model = gp.condition(*wavy_data(20, columns), text, {"noise": 1})
    with pytest.raises(InputError, match=message):
        gp.audit(model, at=[6] * columns, threshold=30, perturbation=perturbation)
