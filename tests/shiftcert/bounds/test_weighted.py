import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq, minimize
from scipy.special import logsumexp, rel_entr

from shiftcert.bounds.weighted import betting, chernoff

both = pytest.mark.parametrize("bound", [chernoff, betting])
units = st.lists(
    st.tuples(st.floats(0, 1), st.floats(1e-9, 1e9), st.integers(1, 50)), min_size=1, max_size=8
)


def chernoff_by_scipy(x, a, miss):
    a = a / a.sum()

    def formula(logs):
        t, level = np.exp(logs)
        b = -np.expm1(-t * a)
        mu = np.clip(1 / b - 1 / (level * a), 0, 1 - 1e-15)
        return (t * a @ x - np.log(miss) + np.sum(np.log1p(-mu * b) + level * a * mu)) / level

    start = np.log([1 / np.sqrt(a @ a)] * 2) + 2
    return minimize(formula, start, method="Nelder-Mead", tol=1e-9).fun


def betting_by_scipy(x, a, miss):
    a = a / a.sum()
    bets = np.sqrt(-2 * np.log(miss) / (a @ a)) * 2 * np.sqrt(2) ** np.arange(12)[:, None]

    def surplus(mean):
        stakes = np.minimum(bets * a, 0.95 / (1 - mean))
        terms = np.log(1 - stakes * (x - mean)) - (bets * a - stakes) * (1 - mean)
        return logsumexp(terms.sum(axis=1)) + np.log(miss / 12)

    return brentq(surplus, 0, 1 - 1e-9)


@pytest.mark.parametrize(("hits", "n"), [(100, 1000), (0, 30), (1, 2), (7, 10**7), (990, 1000)])
def test_equal_weights_give_the_kullback_leibler_bound(hits, n):
    def surplus(p):
        return rel_entr(hits, n * p) + rel_entr(n - hits, n * (1 - p)) - np.log(100)

    expected = brentq(surplus, hits / n + 1e-12, 1 - 1e-12, xtol=1e-14)
    assert 0 <= chernoff([1, 0], [3, 3], 0.01, [hits, n - hits]) - expected < 1e-7


def test_values_of_an_independent_prototype():
    two_groups = chernoff([1, 0, 1, 0], [1, 1, 20, 20], 0.01, [10, 190, 3, 7])
    assert two_groups == pytest.approx(0.412165, abs=1e-6)
    steps = betting(np.linspace(0, 0.2, 50), np.arange(1, 51), 0.01)
    assert steps == pytest.approx(0.334714, abs=1e-6)


@pytest.mark.parametrize(
    ("bound", "reference"), [(chernoff, chernoff_by_scipy), (betting, betting_by_scipy)]
)
@pytest.mark.parametrize(("n", "slack"), [(60, 1e-6), (3000, 5e-5)])
def test_the_formula_is_met_and_grids_only_loosen_it(bound, reference, n, slack):
    rng = np.random.default_rng(0)
    x, a = rng.beta(1, 5, n), rng.lognormal(0, 1, n)
    assert -1e-8 < bound(x, a, 0.01) - reference(x, a, 0.01) < slack


@both
@given(units=units)
def test_counts_order_scale_and_weightless_units_change_nothing(bound, units):
    x, a, n = np.transpose(units)
    found = bound(x, a, 0.05, n)
    assert np.average(x, weights=a * n) - 1e-12 <= found <= 1
    spelt_out = (np.repeat(each, n.astype(int))[::-1] for each in (x, a))
    x, a = (np.append(each, last) for each, last in zip(spelt_out, (1, 0), strict=True))
    assert bound(x, 7 * a, 0.05) == pytest.approx(found, abs=1e-6)


@both
def test_the_order_of_many_units_changes_no_digit(bound):
    rng = np.random.default_rng(1)
    x, a, order = rng.random(5000), rng.pareto(2, 5000), rng.permutation(5000)
    assert bound(x, a, 0.01) == bound(x[order], a[order], 0.01)


@both
def test_without_weight_nothing_is_known(bound):
    assert bound([0.0, 0.0], [0, 0], 0.01) == bound([], [], 0.01) == bound([1], [1], 0.01) == 1
