from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from shiftcert.bounds import realised


@given(st.floats(1e-6, 1), st.integers(1, 10**7), st.sampled_from([1e-7, 0.005, 0.1, 0.45]))
def test_zero_one_is_scipys_quantile_and_at_least_the_expected_count(rate, n, miss):
    found = realised.of_zero_one(np.array([rate]), np.array([float(n)]), miss)
    assert round(found[0] * n) == max(binom.isf(miss, n, rate), np.ceil(n * rate))


@pytest.mark.parametrize("miss", [0.05, 0.4])
@pytest.mark.parametrize("weights", [[1] * 9, [1, 1, 1, 2, 2, 2, 3, 3, 4]])
def test_every_outcome_of_nine_unlike_units(weights, miss):
    a = np.array(weights) / sum(weights)
    outcomes = np.array(list(product([0, 1], repeat=9)))
    chances = np.random.default_rng(0).beta(0.5, 1.5, (500, 9))
    likelihoods = np.where(outcomes, chances[:, None], 1 - chances[:, None]).prod(axis=2)
    ends = [realised.of_any(chances @ a, a.max(), a @ a, miss)]
    if len(set(weights)) == 1:
        ends.append(realised.of_zero_one(chances @ a, np.full(500, 9.0), miss))
    for end in ends:
        missed = (likelihoods * (outcomes @ a > end[:, None] + 1e-12)).sum(axis=1)
        assert miss / 20 < missed.max() <= miss
