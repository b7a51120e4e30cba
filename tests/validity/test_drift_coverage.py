"""Both measures of shift against a known truth."""

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from shiftcert import Predictions, bound_under_label_shift, measure_shift

pytestmark = pytest.mark.slow

CONFIDENCE = 0.99
RUNS = 8  # Three misses among them reject a bound.


@pytest.mark.parametrize(("n", "distance"), [(20, 3), (300, 0), (2000, 0.5)])
def test_radius_between_gaussians(n, distance, too_many):
    truth = np.sqrt(1 - np.exp(-(distance**2) / 8))
    rng = np.random.default_rng(0)
    misses = []
    for seed in range(RUNS):
        source, target = rng.normal(size=n), rng.normal(distance, size=n)
        measured = measure_shift(source, target, confidence=CONFIDENCE, seed=seed)
        misses.append(measured.radius_at_least > truth)
    assert not too_many(misses, CONFIDENCE)


@pytest.mark.parametrize(
    ("n", "moved", "labelled"),
    [
        (100, [0.85, 0.05, 0.02, 0.08], True),
        (10_000, [0.7, 0.2, 0.02, 0.08], True),
        (10_000, [0.7, 0.2, 0.02, 0.08], False),
        (100, [0.4, 0, 0.5, 0.1], True),
    ],
)
def test_radius_between_confusion_tables(n, moved, labelled, too_many):
    cells = np.array([[0.85, 0.05, 0.02, 0.08], moved])  # (label, prediction) = 00, 01, 10, 11
    seen = cells if labelled else cells[:, :2] + cells[:, 2:]
    truth = np.linalg.norm(np.sqrt(seen[0]) - np.sqrt(seen[1])) / np.sqrt(2)
    rng = np.random.default_rng(1)
    misses = []
    for seed in range(RUNS):
        draws = (np.divmod(rng.choice(4, n, p=each), 2) for each in cells)
        samples = [Predictions(y if labelled else None, predictions=said) for y, said in draws]
        measured = measure_shift(*samples, confidence=CONFIDENCE, seed=seed)
        misses.append(measured.radius_at_least > truth)
    assert not too_many(misses, CONFIDENCE)


def test_a_change_of_class_shares_is_no_per_class_shift(too_many):
    rng = np.random.default_rng(2)
    misses = []
    for seed in range(RUNS):
        labels = [rng.binomial(1, share, 400) for share in (0.1, 0.6)]
        samples = [Predictions(y, scores=rng.normal(2 * y)) for y in labels]
        measured = measure_shift(*samples, confidence=CONFIDENCE, seed=seed, scope="per-class")
        misses.append(measured.radius_at_least > 0)
    assert not too_many(misses, CONFIDENCE)


@pytest.mark.parametrize(
    ("n_classes", "n", "metric"),
    [(2, 20, "error"), (3, 500, "accuracy"), (3, 10_000, "jsd"), (101, 2000, "error")],
)
def test_bound_from_unlabelled_predictions(n_classes, n, metric, too_many):
    rng = np.random.default_rng(3)
    # Each class has 20 equally likely outputs; the first classes are the hardest.
    labels = np.repeat(np.arange(n_classes), 20)
    one_hot = np.eye(n_classes)[labels]
    weights = np.exp(rng.normal(one_hot * np.linspace(1, 5, n_classes)))
    probabilities = weights / weights.sum(axis=1, keepdims=True)
    values = {
        "error": probabilities.argmax(axis=1) != labels,
        "accuracy": probabilities.argmax(axis=1) == labels,
        "jsd": jensenshannon(probabilities, one_hot, base=2, axis=1) ** 2,
    }[metric]
    before, after = (np.repeat(rng.dirichlet([a] * n_classes), 20) / 20 for a in (3, 0.5))
    truth = after @ values

    misses = []
    for _ in range(RUNS):
        old, new = (rng.choice(len(labels), n, p=chances) for chances in (before, after))
        bound = bound_under_label_shift(
            Predictions(labels[old], probabilities=probabilities[old]),
            Predictions(probabilities=probabilities[new]),
            metric=metric,
            confidence=CONFIDENCE,
        )
        misses.append((bound.lower > truth, bound.upper < truth, bound.refuted))
    assert not any(too_many(kind, CONFIDENCE) for kind in np.transpose(misses))
