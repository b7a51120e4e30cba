"""Certificates against a known truth. A miss at any radius counts, as they hold for all at once."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import jensenshannon

from shiftcert import Predictions, certify_evaluation, certify_losses, evaluate

pytestmark = pytest.mark.slow

RADII = [0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.6]

GRID = np.linspace(0, 1, 201)
LOSSES = {
    "skewed": (GRID, stats.betabinom.pmf(np.arange(201), 200, 0.2, 2)),
    "bell": (GRID, stats.betabinom.pmf(np.arange(201), 200, 8, 8)),
    "rare event": ([0.01, 0.02, 1], [0.6, 0.398, 0.002]),
    "two-point": ([0, 1], [0.8, 0.2]),
    "inner two-point": ([0.1, 0.7], [0.5, 0.5]),
    "constant": ([0.3], [1]),
}


@pytest.mark.parametrize(("method", "confidence"), [("sharp", 0.99), ("gramian", 0.8)])
@pytest.mark.parametrize(
    ("metric", "n", "error_rate"),
    [
        *product(["error", "accuracy"], [20], [0.001, 0.1, 0.5, 0.97]),
        ("error", 300, 0.1),
        ("error", 10_000, 0.0005),
    ],
)
def test_zero_one_metrics_by_exact_enumeration(
    metric, n, error_rate, method, confidence, true_range, missed, evaluated
):
    values = [0, 1] if metric == "error" else [1, 0]
    truth = true_range(values, [1 - error_rate, error_rate], RADII)
    chances = stats.binom.pmf(np.arange(n + 1), n, error_rate)
    covered = np.zeros(2)
    for errors in np.flatnonzero(chances > 1e-6):  # The outcomes left out count as misses.
        rows = evaluated(np.zeros(n, int), np.arange(n) < errors, metric)
        cert = certify_evaluation(rows, method=method, confidence=confidence)
        covered += chances[errors] * np.logical_not(missed(cert, RADII, truth))
    assert (covered >= confidence - 1e-5).all()


@pytest.mark.parametrize(("values", "confidence"), [((0, 0.3, 1), 0.99), ((0.05, 0.6, 0.9), 0.5)])
def test_sharp_by_exact_enumeration_of_three_point_losses(values, confidence, true_range):
    n = 20
    outcomes = [(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)]
    certs = [certify_losses(np.repeat(values, c), confidence=confidence) for c in outcomes]
    lower = np.array([cert.lower(RADII) for cert in certs])
    upper = np.array([cert.upper(RADII) for cert in certs])
    for weights in np.random.default_rng(0).dirichlet([0.5] * 3, size=30):
        least, most = true_range(values, weights, RADII)
        chances = stats.multinomial.pmf(outcomes, n, weights)
        assert chances @ (lower > least).any(axis=1) <= 1 - confidence
        assert chances @ (upper < most).any(axis=1) <= 1 - confidence


@pytest.mark.parametrize(("method", "n"), [("sharp", 10_000), ("gramian", 500)])
@pytest.mark.parametrize("name", LOSSES)
def test_bounded_losses(name, n, method, true_range, missed, too_many):
    values, weights = LOSSES[name]
    truth = true_range(values, weights, RADII)
    rng = np.random.default_rng(0)
    misses = []
    for _ in range(100):
        losses = np.repeat(values, rng.multinomial(n, weights))
        misses.append(missed(certify_losses(losses, confidence=0.8, method=method), RADII, truth))
    assert not any(too_many(side, 0.8) for side in np.transpose(misses))


def test_losses_that_are_rounded_to_a_grid(true_range, missed, too_many):
    values = np.random.default_rng(0).beta(0.1, 3, size=20_000)
    truth = true_range(values, np.full(len(values), 1 / len(values)), RADII)
    rng = np.random.default_rng(1)
    certs = (certify_losses(rng.choice(values, 70_000), confidence=0.8) for _ in range(20))
    misses = [missed(cert, RADII, truth) for cert in certs]
    assert not any(too_many(side, 0.8) for side in np.transpose(misses))


@pytest.fixture(scope="module")
def population():
    """400 equally likely rows of a three-class model, with classes of 85%, 12% and 3%."""
    rng = np.random.default_rng(0)
    labels = np.repeat([0, 1, 2], [340, 48, 12])
    one_hot = np.eye(3)[labels]
    probabilities = np.array([rng.dirichlet(0.3 + 1.5 * row) for row in one_hot])
    wrong = (probabilities.argmax(axis=1) != labels).astype(float)
    values = {
        "error": wrong,
        "accuracy": 1 - wrong,
        "jsd": jensenshannon(probabilities, one_hot, base=2, axis=1) ** 2,
        "brier": ((probabilities - one_hot) ** 2).sum(axis=1) / 2,
    }
    return labels, probabilities, values


@pytest.mark.parametrize("metric", ["jsd", "brier"])
def test_probabilistic_metrics(metric, population, true_range, missed, too_many):
    labels, probabilities, values = population
    truth = true_range(values[metric], np.full(400, 1 / 400), RADII)
    everyone = evaluate(Predictions(labels, probabilities=probabilities), metric)
    misses = [
        missed(certify_evaluation(everyone.take(rows), confidence=0.8), RADII, truth)
        for rows in np.random.default_rng(1).integers(400, size=(60, 2000))
    ]
    assert not any(too_many(side, 0.8) for side in np.transpose(misses))


@pytest.mark.parametrize(("n", "stated"), [(20, False), (2000, False), (10_000, True)])
@pytest.mark.parametrize(
    ("metric", "method"), [("error", "sharp"), ("jsd", "sharp"), ("accuracy", "gramian")]
)
def test_label_shift(metric, n, stated, method, population, true_range, missed, too_many):
    labels, probabilities, values = population
    class_means = [values[metric][labels == k].mean() for k in range(3)]
    everyone = evaluate(Predictions(labels, probabilities=probabilities), metric)
    options = {"method": method, "confidence": 0.8, "shift": "label"}
    shares = [0.2, 0.3, 0.5] if stated else None
    radii = [0, 0.1, 0.5]
    centre = shares or np.bincount(labels) / len(labels)
    truth = true_range(class_means, centre, radii, new_values=False)
    misses = []
    for rows in np.random.default_rng(2).integers(400, size=(60, n)):
        cert = certify_evaluation(everyone.take(rows), shares=shares, **options)
        misses.append(missed(cert, radii, truth))
    assert not any(too_many(side, 0.8) for side in np.transpose(misses))


def ranker(labels):
    """The AUC's evaluation for any scores. The labels are checked only once."""
    first = evaluate(
        Predictions(labels, scores=np.arange(len(labels)) / len(labels), score_of=1), "auc"
    )
    return lambda scores: replace(first, rows=first.rows.with_columns(value=scores))


