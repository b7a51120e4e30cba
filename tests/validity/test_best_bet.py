"""Lemma 1 of docs/guarantees.md, by summing over every outcome of three-point distributions."""

import numpy as np
import pytest
from scipy.special import gammaln, xlogy

from shiftcert.bounds.means import best_bet

STEPS = 60
WEIGHTS = np.array([(a, b, STEPS - a - b) for a in range(STEPS + 1) for b in range(STEPS + 1 - a)])


def worst_miss_rate(values, n, miss):
    """The largest chance, over a grid of distributions on ``values``, that the bound is too low."""
    counts = np.array([(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)])
    groups = np.repeat(np.arange(len(counts)), 3)
    bounds = best_bet(np.tile(values, len(counts)), counts.ravel(), groups, miss)
    weights = WEIGHTS / STEPS
    log_chances = gammaln(n + 1) - gammaln(counts + 1).sum(axis=1)
    log_chances = log_chances + sum(xlogy(counts[:, k], weights[:, [k]]) for k in range(3))
    too_low = bounds < (weights @ values)[:, None] - 1e-12
    return (np.exp(log_chances) * too_low).sum(axis=1).max()


@pytest.mark.parametrize("miss", [0.5, 0.01])
@pytest.mark.parametrize("n", [1, 2, 5, 20])
@pytest.mark.parametrize("values", [(0, 0.1, 1), (0, 0.5, 1), (0, 0.9, 1), (0.2, 0.3, 0.8)])
def test_the_best_bet_in_hindsight_misses_at_most_as_often_as_allowed(values, n, miss):
    assert worst_miss_rate(np.array(values, float), n, miss) <= miss + 1e-12


def test_the_level_is_nearly_reached_so_the_enumeration_would_show_a_fault():
    assert worst_miss_rate(np.array([0, 0.5, 1]), 5, 0.2) > 0.9 * 0.2
