import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq, minimize_scalar
from scipy.special import rel_entr
from scipy.stats import binomtest

from shiftcert.bounds.means import best_bet, chernoff, clopper_pearson
from shiftcert.bounds.tally import tally


@given(n=st.integers(1, 5000), share=st.floats(0, 1))
def test_clopper_pearson_agrees_with_scipy(n, share):
    hits = round(share * n)
    expected = binomtest(hits, n, alternative="less").proportion_ci(0.99).high
    assert clopper_pearson(hits, n, 0.01) == pytest.approx(expected, abs=1e-9)


@given(n=st.integers(5, 10**7), mean=st.floats(0, 0.9))
def test_chernoff_solves_the_kl_equation(n, mean):
    def excess(p):
        return n * (rel_entr(mean, p) + rel_entr(1 - mean, 1 - p)) - np.log(100)

    expected = brentq(excess, max(mean, 1e-300), 1 - 1e-15, xtol=1e-15)
    assert expected - 1e-13 <= chernoff(mean, n, 0.01) <= expected + 1e-5


def test_best_bet_is_where_the_best_constant_bet_wins_enough():
    samples = [np.random.default_rng(n).beta(0.5, 2, n) for n in (5, 50, 500)]
    groups = np.repeat([0, 1, 2], [5, 50, 500])
    bounds = best_bet(np.concatenate(samples), np.ones(555), groups, 0.05)
    for x, bound in zip(samples, bounds, strict=True):
        payoff = (bound - x) / (1 - bound)
        best = minimize_scalar(
            lambda stake, payoff=payoff: -np.log1p(stake * payoff).sum(),
            bounds=(0, 1),
            options={"xatol": 1e-10},
        )
        assert -best.fun == pytest.approx(np.log(20), abs=1e-4)


@pytest.mark.parametrize(("n", "step"), [(1000, 1e-12), (100_000, 2**-15)])
def test_a_tally_brackets_every_loss(n, step):
    rng = np.random.default_rng(0)
    losses = np.append(rng.uniform(-2, 6, n), [-2, 0, 6])
    groups = rng.integers(3, size=len(losses))
    counted = tally(losses, (-2, 6), groups, 3)
    expected = (losses[np.lexsort([losses, groups])] + 2) / 8
    low, high = (np.repeat(ends, counted.counts) for ends in (counted.low, counted.high))
    assert np.array_equal(np.repeat(counted.groups, counted.counts), np.sort(groups))
    assert ((low <= expected) & (expected <= high) & (high - low <= step)).all()
