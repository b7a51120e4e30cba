from functools import cache

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.stats import binomtest

from shiftcert import Predictions, evaluate


@pytest.fixture(scope="session")
def evaluated():
    """A metric on labels and predictions that count from 0.

    Checking the input costs more than the bound, so each pair of classes is checked only once.
    """

    @cache
    def every_pair(metric, size, prevalence):
        labels, predicted = np.divmod(np.arange(size**2), size)
        return evaluate(Predictions(labels, predictions=predicted), metric, prevalence=prevalence)

    def rows(labels, predicted, metric, *, classes=2, prevalence=None):
        return every_pair(metric, classes, prevalence).take(classes * np.int64(labels) + predicted)

    return rows


@pytest.fixture(scope="session")
def too_many():
    """Whether a one-sided binomial test rejects a miss rate of 1 - confidence, at level 1e-4.

    A tight bound misses at almost that rate, so comparing the two directly would fail by chance.
    """

    def rejects(misses, confidence):
        test = binomtest(int(np.sum(misses)), len(misses), 1 - confidence, alternative="greater")
        return test.pvalue < 1e-4

    return rejects


@pytest.fixture(scope="session")
def true_range():
    """The least and greatest mean over Hellinger balls, by SciPy's minimiser on the dual."""

    def greatest(values, weights, radius, top):
        if radius == 0:
            return values @ weights

        def dual(log_margin):
            level = top + np.exp(log_margin)
            return level - (1 - radius**2) ** 2 / (weights @ (1 / (level - values)))

        best = minimize_scalar(dual, bounds=(-25, 10), options={"xatol": 1e-9})
        return min(top, best.fun) - 1e-9

    def both(values, weights, radii, *, new_values=True):
        values, weights = np.asarray(values, float), np.asarray(weights, float)
        low, high = (0, 1) if new_values else (values.min(), values.max())
        lower = [-greatest(-values, weights, radius, -low) for radius in radii]
        upper = [greatest(values, weights, radius, high) for radius in radii]
        return np.array(lower), np.array(upper)

    return both


@pytest.fixture(scope="session")
def missed():
    """Whether the lower and the upper side each miss the truth at any of the radii."""

    def sides(cert, radii, truth):
        return (cert.lower(radii) > truth[0]).any(), (cert.upper(radii) < truth[1]).any()

    return sides
