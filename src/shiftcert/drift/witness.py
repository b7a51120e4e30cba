"""A lower confidence bound on a Hellinger distance, from a learnt witness function.

For any g > 0, Cauchy–Schwarz gives 1 - H² ≤ √(E_P[g] · E_Q[1/g]), with equality at g = √(q/p).
g and its range are learnt on one part of each sample, and the two means are bounded on the rest.
How well g is learnt affects tightness only.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from shiftcert.bounds.means import best_bet


class Counted(NamedTuple):
    """Rows in an order that their values fix, and how often each occurs."""

    rows: NDArray
    counts: NDArray[np.int64]


class Features(NamedTuple):
    """A design matrix: ``width`` columns that are 1 at each row's ``ones``, and then numbers."""

    numbers: NDArray
    ones: Sequence[NDArray[np.intp]] = ()
    width: int = 0

    def log_odds(self, coefficients: NDArray[np.float64]) -> NDArray[np.float64]:
        odds = self.numbers @ coefficients[self.width : -1] + coefficients[-1]
        for columns in self.ones:
            odds += coefficients[columns]
        return odds

    def gradient(self, slopes: NDArray[np.float64]) -> NDArray[np.float64]:
        coded = sum((np.bincount(k, slopes, self.width) for k in self.ones), np.zeros(self.width))
        return np.concatenate([coded, slopes @ self.numbers, [slopes.sum()]])


# It must treat each row on its own.
Design = Callable[[NDArray], Features]
# Proposes designs after seeing the learning rows.
Designer = Callable[[NDArray], Sequence[Design]]

_LEARNING_SHARE = 0.4
_MOST_LEARNING_ROWS = 20_000
_MOST_LEARNING_CELLS = 5_000_000
_FEWEST_ROWS = 10
_BLOCK_CELLS = 2**15
_LEVELS = 2**15
_PENALTIES = (1000.0, 30.0, 1.0)
_SCALES = (0.3, 0.4, 0.5, 0.7, 1.0)  # ½ is exact if the log-odds are.
_CLIPS = (0.1, 0.3, 0.6, 1.0, 1.5, 2.2, 3.0, 4.5)


