"""The AUC, and its certificate for a radius that applies to each class."""

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.worst_case import cosine_and_sine, zero_one


def area(scores: NDArray, is_positive: NDArray[np.bool_]) -> float:
    """The share of positive-negative pairs that are in the right order. A tie counts ½."""
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    below = int(negatives.searchsorted(positives, side="left").sum())
    not_above = int(negatives.searchsorted(positives, side="right").sum())
    return (below + not_above) / (2 * len(positives) * len(negatives))


def under_class_drift(rate: float, radii: NDArray[np.float64]) -> NDArray[np.float64]:
    """The worst mean loss of a pair when each of its two rows may move by the radius (Eq. 27)."""
    _, pair_radii = cosine_and_sine(radii)
    return zero_one(rate, np.minimum(1, pair_radii))
