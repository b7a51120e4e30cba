"""The sharp certificate for any bounded loss (proved in docs/guarantees.md).

With k(λ) = 1 / E[ℓ/(λ - ℓ)], the exact worst case is the least over λ ≥ 1 of λ·(1 - c²·k/(1 + k)).
k is concave, so lower confidence bounds at a few anchors, joined by straight lines, bound it at
every λ. Only the anchors share the confidence; λ is then free, for all radii at once.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shiftcert.bounds.means import best_bet
from shiftcert.bounds.worst_case import Curve, cosine_and_sine

_GRID_STEPS = 2048


def from_sample(losses: NDArray[np.float64], counts: NDArray, delta: float) -> Curve:
    """The certificate from ``counts[i]`` rows with loss at most ``losses[i]``."""
    t, shares = anchors(int(counts.sum()))
    if len(losses) > _GRID_STEPS:
        losses, counts = _spread_on_grid(losses, counts)
    groups = np.repeat(np.arange(len(t)), len(losses))
    values = bent(losses, t[:, None]).ravel()
    return from_anchors(t, best_bet(values, np.tile(counts, len(t)), groups, delta * shares))


def bent(losses: NDArray[np.float64], t: ArrayLike) -> NDArray[np.float64]:
    """ℓ/(λ - ℓ) at λ = 1/t, rescaled to [0, 1]. It is convex in ℓ, and at t = 0 is ℓ itself."""
    return np.minimum(1, np.subtract(1, t) * losses / (1 - np.multiply(t, losses)))


def from_anchors(t: NDArray[np.float64], means: NDArray[np.float64]) -> Curve:
    """The certificate from upper bounds, however they were had, on the mean bent loss at each t."""
    knots = np.append(1.0, 1 / t[:0:-1])
    heights = np.append(0.0, (knots[1:] - 1) / means[:0:-1])
    # Beyond the last knot, k rises at least as fast as it does at infinity: 1 / E[ℓ].
    slopes = np.append(np.diff(heights) / np.diff(knots), 1 / means[0])
    return partial(_least_over_segments, knots, heights, slopes)


def anchors(n: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Values of 1/λ from 0 upwards, and their shares of δ. Any choice made from n alone is valid.

    The error of the straight lines falls as 1/count², so count ∝ n^¼ keeps it in step with the
    sampling error. One more anchor, about 1/√n above λ = 1, serves large radii; a small share
    costs it little.
    """
    count = max(2, int(np.ceil(n**0.25 / 1.5)))
    exponents = np.append(np.linspace(0, 1, count) ** 1.5 / 3, 1 / 2)
    shares = np.append(np.ones(count), 1 / 4)
    return 1 - (n + 1.0) ** -exponents, shares / shares.sum()


def _spread_on_grid(losses: NDArray[np.float64], counts: NDArray) -> tuple[NDArray, NDArray]:
    """Share each count between the two nearest grid points, keeping the mean.

    A bet's log-wealth is concave in the loss, so this can only raise the bound.
    """
    below = np.minimum(losses * _GRID_STEPS, _GRID_STEPS - 1).astype(np.int64)
    upwards = counts * (losses * _GRID_STEPS - below)
    spread = np.bincount(below, counts - upwards, _GRID_STEPS + 1)
    spread += np.bincount(below + 1, upwards, _GRID_STEPS + 1)
    return np.linspace(0, 1, _GRID_STEPS + 1), spread


def _least_over_segments(
    knots: NDArray[np.float64],
    heights: NDArray[np.float64],
    slopes: NDArray[np.float64],
    radii: NDArray[np.float64],
) -> NDArray[np.float64]:
    c, s = cosine_and_sine(np.maximum(radii, 1e-15))  # At radius 0 the best λ is infinite.
    least = np.ones_like(radii)
    ends = np.append(knots[1:], np.inf)
    for start, end, height, slope in zip(knots, ends, heights, slopes, strict=True):
        best = np.full_like(radii, start)
        if slope > 0:
            pole = start - (1 + height) / slope
            best = np.clip(pole + c / s * np.sqrt(max(pole, 0) / slope), start, end)
        k = height + slope * (best - start)
        least = np.minimum(least, best * (1 + s**2 * k) / (1 + k))
    return least