@dataclass(frozen=True)
class _Witness:
    """log g = clip(scale · (design(x) · weights + intercept), low, high)."""

    design: Design
    coefficients: NDArray[np.float64]
    scale: float
    low: float
    high: float

    def mean_at_most(self, sample: Counted, sign: int, delta: float) -> float:
        """An upper confidence bound on the mean of g or, if the sign is -1, of 1/g."""
        least, most = sorted(np.exp([sign * self.low, sign * self.high]))
        counts, step = np.zeros(_LEVELS + 1), max(64, _BLOCK_CELLS // sample.rows.shape[1])
        for start in range(0, len(sample.rows), step):
            odds = self.design(sample.rows[start : start + step]).log_odds(self.coefficients)
            values = np.exp(sign * np.clip(self.scale * odds, self.low, self.high))
            levels = np.ceil((values - least) / (most - least) * _LEVELS).clip(0, _LEVELS)
            counts += np.bincount(
                levels.astype(int), sample.counts[start : start + step], len(counts)
            )
        used = np.flatnonzero(counts)
        return least + (most - least) * best_bet(used / _LEVELS, counts[used], 0 * used, delta)[0]


def distance_at_least(
    source: Counted, target: Counted, designer: Designer, delta: float, seed: int
) -> float:
    """A bound on the distance between the distributions of the rows of two tables."""
    if min(source.counts.sum(), target.counts.sum()) < _FEWEST_ROWS:
        return 0.0
    # With the seed alone, the same ranks would be learnt from in every sample.
    rng = np.random.default_rng([seed, *(zlib.crc32(each.data) for each in (*source, *target))])
    (learn_p, test_p), (learn_q, test_q) = _split(source, rng), _split(target, rng)
    sizes = int(test_p.counts.sum()), int(test_q.counts.sum())
    candidates = _candidates((learn_p, learn_q), designer, sizes, delta / 2)
    _, witness = min(candidates, key=lambda candidate: candidate[0])
    product = witness.mean_at_most(test_p, 1, delta / 2) * witness.mean_at_most(
        test_q, -1, delta / 2
    )
    return float(np.sqrt(max(0.0, 1 - np.sqrt(product) - 1e-12)))


def _split(sample: Counted, rng: np.random.Generator) -> tuple[NDArray, Counted]:
    """Rows to learn from, in a random order, and the rest."""
    rows, counts = sample
    ends = np.cumsum(counts)
    most = min(_MOST_LEARNING_ROWS, max(_FEWEST_ROWS, _MOST_LEARNING_CELLS // rows.shape[1]))
    drawn = rng.choice(ends[-1], min(most, int(_LEARNING_SHARE * ends[-1])), replace=False)
    chosen = np.searchsorted(ends, drawn, side="right")
    return rows[chosen], Counted(rows, counts - np.bincount(chosen, minlength=len(rows)))


def _candidates(
    learning: Sequence[NDArray], designer: Designer, test_sizes: tuple[int, int], delta: float
) -> Iterator[tuple[float, _Witness]]:
    """Witnesses, each with the product of means that it is forecast to give."""
    for design in designer(np.concatenate(learning)):
        halves = [[design(rows[start::2]) for rows in learning] for start in (0, 1)]
        fits = [np.zeros(halves[0][0].width + halves[0][0].numbers.shape[1] + 1)] * 2
        best = np.inf
        for penalty in _PENALTIES:
            fits = [_fit(half, penalty, start) for half, start in zip(halves, fits, strict=True)]
            # Each half is scored by the model that did not see it.
            odds_p, odds_q = (
                np.append(halves[0][side].log_odds(fits[1]), halves[1][side].log_odds(fits[0]))
                for side in (0, 1)
            )
            forecast, *shape = _best_shape(odds_p, odds_q, test_sizes, delta)
            if forecast > best:  # A weaker penalty would fit noise more, and take longest.
                break
            best = forecast
            yield forecast, _Witness(design, (fits[0] + fits[1]) / 2, *shape)


def _best_shape(
    odds_p: NDArray[np.float64], odds_q: NDArray[np.float64], sizes: tuple[int, int], delta: float
) -> tuple[float, float, float, float]:
    """The best forecast, with the scale and the range of log g that give it."""

    def forecast(values: NDArray, shares: NDArray, top: Any, n: int) -> NDArray[np.float64]:
        price, mean = -np.log(delta) / n, values @ shares
        variance = (values - mean[:, None]) ** 2 @ shares
        # Roughly what best_bet adds: a term for the spread, or one for an unseen extreme.
        return mean + np.hypot(np.sqrt(2 * price * variance), price * (top - mean))

    (odds_p, shares_p), (odds_q, shares_q) = _histogram(odds_p), _histogram(odds_q)
    shapes = []
    tops = np.exp(_CLIPS)
    for scale in _SCALES:
        g_p, g_q = (np.exp(np.clip(scale * odds, -9, 9)) for odds in (odds_p, odds_q))
        for down in _CLIPS:
            least = np.exp(-down)
            on_p = forecast(np.clip(g_p, least, tops[:, None]), shares_p, tops, sizes[0])
            on_q = forecast(1 / np.clip(g_q, least, tops[:, None]), shares_q, 1 / least, sizes[1])
            shapes += [(f, scale, -down, up) for f, up in zip(on_p * on_q, _CLIPS, strict=True)]
    return min(shapes)


def _histogram(odds: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    levels, counts = np.unique(np.round(odds, 2), return_counts=True)
    return levels, counts / len(odds)


def _fit(samples: Sequence[Features], penalty: float, start: NDArray) -> NDArray[np.float64]:
    """Ridge logistic regression of target against source, the two weighted equally."""
    rows = sum(len(sample.numbers) for sample in samples)

    def objective(coefficients: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        gradient = penalty / rows * np.append(coefficients[:-1], 0)
        loss = gradient @ coefficients / 2
        for sample, sign in zip(samples, (1, -1), strict=True):
            odds = np.exp(np.minimum(sign * sample.log_odds(coefficients), 700))
            loss += np.log(1 + odds).mean() / 2
            gradient += sample.gradient(odds / (1 + odds)) * sign / (2 * len(odds))
        return loss, gradient

    # A loss that falls by less than this per row changes nothing that the rows could show.
    options = {"maxiter": 60, "ftol": 0.01 / rows}
    return minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x
