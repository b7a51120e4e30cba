"""Bounds as the paper and its code state them, for the published figures and their miss rates."""

import math

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def printed_corollary(mean: float, variance: float, n: int, radius: float, delta: float) -> float:
    """The upper bound of Eqs. 14 and 15 for M = 1, which lacks Hoeffding's term for the mean."""
    log = math.log(2 / delta)
    squared_sine = radius**2 * (2 - radius**2)
    c_rho = (1 - radius**2) * math.sqrt(squared_sine)
    sampling = (2 * c_rho / math.sqrt(n - 1) - squared_sine / (2 * math.sqrt(n))) * math.sqrt(
        2 * log
    )
    wide_variance = variance + 2 * math.sqrt(2 * variance * log / (n - 1)) + 2 * log / (n - 1)
    bracket = 1 - mean + wide_variance / (mean - (1 - math.sqrt(log / (2 * n))))
    return mean + 2 * c_rho * math.sqrt(variance) + sampling + squared_sine * bracket


def released_band(
    mean: float, variance: float, n: int, radii: Floats, delta: float
) -> dict[str, Floats]:
    """Theorems 2.2 and A.2 with Eq. 50, for n values in [0, 1] of this mean and plain variance."""
    log, others = math.log(2 / delta), max(n - 1, 1)
    deviation = math.sqrt(variance * n / others) + math.sqrt(2 * log / others)
    cosine = 1 - radii**2

    def least(mean: float) -> Floats:
        root = math.sqrt(max(mean - math.sqrt(log / (2 * n)), 1e-300))
        return np.maximum(cosine * root - np.sqrt(1 - cosine**2) * deviation / root, 0) ** 2

    return {"lower": least(mean), "upper": 1 - least(1 - mean)}


def released_auc_band(
    positives: Floats, negatives: Floats, radii: Floats, delta: float
) -> dict[str, Floats]:
    """Not a valid bound: it takes all pairs for independent samples, and a tie for a win."""
    pairs = len(positives) * len(negatives)
    area = np.searchsorted(np.sort(negatives), positives, side="right").sum() / pairs
    return released_band(area, area * (1 - area), pairs, radii, delta)
