"""The marginal likelihood as a function of the logarithms of the free hyperparameters."""

import math

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor

from shiftcert.gp.inputs import Array
from shiftcert.gp.kernels.tree import gram, is_stationary
from shiftcert.gp.model.cholesky import add_diagonal, factorise
from shiftcert.gp.model.process import GaussianProcess, log_density

# A search stays within this factor of the model's values, where the kernels are well behaved.
SEARCH_RANGE = 1e4


class MarginalLikelihood:
    """Works on a private copy of the model. `start` holds the model's own values."""

    def __init__(self, model: GaussianProcess, *, free_all: bool = False) -> None:
        self._original, self._model = model, model.with_hyperparameters({})
        self._free = {
            name: it
            for name, it in self._model.parameters.items()
            if (free_all or not it.is_fixed) and it.value.all()  # No noise has no logarithm.
        }
        self._sizes = [len(it.value) for it in self._free.values()]
        self.names, limits = [], []
        for (name, it), size in zip(self._free.items(), self._sizes, strict=True):
            self.names += [name] if size == 1 else [f"{name}[{i}]" for i in range(size)]
            limits.append([np.broadcast_to(np.ravel(limit), size) for limit in it.limits])
        self.start = self.vector_of(model)
        with np.errstate(divide="ignore"):
            low, high = np.log(np.hstack([np.empty((2, 0)), *limits]))
        # Those of the user's own model, which may itself lie outside them if it was never fitted.
        self.limits = np.minimum(low, self.start), np.maximum(high, self.start)
        self._lags = _distinct_lags(model) if model.x.shape[1] == 1 else None

    def vector_of(self, model: GaussianProcess) -> Array:
        values = model.hyperparameters
        return np.log([v for name in self._free for v in np.ravel(values[name])])

    def model_at(self, log_values: Array) -> GaussianProcess:
        values = np.split(np.exp(log_values), np.cumsum(self._sizes)[:-1])
        return self._original.with_hyperparameters(dict(zip(self._free, values, strict=True)))

    def covariance(self, log_values: Array | Tensor) -> Tensor:
        model, values = self._model, torch.as_tensor(log_values).exp().split(self._sizes)
        for hyperparameter, value in zip(self._free.values(), values, strict=True):
            hyperparameter.value = value
        if self._lags is None:
            matrix = gram(model.kernel, model.x)
        else:
            lags, index = self._lags
            by_lag = gram(model.kernel, lags.new_zeros(1, 1), lags)[0]
            matrix = by_lag.index_select(0, index.ravel()).view(index.shape)
        return add_diagonal(matrix, model.noise.value.square() + model.known_variance)

    def value(self, log_values: Array) -> float:
        factor, _ = factorise(self.covariance(log_values))
        residuals = self._model.residuals
        return log_density(residuals, torch.cholesky_solve(residuals, factor), factor)

    @torch.enable_grad()
    def value_and_gradient(self, log_values: Array) -> tuple[float, Array]:
        """Uses ∂ log p / ∂K = (αα' - K⁻¹) / 2 with α = K⁻¹y, so autograd sees only the kernel."""
        logs = torch.tensor(log_values, requires_grad=True)
        covariance = self.covariance(logs)
        factor, _ = factorise(covariance.detach())
        residuals = self._model.residuals
        weights = torch.cholesky_solve(residuals, factor)
        adjoint = torch.cholesky_inverse(factor).addmm_(
            weights, weights.mT, beta=-residuals.shape[1] / 2, alpha=0.5
        )
        (gradient,) = torch.autograd.grad((covariance * adjoint.mT).sum(), logs)
        return log_density(residuals, weights, factor), gradient.numpy()

    def maximise(
        self, initial: Array, *, iterations: int = 500, limited: bool = False
    ) -> tuple[float, Array]:
        """A local maximum and its place, by L-BFGS-B from `initial`."""

        def loss(log_values: Array) -> tuple[float, Array]:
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


def _distinct_lags(model: GaussianProcess) -> tuple[Tensor, Tensor] | None:
    """A stationary kernel needs one evaluation for each lag; a regular series has only about n."""
    if not is_stationary(model.kernel):
        return None
    lags, index = torch.unique((model.x - model.x.mT).abs(), return_inverse=True)
    return lags[:, None], index
