"""A decision: on which side of a threshold a statistic of the posterior lies."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import torch
from scipy.optimize import brentq
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.kernels.tree import Kernel
from shiftcert.gp.model.cholesky import add_diagonal, solve
from shiftcert.gp.model.process import GaussianProcess
from shiftcert.gp.search.custom_statistic import differentiable
from shiftcert.gp.statistic import Statistic, as_threshold, define_statistic

Custom = Callable[[Any, Any], Any]

# Searches pass the threshold by at least this share of its gap from the baseline.
_MARGIN = 1e-4
GOAL = 1 + _MARGIN
# A generous figure for the error in a Gram matrix's entries, relative to the largest.
_ENTRY_ERROR = 50 * torch.finfo(torch.float64).eps
# A smoothed maximum exceeds the exact one by at most this share of the gap.
SMOOTHING = 0.02


class Decision:
    """Measures a kernel by its progress: 0 at the model's own statistic, 1 at the threshold."""

    def __init__(
        self,
        model: GaussianProcess,
        at: Any,
        statistic: str | Custom,
        threshold: float | None,
        q: float | None = None,
        with_noise: bool = False,
    ) -> None:
        self.model, self.threshold = model, as_threshold(threshold, statistic)
        self.at = torch.from_numpy(model.as_plain().test_points(at))
        self.points = torch.cat([model.x, self.at])
        mean, sd = model.predict(self.at)
        self._custom = None
        if callable(statistic):
            if q is not None or with_noise:
                raise InputError("`q=` and `with_noise=` are for a quantile, not for a function")
            self._custom = differentiable(statistic, torch.from_numpy(mean), torch.from_numpy(sd))
            self.statistic = Statistic("statistic", np.eye(len(mean)), is_level=False)
        else:
            self.statistic = define_statistic(statistic, q, with_noise, self.at.numpy(), mean)
        self._noise = model.noise_variances
        self._new_noise = model.scale**2 * self._noise.mean()
        self._prior_mean = model.prior_mean(self.at)
        self.baseline = self.exact_value(model)
        self.gap = self.threshold - self.baseline
        if not math.isfinite(self.baseline):
            raise InputError(f"the statistic is {self.baseline} under the model's own kernel")
        if abs(self.gap) <= 1e-12 * abs(self.threshold):
            raise InputError(
                "the statistic already equals the threshold, so there is no decision to overturn"
            )
        self._largest_variance = float(model.covariance.diagonal().max())

    def under(self, kernel: Kernel) -> GaussianProcess:
        """The model with another kernel, and the same data, mean and noise."""
        known = self.model.known_variance + self.model.jitter
        return replace(self.model, kernel=kernel, known_variance=known)

    def exact_value(self, model: GaussianProcess) -> float:
        """The statistic from the model's own predictions, by a route that no search uses."""
        mean, sd = map(torch.from_numpy, model.predict(self.at))
        return self._summarise(mean, sd.square(), temperature=0.0).item()

    def is_crossed_by(self, value: float) -> bool:
        return value > self.threshold if self.gap > 0 else value < self.threshold

    @torch.enable_grad()
    def progress_and_error(self, joint: Tensor) -> tuple[float, float]:
        """The exact progress, and how far rounding in the Gram matrix could move it.

        The error matters for a model without noise, whose covariance is nearly singular.
        """
        joint = joint.detach().requires_grad_()
        progress = self.progress(joint)
        if not progress.isfinite():
            return -math.inf, 0.0
        (gradient,) = torch.autograd.grad(progress, joint)
        largest = max(self._largest_variance, joint.max().item())
        return progress.item(), _ENTRY_ERROR * largest * float(gradient.norm())

    def assured_progress(self, joint: Tensor) -> float:
        """Progress less twice its error, so that the audit's own check passes with room."""
        progress, error = self.progress_and_error(joint)
        return progress - 2 * error

    def progress(self, joint: Tensor, *, smooth: bool = False) -> Tensor:
        """From Gram matrices (… × N × N) on `points`. NaN where one cannot be factorised."""
        model, n = self.model, len(self.model.x)
        covariance, cross = add_diagonal(joint[..., :n, :n], self._noise), joint[..., :n, n:]
        targets = model.residuals.expand(*joint.shape[:-2], n, 1)
        needs_variance = self.statistic.z != 0 or self._custom is not None
        solved = solve(covariance, torch.cat([targets, cross], -1) if needs_variance else targets)
        mean = self._prior_mean + model.scale * (cross * solved[..., :1]).sum(-2)
        variance = torch.zeros_like(mean)
        if needs_variance:
            prior = joint[..., n:, n:].diagonal(dim1=-2, dim2=-1)
            variance = model.scale**2 * (prior - (cross * solved[..., 1:]).sum(-2))
        temperature = SMOOTHING * abs(self.gap) / max(1, math.log(len(self.at))) if smooth else 0.0
        return (self._summarise(mean, variance, temperature) - self.baseline) / self.gap

    def _summarise(self, mean: Tensor, variance: Tensor, temperature: float) -> Tensor:
        if self.statistic.with_noise:
            variance = variance + self._new_noise
        sd = variance.clamp_min(1e-300).sqrt()
        if self._custom is not None:
            rows = zip(mean.reshape(-1, len(self.at)), sd.reshape(-1, len(self.at)), strict=True)
            values = [self._custom(*row) for row in rows]
            return torch.stack(values).reshape(mean.shape[:-1])
        sign, z = self.statistic.sign, self.statistic.z
        curve = mean + z * sd if z else mean @ torch.from_numpy(self.statistic.weights)
        if temperature == 0:
            return sign * (sign * curve).amax(-1)
        return sign * temperature * torch.logsumexp(sign * curve / temperature, -1)


def least_share(progress_at: Callable[[float], float]) -> float:
    """The least share of a perturbation that is found to reach the goal; 1 if none does."""
    enough = [1.0]

    @cache
    def excess(share: float) -> float:
        surplus = progress_at(share) - GOAL
        if surplus >= 0:
            enough.append(share)
        # Anywhere just past the goal counts as a root, which ends the search.
        return 0.0 if 0 <= surplus <= _MARGIN else max(surplus - _MARGIN / 2, -10.0)

    if excess(1.0) > 0 > excess(0.0):
        brentq(excess, 0.0, 1.0, xtol=1e-8, disp=False)
    return min(enough)
