"""The largest mean loss over a Hellinger ball around a known distribution."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Maps a one-dimensional array of radii to an upper bound at each.
Curve = Callable[[NDArray[np.float64]], NDArray[np.float64]]

_LOG_MARGINS = np.linspace(np.log(1e8), np.log(1e-13), 400)
_BLOCK_CELLS = 2**17


def cosine_and_sine(radii: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The affinity c = 1 - ρ², and s = √(1 - c²) in a form that is accurate for small radii."""
    return 1 - radii**2, radii * np.sqrt(2 - radii**2)


def zero_one(rate: ArrayLike, radii: NDArray[np.float64]) -> NDArray[np.float64]:
    """sin²(min(π/2, arcsin √p + arccos c)): exact for a 0-1 loss, a bound for any other."""
    c, s = cosine_and_sine(radii)
    angle = np.arctan2(np.sqrt(rate), np.sqrt(np.subtract(1, rate))) + np.arctan2(s, c)
    return np.sin(np.minimum(np.pi / 2, angle)) ** 2


def least(*curves: Curve) -> Curve:
    """The best of several bounds. It holds if their chances of a miss sum to the level."""
    return lambda radii: np.min([curve(radii) for curve in curves], axis=0)


class WorstCase:
    """The curve  inf over λ ≥ top of  λ - c² / E[1/(λ - ℓ)],  for a discrete loss ℓ.

    ``top`` is the largest loss that a shifted distribution may take. Every λ gives an upper bound,
    so an inexact search errs on the safe side.
    """

    def __init__(self, losses: NDArray[np.float64], weights: NDArray, top: float) -> None:
        self._top = top
        self._gaps = top - losses[weights > 0]
        self._weights = weights[weights > 0] / weights.sum()

    def __call__(self, radii: NDArray[np.float64]) -> NDArray[np.float64]:
        c, s = cosine_and_sine(radii)
        margins = np.exp(np.interp(s, self._optimal_sines, _LOG_MARGINS))
        gap, _ = self._tilt(margins)
        # With λ = top + margin, 1 / E[1/(λ - ℓ)] = margin + gap.
        bound = self._top - np.maximum(0, c**2 * gap - s**2 * margins)
        return np.where(radii == 0, self._top - self._gaps @ self._weights, bound)

    @cached_property
    def _optimal_sines(self) -> NDArray[np.float64]:
        """The s for which each tabulated λ is the best."""
        return np.maximum.accumulate(self._tilt(np.exp(_LOG_MARGINS))[1])

    def _tilt(self, margins: NDArray[np.float64]) -> NDArray[np.float64]:
        """With w = 1/(λ - ℓ): E[w · (top - ℓ)] / E[w] and √(Var w / E[w²]), for each margin."""
        result = np.empty((2, len(margins)))
        step = max(1, _BLOCK_CELLS // len(self._gaps))
        for start in range(0, len(margins), step):
            w = 1 / (margins[start : start + step, None] + self._gaps)
            mean = w @ self._weights
            variance = (w - mean[:, None]) ** 2 @ self._weights
            result[0, start : start + step] = w @ (self._weights * self._gaps) / mean
            result[1, start : start + step] = np.sqrt(variance / (variance + mean**2))
        return result
