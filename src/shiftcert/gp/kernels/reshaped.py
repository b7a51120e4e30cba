"""A stationary kernel whose spectrum is another's times a ratio r(ω) ≥ 0."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy.optimize import brentq
from torch import Tensor

from shiftcert.gp.inputs import Array
from shiftcert.gp.kernels.spectrum import Spectrum, spectrum_of
from shiftcert.gp.kernels.tree import Kernel

NODES = 100
_TAIL = 1e-15
_FREQUENCIES_PER_BLOCK = 2048


def automatic_nodes(kernel: Kernel, points: Tensor, *, even: bool = False) -> Array:
    """Frequencies from 0 to where the spectrum ends, or to one cycle per typical gap in the data.

    They are evenly spaced if that resolves the longest lag. Otherwise, unless `even`, the
    spacing starts at Benton et al.'s 2π / (8 × longest lag) and widens smoothly.
    """
    span = float(points.max() - points.min()) or 1.0
    spectrum = spectrum_of(kernel)
    candidates = np.geomspace(np.pi / span, 2 * np.pi * len(points.unique()) / span, 200)
    top = next((w for w in candidates if spectrum.share_above(w) < _TAIL), candidates[-1])
    position = np.linspace(0, 1, NODES)
    stretch = top / (NODES - 1) / (np.pi / (4 * span))
    if even or stretch < 1.001:
        return top * position
    bend = brentq(lambda b: math.sinh(b) / b - stretch, 1e-3, 50)
    return top * np.sinh(bend * position) / math.sinh(bend)


@dataclass(frozen=True, eq=False)
class Bands:
    """A kernel split by frequency: k = remainder + Σ_g band_g, each part positive semidefinite.

    "exact": band g is the spectrum under the hat function of node g, integrated accurately, and
    the remainder is the spectrum beyond the last node. So the ratio is linear between the nodes
    and 1 beyond them, and heavy Matérn tails are kept whole.
    "trapezoid": as in the paper, band g is one cosine at node g, and there is no remainder.
    """

    kernel: Kernel
    nodes: Array
    quadrature: str

    @cached_property
    def spectrum(self) -> Spectrum:
        return spectrum_of(self.kernel)

    def _rule(self, points: Tensor) -> tuple[Array, Array]:
        if self.quadrature == "exact":
            reach = float(points.max() - points.min()) or 1 / self.nodes[-1]
            return self.spectrum.quadrature(self.nodes, reach)
        gaps = np.diff(self.nodes)
        widths = (np.append(gaps, 0) + np.append(0, gaps)) / 2
        return self.nodes, widths * self.spectrum.density(self.nodes)

    def each_band(self, points: Tensor) -> Iterator[Tensor]:
        frequencies, masses = self._rule(points)
        for unit in np.eye(len(self.nodes)):
            hat = np.interp(frequencies, self.nodes, unit)
            yield _cosine_sum(points, points, frequencies, hat * masses)

    def gram(self, ratio: Array, a: Tensor, b: Tensor) -> Tensor:
        """remainder + Σ_g ratio_g band_g."""
        frequencies, masses = self._rule(torch.cat([a, b]))
        if self.quadrature == "trapezoid":
            return _cosine_sum(a, b, frequencies, ratio * masses)
        change = np.interp(frequencies, self.nodes, ratio - 1) * masses
        return self.kernel(a, b) + _cosine_sum(a, b, frequencies, change)


@dataclass(eq=False)
class SpectralKernel(Kernel):
    """k1(τ) = ∫ r(ω) cos(ωτ) dμ0(ω), with r given at the nodes of `bands`."""

    bands: Bands
    ratio: Array

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        return self.bands.gram(self.ratio, a, b)

    @property
    def size(self) -> float:
        """The ε of the least box that holds the ratio."""
        return float(np.abs(self.ratio - 1).max())


def _cosine_sum(a: Tensor, b: Tensor, frequencies: Array, masses: Array) -> Tensor:
    """Σ m cos(ω (a - b)) as matrix products, by cos(u - v) = cos u cos v + sin u sin v."""
    total, origin = a.new_zeros(len(a), len(b)), a.mean()
    used = torch.from_numpy(np.stack([frequencies, masses])[:, masses != 0])
    for omega, mass in used.split(_FREQUENCIES_PER_BLOCK, dim=1):
        u, v = (a - origin) * omega, (b - origin) * omega
        total.addmm_(u.cos() * mass, v.cos().mT).addmm_(u.sin() * mass, v.sin().mT)
    return total
