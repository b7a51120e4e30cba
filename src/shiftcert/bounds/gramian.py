"""The certificate of Weber et al. 2022, from a loss's mean and variance."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.means import hoeffding
from shiftcert.bounds.worst_case import Curve, cosine_and_sine


def population(mean: float, variance: float, radii: NDArray[np.float64]) -> NDArray[np.float64]:
    """Theorem 2.2, factored:  1 - max(0, c·√(1 - m) - s·√(V / (1 - m)))².

    The maximum stands for the radius condition of Eq. 13. In this form the bound never falls as
    m, V or the radius grows, so upper bounds may be put in for m and V.
    """
    if mean >= 1:
        return np.ones_like(radii)
    c, s = cosine_and_sine(radii)
    return 1 - np.maximum(0, c * np.sqrt(1 - mean) - s * np.sqrt(variance / (1 - mean))) ** 2


def from_sample(mean: float, variance: float, n: float, delta: float) -> Curve:
    """Theorem 2.2 at the two confidence bounds of Eq. 50, each at level δ/2.

    The paper's Corollary 3.1 leaves out the mean's Hoeffding term, and does not hold.
    """
    # With one row the added term exceeds ½, the largest deviation there can be.
    deviation = np.sqrt(variance) + np.sqrt(2 * np.log(2 / delta) / max(n - 1, 1))
    return partial(population, float(hoeffding(mean, n, delta / 2)), deviation**2)
