"""The task of Appendix C: X given Y = ±1 is normal with mean ±(2, 0) and unit variance."""

import numpy as np
from numpy.typing import NDArray

CENTRES = np.array([[-2.0, 0.0], [2.0, 0.0]])


def sample_points(
    count: int, rng: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Independent points, and their labels as indices into ``CENTRES``."""
    labels = rng.integers(len(CENTRES), size=count)
    return CENTRES[labels] + rng.standard_normal((count, 2)), labels
