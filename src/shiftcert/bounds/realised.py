"""From a bound on the expected value of a batch's mean to one on the mean that it will show.

The batch's units are independent and lie in [0, 1], and need not be alike. A bound fails with
chance at most ``delta``.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, ndtri, rel_entr

Array = NDArray[np.float64]

_BISECTIONS = 26


def of_zero_one(expected: Array, n: Array, delta: Array | float) -> Array:
    """The binomial quantile, and never less than the expected count (Hoeffding 1956, Theorem 5).

    >>> of_zero_one(np.array([0.1]), np.array([100.0]), 0.005)
    array([0.18])
    """

    def enough(hits: Array) -> NDArray[np.bool_]:
        tail = betainc(hits + 1, np.maximum(n - hits, 1), expected)
        return (hits >= n) | ((hits >= n * expected) & (tail <= delta * (1 - 1e-9)))

    # The normal approximation, with its term for skew, is a step or two from the answer.
    z = -ndtri(delta)
    guess = n * expected + z * np.sqrt(n * expected * (1 - expected))
    hits = np.clip(np.floor(guess + (z**2 - 1) * (1 - 2 * expected) / 6), 0, n)
    while (spare := (hits > 0) & enough(np.maximum(hits - 1, 0))).any():
        hits -= spare
    while (short := ~enough(hits)).any():
        hits += short
    return hits / n


def of_any(expected: Array, heaviest: Array, squares: Array, delta: Array | float) -> Array:
    """The lesser of Chernoff's and Hoeffding's bounds, for units whose weights sum to 1.

    ``heaviest`` is the largest weight, and ``squares`` the sum of the squared weights.
    """
    price = -np.log(delta)
    low, high = expected, np.minimum(1, expected + np.sqrt(price * squares / 2))
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        rare = rel_entr(middle, expected) + rel_entr(1 - middle, 1 - expected) > price * heaviest
        low, high = np.where(rare, low, middle), np.where(rare, middle, high)
    return high
