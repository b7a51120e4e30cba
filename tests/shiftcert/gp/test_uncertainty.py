import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import sqrtm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from shiftcert import gp

pytestmark = pytest.mark.slow


@given(st.integers(0, 10_000), st.integers(1, 6))
def test_distances_match_their_textbook_formulas(seed, size):
    k0, k1 = (r @ r.T for r in np.random.default_rng(seed).normal(size=(2, size, size + 3)))
    root, difference = sqrtm(k0), k1 - k0
    expected = {
        "wasserstein": np.sqrt(np.trace(k0 + k1 - 2 * sqrtm(root @ k1 @ root))),
        "frobenius": np.linalg.norm(difference, "fro"),
        "nuclear": np.linalg.norm(difference, "nuc"),
        "spectral": np.linalg.norm(difference, 2),
        "infinity": np.abs(difference).max(),
        "kl": np.trace(np.linalg.solve(k0, k1) + np.linalg.solve(k1, k0)) / 2 - size,
    }
    found = gp.DistancesFrom(torch.tensor(k0))(torch.tensor(k1))
    assert found == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        # The log of a standard deviation fitted to n points has a standard error of 1 / √(2n).
        ("laplace", 1.0),
        ("parametric", 1.0),
        ("jittered-bootstrap", 1.0),
        # Without duplicates it is a subsample of 63% of the rows, drawn without replacement.
        ("bootstrap", np.sqrt(1 / 0.632 - 1)),
    ],
)
def test_the_spread_of_the_noise_matches_theory(method, expected):
    count, rng = 80, np.random.default_rng(0)
    model = gp.fit(np.arange(count), rng.normal(size=count), "constant(1e-6)", restarts=1)
    found = gp.hyperparameter_uncertainty(model, method, samples=100)
    assert found.names == ("noise",)
    assert np.log(found.samples).std() == pytest.approx(expected / np.sqrt(2 * count), rel=0.25)
    # Between two isotropic Gaussians, the 2-Wasserstein distance is √n |σ1 - σ0|.
    distances = np.sqrt(count) * np.abs(found.samples[:, 0] - model.hyperparameters["noise"])
    assert found.distances["wasserstein"] == pytest.approx(distances, abs=1e-5)


def test_the_bootstrap_keeps_each_rows_known_noise(wavy_data):
    x, y = wavy_data(40)
    y[::2], alpha = 1000, np.tile([1e12, 0.09], 20)
    source = GaussianProcessRegressor(400 * RBF(2), alpha=alpha).fit(x, y)
    found = gp.hyperparameter_uncertainty(source, "bootstrap", samples=10)
    assert np.median(found.samples[:, 0]) < 60


def test_flat_directions_are_capped_with_a_note(wavy_data):
    model = gp.fit(*wavy_data(30), "se + rq(amplitude=1e-6, alpha=1)", restarts=1)
    found = gp.hyperparameter_uncertainty(model)
    spread = np.log(found.samples[:, found.names.index("rq.lengthscale")]).std()
    assert spread == pytest.approx(2, rel=0.15)
    assert "hardly constrain rq.lengthscale" in found.notes[0]


def test_a_model_away_from_its_optimum_gets_a_note(synthetic, synthetic_uncertainty):
    found = gp.hyperparameter_uncertainty(synthetic.with_hyperparameters({"noise": 0.3}), samples=2)
    assert "not at a maximum" in found.notes[-1]
    assert not synthetic_uncertainty.notes
