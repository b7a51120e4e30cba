"""The AUC, and its certificate for a radius that applies to each class."""

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.worst_case import cosine_and_sine, zero_one

_BLOCK_ROWS = 2**16


def area(scores: NDArray, is_positive: NDArray[np.bool_]) -> float:
    """The share of positive-negative pairs that are in the right order. A tie counts ½."""
    positives, negatives = scores[is_positive], scores[~is_positive]
    positives.sort()  # Sorted queries keep the searches in cache.
    negatives.sort()
    half_wins = 0
    for start in range(0, len(positives), _BLOCK_ROWS):
        block = positives[start : start + _BLOCK_ROWS]
        half_wins += int(np.searchsorted(negatives, block, side="left").sum())
        half_wins += int(np.searchsorted(negatives, block, side="right").sum())
    return half_wins / (2 * len(positives) * len(negatives))


def under_class_drift(rate: float, radii: NDArray[np.float64]) -> NDArray[np.float64]:
    """The worst mean loss of a pair when each of its two rows may move by the radius (Eq. 27)."""
    _, pair_radii = cosine_and_sine(radii)
    return zero_one(rate, np.minimum(1, pair_radii))
