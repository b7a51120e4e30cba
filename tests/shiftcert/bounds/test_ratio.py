"""Expected values come from the bound's definition on a grid of bets, and from statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import t

from shiftcert.bounds import ratio
from shiftcert.bounds.means import chernoff

CLUSTERS = st.lists(
    st.tuples(st.floats(0, 1), st.sampled_from([1.0, 2.0, 7.0, 30.0])), min_size=1, max_size=40
)


def wealth(means, sizes, tested):
    x = sizes * (means - tested) / (sizes.max() * (1 - tested))
    largest = np.flatnonzero(sizes == sizes.max())
    clipped = largest[x[largest].argmin()]
    x[clipped] = max(x[clipped], 0)
    bets = np.append(np.linspace(0, 0.999, 2000), 1 - 1e-12)
    return np.prod(1 - np.outer(bets, x), axis=1).max()


@given(CLUSTERS)
def test_the_bound_is_where_the_best_bet_wins_enough(clusters):
    means, sizes = np.transpose(clusters)
    bound = ratio.betting(means, sizes, 0.05)
    assert np.average(means, weights=sizes) <= bound + 1e-12
    assert wealth(means, sizes, bound - 1e-6) < 20
    if bound < 0.999:
        assert wealth(means, sizes, bound) > 20 * (1 - 1e-4)


@given(CLUSTERS, st.sampled_from([1e-170, 1e170]))
def test_neither_the_order_nor_the_scale_matters(clusters, scale):
    means, sizes = np.transpose(clusters)
    expected = ratio.betting(means, sizes, 0.01)
    assert ratio.betting(means[::-1], scale * sizes[::-1], 0.01) == pytest.approx(
        expected, abs=1e-8
    )


def test_equal_clusters_of_one_row_give_chernoffs_bound_without_one_success():
    means = (np.arange(1000) < 100).astype(float)
    expected = chernoff(100 / 999, 999, 0.01)
    assert ratio.betting(means, np.ones(1000), 0.01) == pytest.approx(expected, abs=1e-6)


def test_merging_many_clusters_only_raises_the_bound_a_little():
    rng = np.random.default_rng(0)
    means, sizes = rng.beta(1, 5, 3000), rng.lognormal(size=3000)
    bound = ratio.betting(means, sizes, 0.05)
    assert wealth(means, sizes, bound - 1e-4) < 20 < wealth(means, sizes, bound)


def test_the_normal_approximation_is_the_cluster_robust_interval():
    rng = np.random.default_rng(0)
    clusters = np.repeat(np.arange(30), rng.integers(1, 50, 30))
    values = rng.random(len(clusters)) < rng.beta(1, 3, 30)[clusters]
    model = sm.OLS(values.astype(float), np.ones(len(values)))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": clusters})
    sizes = np.bincount(clusters).astype(float)
    bound = ratio.normal(np.bincount(clusters, values) / sizes, sizes, 0.01)
    assert bound == pytest.approx(fit.params[0] + t.ppf(0.99, 29) * fit.bse[0])
