"""Upper confidence bounds on a weighted mean of independent units that need not be alike.

Each unit has a value in [0, 1] and a weight that is known beforehand, in any scale. ``counts[i]``
units share entry i. A bound is on the weighted mean of the units' expected values, and fails with
chance at most ``delta``. Choose the form by the kind of unit, never by its result. The proofs are
under "A weighted mean" in docs/guarantees.md.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

# More distinct weights (over the largest) or values than these are spread onto them.
_WEIGHT_GRID = np.append(0, np.exp2(np.linspace(-24, 0, 385)))
_VALUE_STEPS = 256
_SEARCH_STEPS = np.linspace(0, 1, 17)
_ZOOMS = 5
_SPREADS_BET_ON = 0.5 * np.exp2(-np.arange(12) / 2)
_LARGEST_STAKE = 0.95
_BISECTIONS = 24


def chernoff(
    values: ArrayLike, weights: ArrayLike, delta: float, counts: ArrayLike | None = None
) -> float:
    """The bound for units that are 0 or 1. It holds for others too, but ignores their low spread.

    With equal weights this is the Kullback–Leibler bound of Hoeffding (1963), Theorem 1.

    >>> round(chernoff([1, 0], [1, 1], 0.01, counts=[100, 900]), 4)
    0.1312
    """
    x, a, n = _units(values, weights, counts)
    if not len(x) or (mean := float((n * a) @ x / (n @ a))) > 1 - 1e-9:
        return 1.0
    grid, below, upwards = _place(a, _WEIGHT_GRID)
    size = len(grid) + 1
    lower = np.bincount(below, n * (1 - upwards), size).astype(np.float64)
    n = lower + np.bincount(below + 1, n * upwards, size)
    used = np.flatnonzero(n[:-1] * grid)
    a, n = grid[used] / (grid[used] @ n[used]), n[used]

    # A smaller t gives 1, and past the larger every exp(-t·a) has vanished.
    price = -np.log(delta)
    low = np.log(price / (1 - mean))
    high = max(low + 3, np.log(40 / max(a[0], 1e-12)))
    for _ in range(_ZOOMS):
        logs = low + (high - low) * _SEARCH_STEPS
        bounds = _at_best_level(np.exp(logs), a, n, price, mean)
        best = int(bounds.argmin())
        low, high = logs[max(best - 1, 0)], logs[min(best + 1, len(logs) - 1)]
    # Rounding up covers the error of the sums, and hides the order in which they were taken.
    return min(1.0, float(np.ceil(bounds[best] * 1e9 + 0.01) / 1e9))


def betting(
    values: ArrayLike, weights: ArrayLike, delta: float, counts: ArrayLike | None = None
) -> float:
    """The bound for soft units, such as the means of clusters. It adapts to their spread.

    It follows Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".

    >>> round(betting(np.linspace(0, 0.2, 50), np.arange(1, 51), 0.01), 4)
    0.3347
    """
    x, a, n = _units(values, weights, counts)
    if not len(x):
        return 1.0
    bets = np.sqrt(-2 * np.log(delta) / (n @ a**2)) / _SPREADS_BET_ON
    if len(x) > _VALUE_STEPS + 1:
        x, a, n = merged(x, a, n)
    wishes, gains = np.outer(bets, a), 1 - x
    wished, goal = wishes @ n, np.log(len(bets) / delta)

    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        tested = (low + high) / 2
        room = 1 - tested
        stakes = np.minimum(wishes, _LARGEST_STAKE / room)
        wealth = np.log1p(stakes * (gains - room)) @ n - room * (wished - stakes @ n)
        low, high = (low, tested) if np.logaddexp.reduce(wealth) > goal else (tested, high)
    return high


def merged(x: Array, a: Array, n: Array, steps: int = _VALUE_STEPS) -> tuple[Array, Array, Array]:
    """Fewer entries (values, weights up to 1, counts) for which both bounds still hold.

    Each unit is shared among the corners of its cell on a grid, which keeps both means.
    """
    xs, column, right = _place(x, np.linspace(0, 1, steps + 1))
    weights, row, up = _place(a, _WEIGHT_GRID)
    width = len(xs) + 1
    cell, size = row * width + column, (len(weights) + 1) * width
    table = np.zeros(size)
    for rise, share in ((0, n * (1 - up)), (width, n * up)):
        table[rise:] += np.bincount(cell, share * (1 - right), size - rise)
        table[rise + 1 :] += np.bincount(cell, share * right, size - rise - 1)
    row, column = np.divmod(used := np.flatnonzero(table), width)
    return xs[column], weights[row], table[used]


def _units(
    values: ArrayLike, weights: ArrayLike, counts: ArrayLike | None
) -> tuple[Array, Array, Array]:
    """The entries that count, with the largest weight scaled to 1."""
    x, a = np.asarray(values, np.float64), np.asarray(weights, np.float64)
    n = np.ones(len(x)) if counts is None else np.asarray(counts, np.float64)
    if not (used := (a > 0) & (n > 0)).all():
        x, a, n = x[used], a[used], n[used]
    return x, a / a.max(initial=0), n


def _place(points: Array, grid: Array) -> tuple[Array, NDArray[np.intp], Array]:
    """A grid, the grid point below each point, and the share that the next one takes of it."""
    # The first points usually show that there are many, which saves sorting them all.
    if len(np.unique(points[:4096])) <= len(grid) and len(few := np.unique(points)) <= len(grid):
        return few, np.searchsorted(few, points), np.zeros(len(points))
    below = np.minimum(np.searchsorted(grid, points, side="right") - 1, len(grid) - 2)
    return grid, below, (points - grid[below]) / np.diff(grid)[below]


def _at_best_level(t: Array, a: Array, n: Array, price: float, mean: float) -> Array:
    """Chernoff's bound at each t and its best λ, for weights in rising order.

    -ln(1 - μ·b) is ln(λ/t), less a start, clipped to [0, t·a]. At the best λ these depths sum to
    ln(1/δ) + t·mean, and their sum is piecewise linear in ln λ.
    """
    most = np.outer(t, a)
    b = -np.expm1(-most)
    starts = np.log(b / most)
    knots = np.hstack([starts[:, ::-1], starts + most])
    heavier = np.cumsum(n[::-1])
    slopes = np.append(heavier, heavier[-2::-1])
    filled = np.cumsum(slopes * np.diff(knots), axis=1)
    budget = price + t * mean
    rows, i = np.arange(len(t)), (filled[:, :-1] < budget[:, None]).sum(axis=1)
    level = knots[rows, i + 1] - (filled[rows, i] - budget) / slopes[i]
    depths = np.clip(level[:, None] - starts, 0, most)
    return -np.expm1(-depths) / b @ (n * a) + (budget - depths @ n) * np.exp(-level) / t
