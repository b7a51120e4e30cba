"""The spectral measure of a stationary kernel on the line, and quadrature against it.

Every stationary base kernel is a mixture k(τ) = Σ w exp(-v τ² / 2) cos(c τ), whose
spectrum is a mixture of Gaussians of variance v at ±c. Sums and products of such mixtures are
mixtures again, so one representation serves every kernel, spectral lines (v = 0) included.
"""

import math
from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array
from shiftcert.gp.kernels import base_kernels as base
from shiftcert.gp.kernels.tree import Kernel, Product, Scaled, Sum

_NEGLIGIBLE = 1e-16
_MAX_COMPONENTS = 500_000
# Twelve Gauss-Legendre nodes integrate ten radians of a cosine to rounding error.
_LEGENDRE_NODES, _LEGENDRE_WEIGHTS = np.polynomial.legendre.leggauss(12)
_RADIANS_PER_PANEL = 10.0
_MAX_PANELS = 20_000
# A Gaussian whose width times the longest lag is below this cannot be told from a line.
_LINE_WIDTH = 1e-7


@dataclass(frozen=True, eq=False)
class Spectrum:
    """A one-sided measure on angular frequency, with k(τ) = ∫ cos(ωτ) dμ(ω)."""

    weights: Array
    centres: Array
    variances: Array

    def __add__(self, other: Self) -> "Spectrum":
        return Spectrum(
            np.concatenate([self.weights, other.weights]),
            np.concatenate([self.centres, other.centres]),
            np.concatenate([self.variances, other.variances]),
        )

    def __mul__(self, other: Self) -> "Spectrum":
        """Variances add, and cos a cos b = (cos(a + b) + cos(a - b)) / 2."""
        _check_components(len(self.weights) * len(other.weights))
        weights = np.outer(self.weights, other.weights)
        left, right = np.nonzero(weights >= _NEGLIGIBLE * weights.sum())
        a, b = self.centres[left], other.centres[right]
        kept, variances = weights[left, right], self.variances[left] + other.variances[right]
        if not (a * b).any():
            return Spectrum(kept, a + b, variances)
        return Spectrum(kept / 2, a + b, variances) + Spectrum(kept / 2, abs(a - b), variances)

    def _select(self, kept: NDArray[np.bool_]) -> "Spectrum":
        return Spectrum(self.weights[kept], self.centres[kept], self.variances[kept])

    def density(self, frequencies: Array) -> Array:
        """S(ω), without the spectral lines."""
        smooth = self._select(self.variances > 0)
        heights = smooth.weights / np.sqrt(2 * np.pi * smooth.variances)
        blocks = np.array_split(frequencies[:, None], len(frequencies) * len(heights) // 10**6 + 1)
        return np.concatenate(
            [
                np.exp(-((block - smooth.centres) ** 2) / (2 * smooth.variances)) @ heights
                + np.exp(-((block + smooth.centres) ** 2) / (2 * smooth.variances)) @ heights
                for block in blocks
            ]
        )

    def share_above(self, frequency: float) -> float:
        sd = np.sqrt(np.maximum(self.variances, 1e-300))
        tails = special.ndtr((self.centres - frequency) / sd)
        tails += special.ndtr((-self.centres - frequency) / sd)
        return float(self.weights @ tails / self.weights.sum())

    def quadrature(self, nodes: Array, reach: float) -> tuple[Array, Array]:
        """Frequencies and masses that integrate f(ω) cos(ωτ) dμ up to the last node.

        The rule is accurate for all |τ| ≤ reach and any f that is linear between the nodes.
        """
        top = nodes[-1]
        panels = math.ceil(top * reach / _RADIANS_PER_PANEL) + 1
        if panels > _MAX_PANELS:
            raise InputError(
                f"the points span {reach:.3g}, too far for frequencies up to {top:.3g}"
            )
        is_line = np.sqrt(self.variances) * reach < _LINE_WIDTH
        lines, smooth = self._select(is_line & (self.centres <= top)), self._select(~is_line)
        cuts = [nodes, np.linspace(0, top, panels + 1)]
        for centre in np.unique(smooth.centres[smooth.centres < top + top / panels]):
            # Panels double in width away from each peak, starting from its narrowest Gaussian.
            narrowest = math.sqrt(smooth.variances[smooth.centres == centre].min())
            offsets = narrowest * 2.0 ** np.arange(math.log2(top / panels / narrowest) + 1)
            cuts += [centre - offsets, centre + offsets]
        edges = np.unique(np.clip(np.concatenate(cuts), 0, top))
        half_widths = np.diff(edges)[:, None] / 2
        frequencies = (edges[:-1, None] + half_widths * (1 + _LEGENDRE_NODES)).ravel()
        masses = (half_widths * _LEGENDRE_WEIGHTS).ravel() * smooth.density(frequencies)
        line_frequencies, line_of = np.unique(lines.centres, return_inverse=True)
        line_masses = np.bincount(line_of, lines.weights, len(line_frequencies))
        return np.append(frequencies, line_frequencies), np.append(masses, line_masses)


def spectrum_of(kernel: Kernel) -> Spectrum:
    """The spectrum of a stationary kernel of one input."""
    values = {name: it.value.item() for name, it in kernel.hyperparameters.items()}
    match kernel:
        case Sum(operands):
            return reduce(Spectrum.__add__, map(spectrum_of, operands))
        case Product(operands):
            return reduce(Spectrum.__mul__, map(spectrum_of, operands))
        case Scaled(operand):
            return spectrum_of(operand) * _centred([values["amplitude"] ** 2], [0.0])
        case base.Constant():
            return _centred([values["amplitude"] ** 2], [0.0])
        case base.SquaredExponential():
            return _centred([1.0], [values["lengthscale"] ** -2])
        case base.Periodic():
            # exp(z (cos a - 1)) = Σ e⁻ᶻ I_k(z) cos(ka) over all whole k, with z = 1 / ℓ².
            count = 16 + int(9 / values["lengthscale"])
            _check_components(count)
            harmonics, z = np.arange(count), values["lengthscale"] ** -2
            weights = np.where(harmonics > 0, 2, 1) * special.ive(harmonics, z)
            return Spectrum(weights, 2 * np.pi * harmonics / values["period"], 0 * weights)
        # The last two are squared exponentials averaged over a gamma-distributed u: the rational
        # quadratic with lengthscale ℓ / √u, the Matérn with ℓ √u.
        case base.RationalQuadratic():
            weights, u = _gamma_rule(values["alpha"])
            return _centred(weights, u / values["lengthscale"] ** 2)
        case base.Matern():
            weights, u = _gamma_rule(kernel.nu)
            return _centred(weights, 1 / (u * values["lengthscale"] ** 2))
    raise InputError(f"the kernel {kernel} has no spectrum")


def _centred(weights: Array | list[float], variances: Array | list[float]) -> Spectrum:
    return Spectrum(np.asarray(weights), np.zeros(len(weights)), np.asarray(variances))


def _gamma_rule(shape: float) -> tuple[Array, Array]:
    """Weights and nodes for a gamma variable of mean 1: the trapezoid rule in its logarithm."""
    gamma = stats.gamma(shape, scale=1 / shape)
    step = min(0.25, 0.5 / math.sqrt(shape))
    lowest = max(gamma.ppf(_NEGLIGIBLE), 1e-35)
    u = np.exp(np.arange(math.log(lowest), math.log(gamma.isf(_NEGLIGIBLE)) + step, step))
    weights = gamma.pdf(u) * u * step
    weights[0] += max(1 - weights.sum(), 0)  # A small shape has real mass below the lowest node.
    return weights / weights.sum(), u


def _check_components(count: int) -> None:
    if count > _MAX_COMPONENTS:
        raise InputError(
            'the kernel\'s spectrum is too intricate to perturb; choose "warp" as the perturbation'
        )
