"""The AUC, and its certificate for a radius that applies to each class."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.worst_case import cosine_and_sine, zero_one

_BLOCK_ROWS = 2**13


def area(scores: NDArray, is_positive: NDArray[np.bool_]) -> float:
    """The share of positive-negative pairs that are in the right order. A tie counts ½."""

    def in_order(chosen: NDArray[np.bool_]) -> NDArray:
        own = scores.compress(chosen)
        own.sort()
        return own

    with ThreadPoolExecutor(2) as pool:
        positives, negatives = pool.map(in_order, (is_positive, ~is_positive))
        half_wins = sum(pool.map(partial(_half_wins, negatives), np.array_split(positives, 2)))
    return half_wins / (2 * len(positives) * len(negatives))


def _half_wins(negatives: NDArray, positives: NDArray) -> int:
    """Both are sorted, so each block is searched for in a window that stays in the cache."""
    total = 0
    for start in range(0, len(positives), _BLOCK_ROWS):
        block = positives[start : start + _BLOCK_ROWS]
        first = int(negatives.searchsorted(block[0]))
        window = negatives[first : negatives.searchsorted(block[-1], side="right")]
        below = window.searchsorted(block)
        tied = len(window) and (window.take(below, mode="clip") == block).any()
        not_above = window.searchsorted(block, side="right") if tied else below
        total += 2 * first * len(block) + int(below.sum()) + int(not_above.sum())
    return total


def under_class_drift(rate: float, radii: NDArray[np.float64]) -> NDArray[np.float64]:
    """The worst mean loss of a pair when each of its two rows may move by the radius (Eq. 27)."""
    _, pair_radii = cosine_and_sine(radii)
    return zero_one(rate, np.minimum(1, pair_radii))
