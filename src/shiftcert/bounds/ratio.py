"""Upper bounds on a population's ratio E[S] / E[N], from clusters that were drawn independently.

A cluster has a size or weight N, and values in [0, 1] with the total S. A weighted row is a
cluster of one. The proof is under "Weights and clusters" in docs/guarantees.md.
"""

import numpy as np
import scipy  # It loads the solvers on first use, and plain rows never need them.
from numpy.typing import NDArray

from shiftcert.bounds.weighted import merged

Array = NDArray[np.float64]

_MOST_EXACT = 2048
_ALMOST_ONE = 1 - 1e-12
_TOLERANCE = 1e-11


def betting(means: Array, sizes: Array, delta: float, copies: float = 1) -> float:
    """The bound for the population of clusters that are no larger than the largest one here.

    It fails with chance at most ``delta``. ``copies`` stands for a sample like this one, but so
    many times its size.

    >>> round(betting(np.linspace(0, 0.2, 50), np.arange(1.0, 51), 0.01), 3)
    0.274
    """
    sizes = sizes / sizes.max()
    # The cluster that sets the scale may not win the bet. Of several, take the one that would win
    # most, so that the order of the rows cannot matter.
    largest_mean = means[sizes == 1].min()
    counts = np.full(len(sizes), float(copies))
    counts[np.flatnonzero((sizes == 1) & (means == largest_mean))[0]] -= 1
    if len(sizes) > _MOST_EXACT:
        means, sizes, counts = merged(means, sizes, counts)

    def surplus(ratio: float) -> float:
        gains = sizes * (ratio - means) / (1 - ratio)
        loss = min(0.0, (ratio - largest_mean) / (1 - ratio))
        return _best_log_wealth(np.append(gains, loss), np.append(counts, 1)) + np.log(delta)

    if not surplus(_ALMOST_ONE) > 0:
        return 1.0
    return min(
        1.0, scipy.optimize.brentq(surplus, 0, _ALMOST_ONE, xtol=_TOLERANCE) + 2 * _TOLERANCE
    )


def _best_log_wealth(gains: Array, counts: Array) -> float:
    """The largest Σ ln(1 + λ·gain) for λ in [0, 1). Every λ is valid, so it need not be exact."""

    def slope(bet: float) -> float:
        return float(counts @ (gains / (1 + bet * gains)))

    if slope(0) <= 0:
        return 0.0
    bet = _ALMOST_ONE
    if slope(bet) < 0:
        bet = scipy.optimize.brentq(slope, 0, bet, xtol=1e-8, disp=False)
    return float(counts @ np.log1p(bet * gains))


def normal(means: Array, sizes: Array, delta: float, copies: float = 1) -> float:
    """The end of the usual cluster-robust interval. It is an approximation, and has no proof.

    >>> round(normal(np.linspace(0, 0.2, 50), np.arange(1.0, 51), 0.01), 3)
    0.15
    """
    shares = sizes / sizes.sum()
    estimate = shares @ means
    clusters = len(sizes) * copies
    variance = clusters / (clusters - 1) * np.sum((shares * (means - estimate)) ** 2) / copies
    return min(
        1.0, float(estimate - scipy.special.stdtrit(clusters - 1, delta) * np.sqrt(variance))
    )
