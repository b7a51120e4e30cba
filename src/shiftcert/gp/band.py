"""The exact range of a posterior over all kernels k' with k/γ ⪯ k' ⪯ γ·k + (γ - 1)·F.

F is the rough allowance, or zero. The proof is in docs/guarantees.md.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import LinAlgError, cholesky, eigh, lu_factor, lu_solve
from scipy.spatial.distance import cdist

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array
from shiftcert.gp.plain import PlainModel

MAX_FACTOR = 1e6
# Rounding moves a Gram matrix by less than this share of its trace, in the spectral norm.
_ROUNDING = 4 * np.finfo(np.float64).eps
_ROUGH_LENGTH = 0.25
# The rough allowance adds at most this many degrees of freedom to the fit, however many rows.
_ROUGH_DEGREES_OF_FREEDOM = 20
_HALF_CHI_SQUARED_95 = 1.9207


class _Ray:
    """The posterior under the joint Gram matrix base + s · slope, for every s at once.

    One basis turns the training covariance into the identity and its slope into a diagonal.
    """

    def __init__(self, model: PlainModel, base: Array, slope: Array, weights: Array) -> None:
        n = len(model.x)
        self.rates, basis = eigh(slope[:n, :n], base[:n, :n] + np.diag(model.noise))
        self.targets = model.residuals @ basis
        self._cross = [basis.T @ (joint[:n, n:] @ weights) for joint in (base, slope)]
        self._prior = [(weights * (joint[n:, n:] @ weights)).sum(0) for joint in (base, slope)]

    def at(self, s: float) -> tuple[Array, Array, float]:
        """The means, the variances, and Q = y'(K + N)⁻¹y."""
        precisions = 1 / (1 + s * self.rates)
        cross = self._cross[0] + s * self._cross[1]
        variance = self._prior[0] + s * self._prior[1] - precisions @ cross**2
        return (precisions * self.targets) @ cross, variance, float(precisions @ self.targets**2)


@dataclass(frozen=True, eq=False)
class Ellipse:
    """The posterior means and variances that the band allows, for each linear function.

    For t in [0, 1], the variance is `variance` + t · `variance_gap`, and the mean is within
    `width` · √(t (1 - t)) of `mean` + t · `mean_gap`.
    """

    mean: Array
    mean_gap: Array
    variance: Array
    variance_gap: Array
    width: Array

    def extreme(self, side: int, z: float) -> tuple[Array, Array]:
        """The highest (side 1) or lowest (-1) of mean + z · sd, and the t that gives it."""
        # The curvature in t changes sign only at the roots of a quadratic, so the maximum lies in
        # one of three pieces, on which it is the only peak.
        with np.errstate(all="ignore"):
            ratio = (self.width / (abs(z) * self.variance_gap**2)) ** (2 / 3)
            middle = (1 - ratio * self.variance_gap) / 2
            reach = np.sqrt((middle**2 - ratio * self.variance).clip(0))
            roots = np.nan_to_num([middle - reach, middle + reach]).clip(0, 1)
        # With t = sin²(angle), the square root has no infinite slope at either end.
        cuts = np.arcsin(np.sqrt([0 * self.mean, *roots, 0 * self.mean + 1]))
        low, high = cuts[:-1], cuts[1:]
        for _ in range(9):
            angles = np.linspace(low, high, 17)
            t = np.sin(angles) ** 2
            sd = np.sqrt((self.variance + t * self.variance_gap).clip(0))
            values = side * (t * self.mean_gap + z * sd) + self.width * np.sin(2 * angles) / 2
            best, step = np.take_along_axis(angles, values.argmax(0)[None], 0)[0], (high - low) / 16
            low, high = np.maximum(best - step, low), np.minimum(best + step, high)
        piece = values.max(0).argmax(0)
        return self.mean + side * values.max((0, 1)), np.sin(np.choose(piece, best)) ** 2


