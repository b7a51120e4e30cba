"""Losses reduced to counts, so that a bound's cost does not grow with the number of rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_BLOCK_ROWS = 2**16
# Up to this many rows, losses are rounded only in their twelfth digit.
_EXACT_ROWS = 2**16
_EXACT_LEVELS = 2**40
_MOST_LEVELS = 2**15
_FEWEST_LEVELS = 2**8
_MOST_CELLS = 2**20


@dataclass(frozen=True)
class Tally:
    """``counts[i]`` rows of group ``groups[i]`` have a loss between ``low[i]`` and ``high[i]``."""

    groups: NDArray[np.int64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    counts: NDArray

    def flipped(self) -> "Tally":
        """The tally of one minus the loss."""
        return Tally(self.groups, 1 - self.high, 1 - self.low, self.counts)

    def times(self, copies: float) -> "Tally":
        """The tally of a sample like this one, but so many times its size."""
        return Tally(self.groups, self.low, self.high, self.counts * copies)


def tally(
    losses: NDArray,
    bounds: tuple[float, float] = (0.0, 1.0),
    groups: NDArray[np.integer] | None = None,
    n_groups: int = 1,
    weights: NDArray[np.float64] | None = None,
) -> Tally:
    """Count or weigh losses, rescaled to [0, 1], on a grid. Row order does not affect counts."""
    few = len(losses) <= _EXACT_ROWS
    many_levels = max(_FEWEST_LEVELS, min(_MOST_LEVELS, _MOST_CELLS // n_groups))
    levels = _EXACT_LEVELS if few else many_levels
    # Even cells hold the grid's points, odd cells the gaps between them.
    cells = 2 * levels + 1

    def keys(rows: slice) -> NDArray[np.int64]:
        scaled = rescaled(losses[rows], bounds)
        scaled *= levels
        scaled = np.add(np.floor(scaled), np.ceil(scaled, out=scaled), out=scaled)
        cell = scaled.astype(np.int64)
        return cell if groups is None else cell + cells * groups[rows].astype(np.int64)

    counts: NDArray
    if few:
        occupied, places = np.unique(keys(slice(None)), return_inverse=True)
        counts = np.bincount(places, weights)
    else:
        histogram = np.zeros(cells * n_groups, dtype=np.int64 if weights is None else np.float64)
        for rows in _blocks(len(losses)):
            np.add.at(histogram, keys(rows), 1 if weights is None else weights[rows])
        occupied = np.flatnonzero(histogram)
        counts = histogram[occupied]
    group, cell = np.divmod(occupied, cells)
    return Tally(group, cell // 2 / levels, (cell + 1) // 2 / levels, counts)


def variance(losses: NDArray, bounds: tuple[float, float], mean: float) -> float:
    """The unbiased variance of the rescaled losses, whose mean is given, without a full copy."""
    n = len(losses)
    squares = sum(((rescaled(losses[rows], bounds) - mean) ** 2).sum() for rows in _blocks(n))
    return float(squares / max(n - 1, 1))


def _blocks(n: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK_ROWS) for start in range(0, n, _BLOCK_ROWS))


def rescaled(losses: NDArray, bounds: tuple[float, float]) -> NDArray[np.float64]:
    shifted = np.subtract(losses, bounds[0], dtype=np.float64)
    return np.divide(shifted, bounds[1] - bounds[0], out=shifted)
