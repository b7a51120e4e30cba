import itertools

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file
from scipy import optimize, special
from scipy.spatial.distance import jensenshannon

from reproduce.experiments.weber import predict_elu_networks, train_elu_networks
from reproduce.experiments.weber.elu_network import jsd_losses
from reproduce.experiments.weber.gaussian_mixture import sample_points
from reproduce.experiments.weber.predict_elu_networks import (
    LOSS_SLOPE,
    constants,
    surrogate_losses,
    worst_translation_loss,
)
from reproduce.files import read_json

pytestmark = pytest.mark.slow


@pytest.fixture
def layers():
    """Not normalised, so that the constants must use the true norms."""
    rng = np.random.default_rng(0)
    sizes = itertools.pairwise([2, 4, 4, 2])
    return [torch.from_numpy(0.6 * rng.standard_normal((b, a))) for a, b in sizes]


def sample(count):
    return map(torch.from_numpy, sample_points(count, np.random.default_rng(1)))


def test_loss_matches_scipys_jensen_shannon_distance():
    points, labels = sample(50)
    identity = [torch.eye(2, dtype=torch.float64)]
    probabilities = special.softmax(points.numpy(), axis=1)
    expected = jensenshannon(probabilities, np.eye(2)[labels], base=2, axis=1) ** 2
    np.testing.assert_allclose(jsd_losses(identity, points, labels), expected, atol=1e-12)


def test_slope_constant_is_equation_66_rounded_up():
    p = np.linspace(1e-6, 1, 1_000_000)
    supremum = np.max(np.log2((1 + p) / p) * p * (1 - p)) / np.sqrt(2)
    assert supremum < LOSS_SLOPE < supremum + 2e-6


def test_constants_follow_the_recursion_of_equation_57(layers):
    alpha, beta = 1.0, 0.0
    for norm in (np.linalg.svd(layer.numpy())[1][0] for layer in layers):
        alpha, beta = norm * alpha, norm * beta + norm**2 * alpha**2
    assert constants(layers) == pytest.approx((0.314569 * alpha, 0.314569 * beta + alpha**2 / 2))


def test_constants_bound_the_gradients_from_autograd(layers):
    points, labels = sample(4000)

    def gradients(at):
        at = at.clone().requires_grad_()
        return torch.autograd.grad(jsd_losses(layers, at, labels).sum(), at)[0]

    lipschitz, smoothness = constants(layers)
    step = 1e-3 * points.flip(0)
    change = (gradients(points + step) - gradients(points)).norm(dim=1) / step.norm(dim=1)
    assert 0 < gradients(points).norm(dim=1).max() <= lipschitz
    assert 0 < change.max() <= smoothness


def test_surrogate_is_above_scipys_maximum_even_without_any_ascent(layers):
    points, labels = sample(5)
    _, gamma = constants(layers)

    def negated(x, row):
        loss = jsd_losses(layers, torch.from_numpy(x)[None], labels[[row]]).item()
        return gamma * np.sum((x - points[row].numpy()) ** 2) - loss

    maxima = [-optimize.minimize(negated, points[row], args=row, tol=1e-9).fun for row in range(5)]
    assert np.all(jsd_losses(layers, points, labels).numpy() < maxima)
    assert np.all(surrogate_losses(layers, points, labels, gamma, steps=0).numpy() >= maxima)
    np.testing.assert_allclose(surrogate_losses(layers, points, labels, gamma), maxima, atol=1e-9)


def test_worst_translation_matches_monte_carlo(layers):
    points, labels = sample(40_000)
    angles = torch.linspace(0, 2 * np.pi, 37, dtype=torch.float64)
    moves = 2 * torch.stack([angles.cos(), angles.sin()], dim=1)
    worst = max(jsd_losses(layers, points + move, labels).mean().item() for move in moves)
    expected = [jsd_losses(layers, points, labels).mean().item(), worst]
    assert worst_translation_loss(layers, np.array([0.0, 2.0])) == pytest.approx(expected, abs=4e-3)


def test_training_learns_normalises_and_repeats(tmp_path):
    networks = [{"depth": 2, "width": 4, "penalty": 2}]
    training = {
        "points": 300,
        "epochs": 6,
        "batch_size": 100,
        "learning_rate": 0.05,
        "inner_steps": 2,
    }
    first, second, measurements = (tmp_path / name for name in ("a", "b", "m.json"))
    for weights in (first, second):
        train_elu_networks.main(networks=networks, training=training, seed=0, weights=weights)
    assert first.read_bytes() == second.read_bytes()

    predict_elu_networks.main(
        weights=first, networks=networks, points=500, seed=0, measurements=measurements
    )
    (network,) = read_json(measurements)["networks"]
    assert network["lipschitz"] == pytest.approx(LOSS_SLOPE)
    norms = [np.linalg.norm(parameter, 2) for parameter in load_file(first).values()]
    assert np.prod(norms) != pytest.approx(1, abs=0.05)
    assert network["released"]["lipschitz"] == pytest.approx(LOSS_SLOPE * np.prod(norms))
    assert np.mean(network["losses"]) < 0.2  # a coin toss loses 0.311
    assert network["mean_surrogate"] > np.mean(network["losses"])
