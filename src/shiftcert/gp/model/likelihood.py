"""The marginal likelihood as a function of the logarithms of the free hyperparameters."""

import copy
import math
from dataclasses import replace

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import minimize
from torch import Tensor

from shiftcert.gp.kernels.hyperparameters import hyperparameters_of
from shiftcert.gp.kernels.tree import gram, is_stationary
from shiftcert.gp.model.cholesky import add_diagonal, factorise
from shiftcert.gp.model.process import GaussianProcess, log_density

Vector = NDArray[np.float64]

# A search stays within this factor of the model's values, where the kernels are well behaved.
SEARCH_RANGE = 1e4


class MarginalLikelihood:
    """Works on a private copy of the model's kernel. `start` holds the model's own values."""

    def __init__(self, model: GaussianProcess, *, free_all: bool = False) -> None:
        self._model = model
        self._kernel = copy.deepcopy(model.kernel)
        free = [h for h in hyperparameters_of(self._kernel).values() if h.is_free or free_all]
        self._log_noise = torch.tensor(model.noise, dtype=torch.float64).log()
        self._slots = {h.name: (h.raw, h.power) for h in free}
        limits = [h.limits for h in free]
        if model.noise > 0 and (free_all or not model.noise_is_fixed):
            limits.append([np.ravel(limit) for limit in model.noise_limits])
            self._slots["noise"] = (self._log_noise, 1)
        self.names = [
            name if raw.numel() == 1 else f"{name}[{column}]"
            for name, (raw, _) in self._slots.items()
            for column in range(raw.numel())
        ]
        self.start = self.vector_of(model)
        with np.errstate(divide="ignore"):
            low, high = np.log(np.hstack([np.empty((2, 0)), *limits]))
        # Those of the user's own model, which may itself lie outside them if it was never fitted.
        self.limits = np.minimum(low, self.start), np.maximum(high, self.start)
        for raw, _ in self._slots.values():
            raw.requires_grad_(True)
        self._lags = _distinct_lags(model) if model.x.shape[1] == 1 else None

    def vector_of(self, model: GaussianProcess) -> Vector:
        values = model.hyperparameters
        return np.log([v for name in self._slots for v in np.ravel(values[name])])

    def model_at(self, log_values: Vector) -> GaussianProcess:
        self._assign(log_values)
        kernel = copy.deepcopy(self._kernel).requires_grad_(False)
        noise = math.exp(self._log_noise.item()) if "noise" in self._slots else self._model.noise
        return replace(self._model, kernel=kernel, noise=noise)

    def covariance(self, log_values: Vector) -> Tensor:
        self._assign(log_values)
        if self._lags is None:
            matrix = gram(self._kernel, self._model.x)
        else:
            lags, index = self._lags
            values = gram(self._kernel, lags.new_zeros(1, 1), lags)[0]
            matrix = values.index_select(0, index.ravel()).view(index.shape)
        return add_diagonal(matrix, (2 * self._log_noise).exp() + self._model.known_variance)

    def value(self, log_values: Vector) -> float:
        with torch.no_grad():
            factor, _ = factorise(self.covariance(log_values))
        residuals = self._model.residuals
        return log_density(residuals, torch.cholesky_solve(residuals, factor), factor)

    @torch.enable_grad()
    def value_and_gradient(self, log_values: Vector) -> tuple[float, Vector]:
        """Uses ∂ log p / ∂K = (αα' - K⁻¹) / 2 with α = K⁻¹y, so autograd sees only the kernel."""
        covariance = self.covariance(log_values)
        factor, _ = factorise(covariance.detach())
        residuals = self._model.residuals
        weights = torch.cholesky_solve(residuals, factor)
        adjoint = torch.cholesky_inverse(factor).addmm_(
            weights, weights.mT, beta=-residuals.shape[1] / 2, alpha=0.5
        )
        raws, powers = zip(*self._slots.values(), strict=True)
        gradients = torch.autograd.grad(covariance, raws, adjoint)
        by_log = [power * g.ravel() for g, power in zip(gradients, powers, strict=True)]
        return log_density(residuals, weights, factor), torch.cat(by_log).numpy()

    def maximise(
        self, initial: Vector, *, iterations: int = 500, limited: bool = False
    ) -> tuple[float, Vector]:
        """A local maximum and its place, by L-BFGS-B from `initial`."""

        def loss(log_values: Vector) -> tuple[float, Vector]:
            value, gradient = self.value_and_gradient(log_values)
            return -value / size, -gradient / size

        # The first step of L-BFGS-B is the raw gradient. At full length it leaps to the bounds.
        size = max(1.0, float(np.linalg.norm(self.value_and_gradient(initial)[1])))
        bounds = self.start + math.log(SEARCH_RANGE) * np.array([[-1], [1]])
        found = minimize(
            loss,
            initial,
            jac=True,
            method="L-BFGS-B",
            bounds=(bounds.clip(*self.limits) if limited else bounds).T,
            options={"maxiter": iterations, "maxcor": 30, "ftol": 1e-9 / size, "gtol": 1e-3 / size},
        )
        return -found.fun * size, found.x

    def _assign(self, log_values: Vector) -> None:
        position = 0
        for raw, power in self._slots.values():
            values = power * log_values[position : position + raw.numel()]
            raw.data.copy_(torch.from_numpy(values).reshape(raw.shape))
            position += raw.numel()


def _distinct_lags(model: GaussianProcess) -> tuple[Tensor, Tensor] | None:
    """A stationary kernel needs one evaluation for each lag; a regular series has only about n."""
    if not is_stationary(model.kernel):
        return None
    lags, index = torch.unique((model.x - model.x.mT).abs(), return_inverse=True)
    return lags[:, None], index
