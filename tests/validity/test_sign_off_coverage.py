"""Rates, clusters, weights, mixes and paired models, against truths in closed form.

At confidence 0.8 a bound that is a little too narrow shows within a hundred samples or so. One that
ignores how the rows were drawn misses often at any confidence, which shows sooner at 0.99.
"""

import numpy as np
import pytest

from shiftcert import certify_evaluation, certify_losses
from shiftcert.certificates.groups import ALL_ROWS
from shiftcert.certificates.paired import difference
from shiftcert.certificates.plan import Plan

RADII = np.array([0, 0.05, 0.2])
CONFIDENCE = 0.8
pytestmark = pytest.mark.slow


def moved(rate):
    """The least and greatest that a rate can become within each radius, by trigonometry."""
    start, turn = np.arcsin(np.sqrt(rate)), np.arccos(1 - RADII**2)
    return np.sin(np.clip([start - turn, start + turn], 0, np.pi / 2)) ** 2


def true_rates(metric, recall, false, share):
    r, f = moved(recall), moved(false)[::-1]
    return {
        "recall": r,
        "fpr": f[::-1],
        "specificity": 1 - f,
        "precision": share * r / (share * r + (1 - share) * f),
        "f1": 2 * share * r / (share * r + share + (1 - share) * f),
        "balanced-accuracy": (r + 1 - f) / 2,
    }[metric]


@pytest.fixture
def rejected(missed, too_many):
    """Whether either side of these certificates misses the truth too often."""

    def test(certificates, truth):
        misses = [missed(certificate, RADII, truth) for certificate in certificates]
        return any(too_many(side, certificates[0].confidence) for side in np.transpose(misses))

    return test


@pytest.mark.parametrize(
    ("metric", "n", "share"),
    [
        ("recall", 1500, 0.01),
        ("specificity", 300, 0.4),
        ("precision", 1500, 0.01),
        ("f1", 300, 0.4),
        ("balanced-accuracy", 1500, 0.01),
    ],
)
def test_rates_even_with_rare_positives(metric, n, share, rejected, evaluated):
    rng = np.random.default_rng(0)

    def sample():
        labels = rng.random(n) < share
        said = rng.random(n) < np.where(labels, 0.7, 0.05)
        return certify_evaluation(evaluated(labels, said, metric), confidence=CONFIDENCE)

    assert not rejected([sample() for _ in range(100)], true_rates(metric, 0.7, 0.05, share))


def test_precision_holds_at_both_ends_of_a_stated_prevalence(rejected, evaluated):
    rng, labels = np.random.default_rng(1), np.arange(600) % 2
    certificates = []
    for said in rng.random((60, 600)) < np.where(labels, 0.7, 0.05):
        rows = evaluated(labels, said, "precision", prevalence=(0.01, 0.05))
        certificates.append(certify_evaluation(rows, confidence=CONFIDENCE))
    truth = true_rates("precision", 0.7, 0.05, 0.01)[0], true_rates("precision", 0.7, 0.05, 0.05)[1]
    assert not rejected(certificates, truth)


@pytest.mark.parametrize(
    ("metric", "weighted"),
    [("error", False), ("fpr", True), ("f1", True), ("balanced-accuracy", True)],
)
def test_clusters_of_unequal_size_are_covered_only_if_named(metric, weighted, rejected, evaluated):
    rng = np.random.default_rng(2)
    # Each cluster has its own chance of a mistake, 0.2 on average.
    truth = moved(0.2) if metric == "error" else true_rates(metric, 0.8, 0.2, 0.3)
    named, ignored = [], []
    for _ in range(30):
        clusters = np.repeat(np.arange(40), rng.integers(2, 500, 40))
        weights = rng.lognormal(size=len(clusters)) if weighted else None
        labels = rng.random(len(clusters)) < 0.3
        said = labels ^ (rng.random(len(clusters)) < rng.beta(0.1, 0.4, 40)[clusters])
        rows = evaluated(labels, said, metric)
        designed = rows.beside(weights=weights, cluster=clusters)
        named.append(certify_evaluation(designed))
        ignored.append(certify_evaluation(rows))
    assert not rejected(named, truth)
    assert rejected(ignored, truth)