class Band:
    """All factors γ at once, for the linear functions `weights` of the values at `at`.

    The upper kernel gains δ·I and the lower one loses it, with δ above the rounding error, so the
    band that is computed holds the true one. `is_singular` says that δ exceeds the noise.
    """

    def __init__(
        self, model: PlainModel, at: Array, joint: Array, weights: Array, rough: bool
    ) -> None:
        self.model, self._weights, self._points = model, weights, np.vstack([model.x, at])
        self._offset = model.mean(at) @ weights
        self.rough_lengths = _ROUGH_LENGTH * model.lengthscales() if rough else None
        self.rounding = _rounding_error(joint)
        margin = self.rounding * np.eye(len(joint))
        try:
            self._lower = _Ray(model, joint - margin, joint - margin, weights)
            slope = joint + margin + self._allowance(self._points)
            self._upper = _Ray(model, joint + margin, slope, weights)
            self.is_singular = False
        except LinAlgError:
            self.is_singular = True

    def _allowance(self, points: Array) -> Array | float:
        """F: a Matérn-½ kernel at a quarter of the lengthscale, which shrinks as rows are added."""
        if self.rough_lengths is None:
            return 0.0
        scaled = points / self.rough_lengths
        share = min(1, _ROUGH_DEGREES_OF_FREEDOM / len(self.model.x))
        return share * np.median(self.model.noise) * np.exp(-cdist(scaled, scaled))

    def ellipse(self, factor: float) -> Ellipse:
        """In the units of y."""
        mean_a, variance_a, fit_a = self._lower.at(1 / factor - 1)
        mean_b, variance_b, fit_b = self._upper.at(factor - 1)
        mean_gap, variance_gap = mean_b - mean_a, (variance_b - variance_a).clip(0)
        width = np.sqrt((variance_gap * (fit_a - fit_b) - mean_gap**2).clip(0))
        scale = self.model.scale
        mean = self._offset + scale * mean_a
        return Ellipse(
            mean, scale * mean_gap, scale**2 * variance_a, scale**2 * variance_gap, scale * width
        )

    def attaining(self, factor: float, function: int, side: int, t: float) -> PlainModel:
        """The model whose kernel, k/γ plus a term of rank one, is at t on the ellipse's edge."""
        model, n = self.model, len(self.model.x)

        def ends(points: Array) -> tuple[Array, Array]:
            own = model.gram(points)
            gap = (factor - 1 / factor) * own + (factor - 1) * self._allowance(points)
            return own / factor, gap

        lower, gap = ends(self._points)
        upper, weights = lower + gap, self._weights[:, function]
        covariance = lu_factor(upper[:n, :n] + np.diag(model.noise))
        by_test = np.append(-lu_solve(covariance, upper[:n, n:] @ weights), weights)
        by_data = np.append(lu_solve(covariance, model.residuals), 0 * weights)
        ellipse = self.ellipse(factor)
        mean_gap, width = ellipse.mean_gap[function], ellipse.width[function]
        across = ellipse.variance_gap[function] / model.scale * by_data - mean_gap * by_test
        mix = width * math.sqrt(t) * by_test + side * math.sqrt(1 - t) * across
        mix = mix if width > 0 else by_test * (t > 0.5)
        mix = mix / math.sqrt(max(mix @ gap @ mix, 0) or math.inf)

        def gram(points: Array) -> Array:
            distinct, index = np.unique(
                np.vstack([self._points, points]), axis=0, return_inverse=True
            )
            lower, gap = ends(distinct)
            known, asked = np.split(index.ravel(), [len(mix)])
            term = np.bincount(known, mix, len(distinct)) @ gap
            return (lower + np.outer(term, term))[np.ix_(asked, asked)]

        description = f"({model.description}) / {factor:g} + a term of rank one"
        return replace(model, gram=gram, description=description, translate=None)

    def yardstick(self) -> float:
        """The half-width, as a factor, of the 95% likelihood interval of the kernel's variance."""
        multiples = np.geomspace(1 / MAX_FACTOR, MAX_FACTOR, 4001)
        rates, squares = self._lower.rates.clip(0, 1), self._lower.targets**2
        spreads = (1 + (multiple - 1) * rates for multiple in multiples)
        loss = np.array([np.sum(squares / spread + np.log(spread)) / 2 for spread in spreads])
        inside = multiples[loss <= loss.min() + _HALF_CHI_SQUARED_95]
        if inside[0] == multiples[0] or inside[-1] == multiples[-1]:
            return MAX_FACTOR
        return math.sqrt(inside[-1] / inside[0] * multiples[1] / multiples[0])


def _rounding_error(joint: Array) -> float:
    """More is allowed for a kernel whose formula loses digits, as a negative eigenvalue shows."""
    if not np.trace(joint) > 0 or not np.isfinite(joint).all():
        raise InputError("the kernel must be finite, and more than white noise")
    for error in _ROUNDING * np.trace(joint) * 100.0 ** np.arange(5):
        try:
            cholesky(joint + error / 2 * np.eye(len(joint)), overwrite_a=True)
        except LinAlgError:
            continue
        return float(error)
    raise InputError("the kernel is no covariance: its Gram matrix has a negative eigenvalue")
