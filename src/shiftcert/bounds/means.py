"""Upper confidence bounds on a mean in [0, 1]. Each fails with chance at most ``delta``."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainccinv

# Bets are searched by bisection on log(ν - 1). Every bet is valid, so this affects tightness only.
_LOG_BET_RANGE = (-28.0, 14.0)
_BISECTIONS = 14


def hoeffding(mean: ArrayLike, n: ArrayLike, delta: float) -> NDArray[np.float64]:
    """mean + √(ln(1/δ) / 2n), capped at 1."""
    return np.minimum(1.0, np.add(mean, np.sqrt(-np.log(delta) / (2 * np.asarray(n)))))


def clopper_pearson(hits: ArrayLike, n: ArrayLike, delta: float) -> NDArray[np.float64]:
    """The exact bound on a binomial proportion; 1 where there are no trials."""
    hits = np.asarray(hits, dtype=np.float64)
    others = np.asarray(n) - hits
    return np.where(others > 0, betainccinv(hits + 1, np.maximum(others, 1), delta), 1.0)


def best_bet(
    values: NDArray[np.float64], counts: NDArray, groups: NDArray[np.int64], delta: ArrayLike
) -> NDArray[np.float64]:
    """For each group, the least over ν > 1 of  ν - (δ · Π(ν - xᵢ))^(1/n).

    Π (ν - xᵢ)/(ν - mean) is the wealth from a constant bet that the values are low. Even the best
    bet in hindsight reaches 1/δ with chance at most δ (Lemma 1 of docs/guarantees.md). On values
    0 and 1 this is Chernoff's bound. ``groups`` must be sorted, from 0, with none empty.
    """
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    n = np.add.reduceat(counts, starts)
    weights = counts / n[groups]
    price = -np.log(delta) / n

    low, high = (np.full(len(starts), end) for end in _LOG_BET_RANGE)
    best = np.ones(len(starts))
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        nu = 1 + np.exp(middle)
        ratios = values / nu[groups]
        exponent = np.add.reduceat(weights * np.log1p(-ratios), starts) - price
        best = np.minimum(best, -nu * np.expm1(exponent))
        rising = np.exp(exponent) * np.add.reduceat(weights / (1 - ratios), starts) < 1
        low, high = np.where(rising, low, middle), np.where(rising, middle, high)
    return best


def chernoff(mean: float, n: float, delta: float) -> float:
    """The largest p with n · KL(mean ‖ p) ≤ ln(1/δ)."""
    counts = n * np.array([1 - mean, mean])
    return float(best_bet(np.array([0.0, 1.0]), counts, np.zeros(2, dtype=np.int64), delta)[0])
