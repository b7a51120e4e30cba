"""Search for a small input warp that crosses the threshold (Stephenson et al., Algorithm 3)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import as_points, check_count
from shiftcert.gp.kernels.tree import Kernel, base_kernels_of, gram
from shiftcert.gp.kernels.warped import Warp, WarpedKernel
from shiftcert.gp.search.decision import GOAL, SMOOTHING, Decision, least_share

_GRID_POINTS = 600
# The search sees a smoothed statistic, so it aims past the goal and then draws back.
_TARGET = GOAL + 2 * SMOOTHING
_GAUSS_NEWTON_STEPS = 50
_HALVINGS = 8
_LONGEST_STEP = 0.25  # Root mean square, in standard deviations of the inputs.
# Gauss-Newton also pays this much for large output weights, which make a warp jagged. The later
# values are tried only while every warp that crosses folds the inputs back on themselves.
_DAMPINGS = (1e-3, 1e-2, 1e-1)


@dataclass(frozen=True, eq=False)
class Warping:
    """Perturb the kernel by warping its inputs with a ReLU network.

    The random hidden layers are kept. The output layer takes Gauss-Newton steps towards the
    threshold that are smallest in mean squared displacement.

    Attributes:
        unwarped: Base kernels that keep their inputs, by name or kind. By default the periodic
            ones, whose phase a warp would shift.
        hidden: The widths of the hidden layers.
        grid: Where displacement is measured. By default 600 points across the data and `at`.
        restarts: The number of networks. The audit keeps the kernel nearest to the user's.
    """

    unwarped: Sequence[str] | None = None
    hidden: Sequence[int] = (50, 50)
    grid: Any = None
    restarts: int = 5

    def __post_init__(self) -> None:
        check_count(self.restarts, "restarts")
        check_count(len(self.hidden), "the number of hidden layers")
        for width in self.hidden:
            check_count(width, "hidden")

    def search(self, decision: Decision, seed: int) -> list[WarpedKernel]:
        """Warped kernels, at least one for each restart, whether or not they cross."""
        model, rng = decision.model, np.random.default_rng(seed)
        objective = WarpObjective(decision, self._unwarped(model.kernel))
        if self.grid is None:
            grid = _default_grid(decision.points, rng)
        else:
            grid = torch.from_numpy(as_points(self.grid, "grid", model.x.shape[1]))
        seeds = rng.integers(2**62, size=self.restarts).tolist()

        def attempt(damping: float) -> tuple[list[WarpedKernel], list[WarpedKernel]]:
            """Every restart's kernel, and those among them that cross."""
            found, crossing = [], []
            for warp in (Warp(model.x, self.hidden, seed) for seed in seeds):
                crossed = _gauss_newton(objective, warp, grid, damping)
                found.append(_drawn_back(objective, warp.requires_grad_(False), grid))
                crossing += found[-1:] if crossed else []
            return found, crossing

        found, crossing = attempt(_DAMPINGS[0])
        for damping in _DAMPINGS[1:]:
            if not crossing or any(not alternative.folds for alternative in crossing):
                break
            _, crossing = attempt(damping)
            found += [alternative for alternative in crossing if not alternative.folds]
        return found

    def _unwarped(self, kernel: Kernel) -> list[Kernel]:
        leaves = base_kernels_of(kernel)
        kinds = {leaf.kind for leaf in leaves.values()}
        if self.unwarped is None:
            chosen = set() if kinds <= {"periodic", "constant"} else kinds & {"periodic"}
        else:
            chosen = {self.unwarped} if isinstance(self.unwarped, str) else set(self.unwarped)
        if unknown := chosen - {*leaves, *kinds}:
            raise InputError(f"the kernel has no {min(unknown)!r}; it has {', '.join(leaves)}")
        kept: list[Kernel] = [leaf for name, leaf in leaves.items() if {name, leaf.kind} & chosen]
        if len(kept) == len(leaves):
            raise InputError("every base kernel is unwarped, so nothing can change")
        return kept


