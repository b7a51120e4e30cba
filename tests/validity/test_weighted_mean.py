"""The bounds on a weighted mean against a known truth, where treating rows as alike fails."""

from itertools import product

import numpy as np
import pytest

from shiftcert.bounds.means import clopper_pearson
from shiftcert.bounds.weighted import betting, chernoff

CONFIDENCE = 0.8
MISS = 1 - CONFIDENCE


def sides_missed(bound, values, weights, truth):
    return 1 - bound(1 - values, weights, MISS) > truth, bound(values, weights, MISS) < truth


def as_independent_rows(values, weights, miss, *, n):
    return clopper_pearson(round(n * np.average(values, weights=weights)), n, miss)


@pytest.mark.parametrize("bound", [chernoff, betting])
def test_every_outcome_of_seven_unlike_units(bound):
    rng = np.random.default_rng(0)
    weights = np.array([1, 1, 2, 2, 3, 5, 8])
    outcomes = np.array(list(product([0, 1], repeat=7)))
    uppers = np.array([bound(outcome, weights, MISS) for outcome in outcomes])
    worst = 0
    for chances in rng.beta(0.5, 0.5, (2000, 7)):
        likelihoods = np.where(outcomes, chances, 1 - chances).prod(axis=1)
        worst = max(worst, likelihoods @ (uppers < np.average(chances, weights=weights)))
    assert 0 < worst <= MISS


@pytest.mark.parametrize("n_clusters", [30, 600])
def test_clusters_of_unequal_size(n_clusters, too_many):
    rng = np.random.default_rng(1)
    sizes = np.ceil(rng.lognormal(4, 1.2, n_clusters)).astype(int)
    means = np.where(sizes > np.median(sizes), 0.15, 0.05)
    truth = np.average(means, weights=sizes)
    ours, naive = [], []
    for _ in range(100):
        values = rng.binomial(sizes, rng.beta(3 * means, 3 * (1 - means))) / sizes
        ours.append(sides_missed(betting, values, sizes, truth))
        naive.append(as_independent_rows(values, sizes, MISS, n=sizes.sum()) < truth)
    assert not any(too_many(side, CONFIDENCE) for side in np.transpose(ours))
    assert too_many(naive, CONFIDENCE)


@pytest.mark.parametrize("rate", [0.2, 0.004], ids=["common", "rare"])
def test_very_unequal_weights(rate, too_many):
    rng = np.random.default_rng(2)
    weights = rng.lognormal(0, 2.5, 2000)
    chances = np.where(weights > 10, rate, rate / 4)
    truth = np.average(chances, weights=weights)
    ours, naive = [], []
    for _ in range(100):
        values = rng.binomial(1, chances)
        ours.append(sides_missed(chernoff, values, weights, truth))
        naive.append(as_independent_rows(values, weights, MISS, n=len(values)) < truth)
    assert not any(too_many(side, CONFIDENCE) for side in np.transpose(ours))
    assert too_many(naive, CONFIDENCE)
