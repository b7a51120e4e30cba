"""Upper confidence bounds on a mean in [0, 1]. Each fails with chance at most ``miss``."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Bets are searched by bisection on log(ν - 1). Every bet is valid, so this affects tightness only.
_LOG_BET_RANGE = (-28.0, 14.0)
_BISECTIONS = 14


def hoeffding(mean: ArrayLike, n: ArrayLike, miss: float) -> NDArray[np.float64]:
    """mean + √(ln(1/δ) / 2n), capped at 1."""
    return np.minimum(1.0, np.add(mean, np.sqrt(-np.log(miss) / (2 * np.asarray(n)))))


def clopper_pearson(hits: ArrayLike, n: ArrayLike, miss: float) -> NDArray[np.float64]:
    """The exact bound on a binomial proportion; 1 where there are no trials."""
    from scipy.special import betainccinv  # Slow to import, and only 0-1 losses need it.

    hits = np.asarray(hits, dtype=np.float64)
    others = np.asarray(n) - hits
    return np.where(others > 0, betainccinv(hits + 1, np.maximum(others, 1), miss), 1.0)


def one_clopper_pearson(hits: int, n: int, miss: float) -> float:
    """The same for one count, without SciPy, whose import is a third of a short run's time."""
    if hits >= n:
        return 1.0
    # Above p = hits/n, the terms more than 12 deviations below `hits` are under 1e-30 of the sum.
    fewer = np.arange(hits, max(0, hits - 40 - 12 * math.isqrt(hits)), -1.0)
    ratios = fewer / (n - fewer + 1)
    ways = math.lgamma(n + 1) - math.lgamma(hits + 1) - math.lgamma(n - hits + 1)
    # The allowance outweighs the rounding of those logarithms.
    goal = math.log(miss) - ways - 1e-14 * math.lgamma(n + 1) - 1e-13
    low, high = hits / n, 1.0
    while low < (p := (low + high) / 2) < high:
        terms = 1 + np.cumprod(ratios * ((1 - p) / p)).sum()
        tail = hits * math.log(p) + (n - hits) * math.log1p(-p) + math.log(terms)
        low, high = (low, p) if tail <= goal else (p, high)
    return high


def best_bet(
    values: NDArray[np.float64], counts: NDArray, groups: NDArray[np.int64], miss: ArrayLike
) -> NDArray[np.float64]:
    """For each group, the least over ν > 1 of  ν - (δ · Π(ν - xᵢ))^(1/n).

    Π (ν - xᵢ)/(ν - mean) is the wealth from a constant bet that the values are low. Even the best
    bet in hindsight reaches 1/δ with chance at most δ (Lemma 1 of docs/guarantees.md). On values
    0 and 1 this is Chernoff's bound. ``groups`` must be sorted, from 0, with none empty.
    """
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    n = np.add.reduceat(counts, starts)
    weights = counts / n[groups]
    price = -np.log(miss) / n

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


def chernoff(mean: float, n: float, miss: float) -> float:
    """The largest p with n · KL(mean ‖ p) ≤ ln(1/δ)."""
    counts = n * np.array([1 - mean, mean])
    return float(best_bet(np.array([0.0, 1.0]), counts, np.zeros(2, dtype=np.int64), miss)[0])