class WarpObjective:
    """Progress towards the threshold as a function of where the decision's points are moved."""

    def __init__(self, decision: Decision, unwarped: Sequence[Kernel]) -> None:
        self.decision, self.points = decision, decision.points
        self.unwarped = {leaf: gram(leaf, self.points) for leaf in unwarped}

    def _gram(self, moved: Tensor) -> Tensor:
        return self.decision.model.kernel.combine(
            lambda leaf: self.unwarped[leaf] if leaf in self.unwarped else gram(leaf, moved)
        )

    def __call__(self, moved: Tensor) -> Tensor:
        """Smoothed and differentiable, even if the kernel ignores its inputs."""
        return self.decision.progress(self._gram(moved), smooth=True) + 0 * moved.sum()

    def assured(self, moved: Tensor) -> float:
        return self.decision.assured_progress(self._gram(moved.detach()))


def _default_grid(points: Tensor, rng: np.random.Generator) -> Tensor:
    if points.shape[1] == 1:
        return torch.linspace(points.min(), points.max(), _GRID_POINTS, dtype=points.dtype)[:, None]
    ends = points[torch.from_numpy(rng.integers(len(points), size=(2, _GRID_POINTS)))]
    between = ends[0].lerp(ends[1], torch.from_numpy(rng.random((_GRID_POINTS, 1))))
    return torch.cat([points, between])


@torch.no_grad()
def _displacement_basis(warp: Warp, grid: Tensor, damping: float) -> Tensor:
    """B such that the output layer B·c displaces the grid by about |c|, in root mean square."""
    _, singular, right = torch.linalg.svd(warp.features(grid), full_matrices=False)
    return right.mT / singular.hypot(damping * singular[0]) * math.sqrt(len(grid))


def _gauss_newton(objective: WarpObjective, warp: Warp, grid: Tensor, damping: float) -> bool:
    """Set the warp's output layer, and say whether it crosses."""
    basis = _displacement_basis(warp, grid, damping)
    features = warp.features(objective.points).detach() @ basis

    def moved(coefficients: Tensor) -> Tensor:
        return objective.points + warp.scale * (features @ coefficients)

    current = basis.new_zeros(basis.shape[1], grid.shape[1]).requires_grad_()
    progress, target, longest = objective(moved(current)), _TARGET, _LONGEST_STEP
    history: list[float] = []
    while len(history) < _GAUSS_NEWTON_STEPS and not _is_hopeless(history):
        (gradient,) = torch.autograd.grad(progress, current)
        before, slope = progress.item(), float(gradient.norm())
        history.append(before)
        if not slope > 0:
            break
        length = min((target - before) / slope, longest)
        for _ in range(_HALVINGS):
            trial = (current.detach() + length / slope * gradient).requires_grad_()
            progress = objective(moved(trial))
            # A step that gains far less than the gradient promised has left the linear regime.
            if progress.item() - before > length * slope / 4:
                break
            length /= 2
        else:
            break
        current, longest = trial, min(2 * length, _LONGEST_STEP)
        warp.output.data = basis @ current.detach()
        if progress.item() > 1 - SMOOTHING:
            assured = objective.assured(moved(current))
            if assured >= GOAL:
                return True
            # Aim further by whatever rounding error has taken away.
            target = _TARGET + max(progress.item() - assured, 0)
    return False


def _is_hopeless(history: list[float]) -> bool:
    """Whether progress is slowing, and would not arrive in time even at six times its pace."""
    if len(history) < 7:
        return False
    earlier, recent = history[-4] - history[-7], history[-1] - history[-4]
    pace, steps_left = recent / 3, _GAUSS_NEWTON_STEPS - len(history)
    return recent < earlier and history[-1] + 6 * pace * steps_left < 1


def _drawn_back(objective: WarpObjective, warp: Warp, grid: Tensor) -> WarpedKernel:
    """Shrink the warp until it only just crosses."""
    displacement = warp(objective.points) - objective.points
    warp.output.data *= least_share(
        lambda share: objective.assured(objective.points + share * displacement)
    )
    return WarpedKernel(objective.decision.model.kernel, warp, list(objective.unwarped), grid)
