"""The ratio bound, the normal approximation, macro-F1 and thresholds, against known truths.

Weights and cluster sizes are drawn with each sample, and depend on the mistakes.
"""

from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy.stats import multinomial, norm

from shiftcert import certify_evaluation, certify_losses, certify_table
from shiftcert.bounds import ratio, weighted

CONFIDENCE = 0.8
DELTA = 1 - CONFIDENCE
pytestmark = pytest.mark.slow


def test_every_outcome_of_a_few_clusters_with_ties_in_size():
    """Given the largest size, the chance of a miss is at most δ, for every population."""
    means, sizes = np.array([0, 1, 0, 0.5, 1]), np.array([1.0, 1, 2, 2, 2])
    outcomes = np.array([c for c in product(range(10), repeat=5) if sum(c) == 9 and any(c[2:])])
    bounds = np.array(
        [ratio.betting(np.repeat(means, c), np.repeat(sizes, c), DELTA) for c in outcomes]
    )
    worst = 0
    for chances in np.random.default_rng(0).dirichlet(np.full(5, 0.5), 500):
        likelihoods = multinomial.pmf(outcomes, 9, chances)
        truth = np.average(means, weights=chances * sizes)
        worst = max(worst, likelihoods @ (bounds < truth) / likelihoods.sum())
    assert DELTA / 4 < worst <= DELTA


def test_rare_heavy_rows(too_many):
    """1% of the rows weigh 20 and have 90% error; the rest have 2%. Fixed weights miss 4%."""
    rng = np.random.default_rng(1)
    truth = (0.01 * 20 * 0.9 + 0.99 * 0.02) / (0.01 * 20 + 0.99)
    ours, fixed = [], []
    for _ in range(600):
        heavy = rng.random(2000) < 0.01
        wrong = (rng.random(2000) < np.where(heavy, 0.9, 0.02)).astype(float)
        weights = np.where(heavy, 20.0, 1.0)
        ours.append(ratio.betting(wrong, weights, 0.01) < truth)
        fixed.append(weighted.chernoff(wrong, weights, 0.01) < truth)
    assert not too_many(ours, 0.99)
    assert too_many(fixed, 0.99)


@pytest.mark.parametrize("soft", [False, True])
def test_large_clusters_that_are_worse(soft, too_many, missed, true_range):
    rng, radii = np.random.default_rng(2), [0, 0.05, 0.2]
    values = np.array([0.1, 0.8] if soft else [0, 1])
    rate = (0.1 * 40 * 0.6 + 0.9 * 4 * 0.1) / (0.1 * 40 + 0.9 * 4)
    truth = true_range(values, [1 - rate, rate], radii)
    misses = []
    for _ in range(50):
        large = rng.random(100) < 0.1
        clusters = np.repeat(np.arange(100), np.where(large, 40, 4))
        bad = (rng.random(100) < np.where(large, 0.6, 0.1))[clusters]
        options = {"binary": not soft, "clusters": clusters, "confidence": CONFIDENCE}
        misses.append(missed(certify_losses(values[bad.astype(int)], **options), radii, truth))
    assert not any(too_many(side, CONFIDENCE) for side in np.transpose(misses))


def test_stated_shares_with_rare_heavy_rows(too_many):
    rng = np.random.default_rng(3)
    truth = 0.8 * (0.02 * 20 * 0.9 + 0.98 * 0.02) / (0.02 * 20 + 0.98) + 0.2 * 0.02
    misses = []
    for _ in range(40):
        segments = rng.integers(2, size=2000)
        heavy = (rng.random(2000) < 0.02) & (segments == 0)
        certificate = certify_losses(
            rng.random(2000) < np.where(heavy, 0.9, 0.02),
            binary=True,
            weights=np.where(heavy, 20, 1),
            shift="mix",
            segments=segments,
            shares=[0.8, 0.2],
            confidence=CONFIDENCE,
        )
        misses.append(certificate.upper(0) < truth)
    assert not too_many(misses, CONFIDENCE)


def test_the_normal_approximation_is_about_right_on_many_similar_clusters():
    rng = np.random.default_rng(4)
    misses = []
    for _ in range(2000):
        sizes = rng.integers(20, 60, 200)
        means = rng.binomial(sizes, rng.beta(2, 6, 200)) / sizes
        misses.append(ratio.normal(means, sizes.astype(float), 0.05) < 0.25)
    assert 0.03 < np.mean(misses) < 0.075


@pytest.mark.parametrize("clustered", [False, True])
def test_macro_f1_with_a_rare_class(clustered, too_many, evaluated):
    shares = np.array([0.7, 0.27, 0.03])
    confusion = np.array([[0.9, 0.08, 0.02], [0.2, 0.75, 0.05], [0.3, 0.2, 0.5]])

    def macro_f1(confusion):
        joint = shares[:, None] * confusion
        return np.mean(2 * np.diag(joint) / (joint.sum(axis=0) + joint.sum(axis=1)))

    # Replacing 4% of each class by mistakes stays within this radius.
    radius, drifted = np.sqrt(1 - np.sqrt(0.96)), 0.96 * confusion + 0.04 * np.eye(3)[[2, 2, 0]]
    rng, misses = np.random.default_rng(5), []
    clusters = np.repeat(np.arange(1500), 3 if clustered else 1)
    for _ in range(20):
        cells = rng.choice(9, 1500, p=(shares[:, None] * confusion).ravel())[clusters]
        rows = evaluated(cells // 3, cells % 3, "macro-f1", classes=3)
        rows = rows.beside(cluster=clusters if clustered else None)
        found = certify_evaluation(rows, confidence=CONFIDENCE)
        low = found.lower(0) > macro_f1(confusion) or found.lower(radius) > macro_f1(drifted)
        misses.append((low, found.upper(0) < macro_f1(confusion)))
    assert not any(too_many(side, CONFIDENCE) for side in np.transpose(misses))


def test_thresholds_chosen_on_related_rows(too_many):
    """A day's scores share an offset, so each class's scores are normal with variance 2."""
    rng, spread = np.random.default_rng(6), np.sqrt(2)
    highest, lowest = norm.isf(0.6, 3, spread), norm.isf(0.4, 0, spread)
    days = np.repeat(np.arange(60), 30)
    gate = {"threshold": "auto", "require": ["recall>=0.6", "fpr<=0.4"], "radius": 0}
    misses = {"day": [], False: []}
    for _ in range(30):
        labels = rng.integers(2, size=len(days))
        scores = rng.normal(3 * labels + rng.normal(size=60)[days])
        rows = pl.DataFrame({"label": labels, "score": scores, "day": days})
        for cluster, found in misses.items():
            result = certify_table(rows, cluster=cluster, **gate)
            low, high = result.thresholds
            found.append(low < lowest or high > highest)
    assert not too_many(misses["day"], 0.99)
    assert too_many(misses[False], 0.99)