@pytest.mark.parametrize("method", ["sharp", "gramian"])
@pytest.mark.parametrize(
    ("positives", "negatives", "separation", "spread"),
    [
        (10, 10, 1, 1),
        (500, 500, 4, 1),
        # Nearly constant negatives make each positive one coin toss: the case that n allows for.
        (100, 1000, 1, 0.001),
    ],
)
def test_auc(positives, negatives, separation, spread, method, missed, too_many):
    auc = stats.norm.cdf(separation / np.hypot(1, spread))
    # Each class keeps this share of its rows, and the rest get the worst (or best) scores.
    kept = (1 - np.square(RADII)) ** 2
    truth = auc * kept**2, 1 - (1 - auc) * kept**2
    labels = np.repeat([1, 0], [positives, negatives])
    rng, ranked = np.random.default_rng(3), ranker(labels)
    misses = []
    for _ in range(100):
        scores = rng.normal(separation * labels, np.where(labels, 1, spread))
        cert = certify_evaluation(ranked(scores), method=method, confidence=0.8)
        misses.append(missed(cert, RADII, truth))
    assert not any(too_many(side, 0.8) for side in np.transpose(misses))


@pytest.mark.parametrize("shift", ["any", "label"])
def test_auc_with_ties(shift, missed, too_many):
    auc = 0.7 * 0.8 + (0.7 * 0.2 + 0.3 * 0.8) / 2
    labels = np.repeat([1, 0], [40, 400])
    rng, ranked = np.random.default_rng(4), ranker(labels)
    misses = []
    for _ in range(100):
        scores = rng.binomial(1, np.where(labels, 0.7, 0.2))
        cert = certify_evaluation(ranked(scores), shift=shift, confidence=0.8)
        misses.append(missed(cert, [0], (auc, auc)))
    assert not any(too_many(side, 0.8) for side in np.transpose(misses))