@pytest.mark.parametrize("soft", [False, True])
def test_very_unequal_weights_are_covered_only_if_named(soft, rejected, true_range):
    rng = np.random.default_rng(3)
    values = np.array([0.1, 0.8] if soft else [0, 1])
    heavy_share = 0.2 * 30 / (0.2 * 30 + 0.8)
    rate = heavy_share * 0.05 + (1 - heavy_share) * 0.4
    truth = true_range(values, [1 - rate, rate], RADII)
    options = {"binary": not soft}
    named, ignored = [], []
    for heavy in rng.random((15, 1000)) < 0.2:
        losses = values[(rng.random(1000) < np.where(heavy, 0.05, 0.4)).astype(int)]
        named.append(certify_losses(losses, **options, weights=np.where(heavy, 30, 1)))
        ignored.append(certify_losses(losses, **options))
    assert not rejected(named, truth)
    assert rejected(ignored, truth)


def test_label_shift_is_around_the_populations_shares(rejected, evaluated):
    """A model that always says the majority errs on exactly the minority's share."""
    rng = np.random.default_rng(4)
    own, sampled = [], []
    for _ in range(30):
        labels = rng.random(5000) < 0.1
        rows, options = evaluated(labels, 0, "error"), {"shift": "label"}
        own.append(certify_evaluation(rows, **options))
        sampled.append(certify_evaluation(rows, **options, shares=np.bincount(labels) / 5000))
    assert not rejected(own, moved(0.1))
    assert rejected(sampled, moved(0.1))


@pytest.mark.parametrize(
    ("size", "n", "sampling", "stated"),
    [
        (5, 1000, "weights", False),
        (5, 1000, "clusters", False),
        (5, 1000, "clusters", True),
        (30, 6000, None, False),
        (30, 6000, None, True),
        (300, 6000, None, False),
    ],
)
def test_a_shift_in_the_mix_of_few_or_many_segments(
    size, n, sampling, stated, rejected, true_range
):
    rng = np.random.default_rng(5)
    errors, shares, wanted = rng.beta(1, 3, size), *rng.dirichlet(np.full(size, 20), 2)
    truth = true_range(errors, wanted if stated else shares, RADII, new_values=False)
    weights = rng.lognormal(size=n) if sampling == "weights" else None
    clusters = np.arange(n) // 4 if sampling == "clusters" else None
    certificates = []
    for _ in range(20):
        # Every segment occurs, as the certificate assumes. A cluster's rows are all alike.
        segments = np.r_[np.arange(size), rng.choice(size, n - size, p=shares)]
        wrong = rng.random(n) < errors[segments]
        rows = slice(None) if clusters is None else clusters
        certificates.append(
            certify_losses(
                wrong[rows],
                binary=True,
                shift="mix",
                segments=segments[rows],
                shares=wanted if stated else None,
                weights=weights,
                clusters=clusters,
                confidence=CONFIDENCE,
            )
        )
    assert not rejected(certificates, truth)


@pytest.mark.parametrize("metric", ["error", "recall", "precision"])
def test_the_difference_between_two_models(metric, rejected, true_range, evaluated):
    """The candidate mends half of the baseline's 20% of mistakes, and spoils 5% of the rest."""
    rng, plan = np.random.default_rng(6), Plan(CONFIDENCE)
    certificates = []
    for _ in range(60):
        labels, old, luck = rng.random(800) < 0.5, rng.random(800) < 0.2, rng.random(800)
        new = np.where(old, luck < 0.5, luck < 0.05)
        both = (evaluated(labels, labels ^ x, metric) for x in (old, new))
        certificates.append(difference(*both)(ALL_ROWS, plan))
    lower, upper = 2 * np.array(true_range([0, 0.5, 1], [0.1, 0.86, 0.04], RADII)) - 1
    truth = {"error": (lower, upper), "recall": (-upper, -lower), "precision": (0.06, 0.06)}
    assert not rejected(certificates, truth[metric])
