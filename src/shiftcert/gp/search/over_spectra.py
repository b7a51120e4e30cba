"""Search for the least change of spectrum that crosses (Stephenson et al., Algorithm 2)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from shiftcert.errors import InputError, check_choice
from shiftcert.gp.inputs import as_points, check_count
from shiftcert.gp.kernels.reshaped import Bands, SpectralKernel, automatic_nodes
from shiftcert.gp.kernels.tree import gram, is_stationary
from shiftcert.gp.search.decision import GOAL, Decision, least_share

MAX_POINTS = 1500
_MAX_NODES = 1000
_FIRST_EPSILON = 1 / 16
_EPSILON_PRECISION = 1e-3
_SHRINKINGS = 20
_STEPS = 60
_PATIENCE = 4
_LEAST_GAIN = 1e-4
_FEW_POINTS = 200
_TRAPEZOID_TOLERANCE = 1e-4


@dataclass(frozen=True, eq=False)
class Spectral:
    """Multiply the spectral density by a ratio within [max(0, 1 - ε), 1 + ε], for the least ε.

    Attributes:
        frequencies: Angular frequencies, rising from 0, at which the ratio is free. By default
            100 that suit the kernel and the data.
        quadrature: "exact" interpolates the ratio and integrates accurately. "trapezoid" is the
            paper's rule, and is refused where it does not reproduce the user's kernel.
        restarts: The number of starting points that climb together at each ε. By default 8, or
            2 beyond 200 points.
        max_epsilon: Where the search gives up.
    """

    frequencies: Any = None
    quadrature: str = "exact"
    restarts: int | None = None
    max_epsilon: float = 1000.0

    def __post_init__(self) -> None:
        check_choice("quadrature", self.quadrature, ("exact", "trapezoid"))
        if self.restarts is not None:
            check_count(self.restarts, "restarts")
        if not 0 < self.max_epsilon < math.inf:
            raise InputError("max_epsilon must be positive and finite")

    def search(self, decision: Decision, seed: int) -> list[SpectralKernel]:
        """The kernel at the least ε that crosses, or else the one that came closest."""
        bands = self._bands(decision)
        objective = SpectralObjective(decision, bands)
        restarts = self.restarts or (8 if len(decision.points) <= _FEW_POINTS else 2)
        climb = partial(_climb, objective, restarts, np.random.default_rng(seed))
        ratio = _least_crossing_ratio(objective, climb, self.max_epsilon)
        return [SpectralKernel(bands, ratio.numpy())]

    def _bands(self, decision: Decision) -> Bands:
        kernel, points = decision.model.kernel, decision.points
        if points.shape[1] != 1 or not is_stationary(kernel) or len(points) > MAX_POINTS:
            raise InputError(
                "a spectral perturbation needs one input column, a stationary kernel (no linear "
                f"or nngp term) and at most {MAX_POINTS:,} points, but this is "
                f"{decision.model.description} on {len(points):,} points with {points.shape[1]} "
                'column(s); choose "warp" as the perturbation'
            )
        if self.frequencies is None:
            nodes = automatic_nodes(kernel, points, even=self.quadrature == "trapezoid")
        else:
            nodes = as_points(self.frequencies, "frequencies", 1)[:, 0]
        if not 2 <= len(nodes) <= _MAX_NODES or nodes[0] != 0 or (np.diff(nodes) <= 0).any():
            raise InputError(f"frequencies must be 2 to {_MAX_NODES:,} values that rise from 0")
        bands = Bands(kernel, nodes, self.quadrature)
        if self.quadrature == "trapezoid":
            exact = gram(kernel, points)
            error = (bands.gram(np.ones(len(nodes)), points, points) - exact).abs().max()
            if error > _TRAPEZOID_TOLERANCE * exact.max():
                raise InputError(
                    f"on these frequencies the trapezoid rule misses the kernel by "
                    f'{error / exact.max():.2g} of its variance; use "exact"',
                    option="quadrature",
                )
        return bands


class SpectralObjective:
    """Progress towards the threshold for a batch of ratios, in which the Gram matrix is linear."""

    def __init__(self, decision: Decision, bands: Bands) -> None:
        points, count = decision.points, len(decision.points)
        self.decision, self.nodes = decision, len(bands.nodes)
        # Each distinct lag is kept once, and a regular series has few.
        _, first, index = np.unique(
            (points - points.mT).abs(), return_index=True, return_inverse=True
        )
        self._index = torch.from_numpy(index).view(count, count)
        rows, columns = map(torch.from_numpy, np.divmod(first, count))
        self._unperturbed = bands.gram(np.ones(self.nodes), points, points)[rows, columns]
        self._bands = points.new_empty(self.nodes, len(rows))
        for node, band in enumerate(bands.each_band(points)):
            self._bands[node] = band[rows, columns]

    def _grams(self, ratios: Tensor) -> Tensor:
        by_lag = torch.addmm(self._unperturbed, ratios - 1, self._bands)
        return torch.stack(
            [row.index_select(0, self._index.ravel()).view_as(self._index) for row in by_lag]
        )

    def __call__(self, ratios: Tensor) -> Tensor:
        """Smoothed and differentiable."""
        return self.decision.progress(self._grams(ratios), smooth=True)

    def assured(self, ratio: Tensor) -> float:
        return self.decision.assured_progress(self._grams(ratio[None])[0])


def _clip(ratio: Tensor, epsilon: float) -> Tensor:
    """Project onto the ε box (Eq. 6)."""
    return ratio.clamp(max(0.0, 1 - epsilon), 1 + epsilon)


def _climb(
    objective: SpectralObjective,
    restarts: int,
    rng: np.random.Generator,
    epsilon: float,
    warm: Tensor,
) -> Tensor:
    """Projected gradient ascent in the ε box, from `warm` and from random ratios, all at once.

    The gradient spans as many orders of magnitude as the spectrum, so only its signs are used,
    with a step for each frequency that grows while its sign holds and shrinks when it flips.
    """
    low, high = max(0.0, 1 - epsilon), 1 + epsilon
    ratios = torch.from_numpy(rng.uniform(low, high, (restarts, len(warm))))
    ratios[0] = _clip(warm, epsilon)
    steps, last_signs = torch.full_like(ratios, (high - low) / 2), torch.zeros_like(ratios)
    best, record, stalled = ratios[0], -math.inf, 0
    for _ in range(_STEPS):
        progress = objective(ratios.requires_grad_())
        (gradient,) = torch.autograd.grad(progress.sum(), ratios)
        ratios, progress = ratios.detach(), progress.detach().nan_to_num(-math.inf)
        value = float(progress.max())
        stalled = 0 if value > record + _LEAST_GAIN * abs(value) else stalled + 1
        if value > record:
            best, record = ratios[progress.argmax()], value
        # Where the matrix could not be factorised, head back to the user's kernel.
        signs = torch.where(gradient.isfinite(), gradient, 1 - ratios).sign()
        steps = (steps * torch.where(signs * last_signs < 0, 0.4, 1.2)).clamp_max(high - low)
        previous, ratios, last_signs = ratios, _clip(ratios + steps * signs, epsilon), signs
        if stalled == _PATIENCE or torch.equal(previous, ratios):
            break
    return best


def _least_crossing_ratio(
    objective: SpectralObjective, climb: Callable[[float, Tensor], Tensor], max_epsilon: float
) -> Tensor:
    """Double ε until the threshold is crossed; then shrink the box and climb again, in turn.

    Each climb starts from the best ratio so far, which keeps the optimum monotone in ε.
    """
    progress = objective.assured

    def shrink(ratio: Tensor, epsilon: float) -> tuple[Tensor, float]:
        least = epsilon * least_share(lambda s: progress(_clip(ratio, s * epsilon)))
        return _clip(ratio, least), least

    best = torch.ones(objective.nodes, dtype=torch.float64)
    epsilon = min(_FIRST_EPSILON, max_epsilon)
    while progress(best := climb(epsilon, best)) < GOAL:
        if epsilon == max_epsilon:
            return best
        epsilon = min(2 * epsilon, max_epsilon)
    for _ in range(_SHRINKINGS):
        best, epsilon = shrink(best, epsilon)
        smaller = epsilon * (1 - _EPSILON_PRECISION)
        if progress(ratio := climb(smaller, best)) < GOAL:
            break
        best, epsilon = ratio, smaller
    return best
