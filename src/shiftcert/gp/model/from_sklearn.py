"""Read a fitted scikit-learn GaussianProcessRegressor, without importing scikit-learn."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from gpytorch.kernels import AdditiveKernel, Kernel, ProductKernel
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.inputs import as_observations
from shiftcert.gp.kernels.vocabulary import MATERN_SMOOTHNESS, make_factor, with_amplitude
from shiftcert.gp.model.process import GaussianProcess

_MATERN_KINDS = {nu: kind for kind, nu in MATERN_SMOOTHNESS.items()} | {math.inf: "se"}
_LENGTHSCALE = {"lengthscale": "length_scale"}
_FACTORS = {
    "RBF": ("se", _LENGTHSCALE),
    "RationalQuadratic": ("rq", {**_LENGTHSCALE, "alpha": "alpha"}),
    "ExpSineSquared": ("periodic", {**_LENGTHSCALE, "period": "periodicity"}),
}


def read_sklearn(source: Any) -> tuple[GaussianProcess, Callable[[Tensor], Tensor]]:
    """The model as ours, and its own Gram function to check that against."""
    if not hasattr(source, "X_train_"):
        raise InputError("the scikit-learn model is not fitted; call its fit(x, y) first")
    x, normalised, _ = as_observations(source.X_train_, source.y_train_)
    if normalised.ndim > 1:
        raise InputError("the scikit-learn model has several outputs; audit one at a time")
    white: list[tuple[float, bool]] = []
    kernel = _convert(source.kernel_, x.shape[1], white, weight=1.0)
    if kernel is None:
        raise InputError("the kernel is white noise only, so there is nothing to perturb")
    mean, scale = np.ravel(source._y_train_mean).item(), np.ravel(source._y_train_std).item()
    model = GaussianProcess(
        x,
        mean + scale * normalised,
        kernel,
        noise=math.sqrt(sum(variance for variance, fixed in white if not fixed)),
        noise_is_fixed=all(fixed for _, fixed in white),
        known_variance=torch.tensor(np.array(source.alpha, dtype=np.float64))
        + sum(variance for variance, fixed in white if fixed),
        mean=mean,
        scale=scale,
    )
    # With two arguments scikit-learn leaves out the white noise.
    return model, lambda points: torch.tensor(source.kernel_(points.numpy(), points.numpy()))


def _convert(
    source: Any, columns: int, white: list[tuple[float, bool]], weight: float | None
) -> Kernel | None:
    """Convert all but white noise, which goes into `white` as (variance, is fixed).

    `weight` is the constant that multiplies `source`, or None if another kernel does.
    """
    name = type(source).__name__
    if name == "WhiteKernel":
        if weight is None:
            raise InputError("a WhiteKernel may be added or scaled, not multiplied by a kernel")
        white.append((weight * source.noise_level, source.hyperparameter_noise_level.fixed))
        return None
    if name == "Sum":
        converted = [_convert(term, columns, white, weight) for term in (source.k1, source.k2)]
        terms = [term for term in converted if term is not None]
        return AdditiveKernel(*terms) if len(terms) == 2 else next(iter(terms), None)
    if name != "Product":
        return _convert_factor(source, columns)
    for constant, other in ((source.k1, source.k2), (source.k2, source.k1)):
        if type(constant).__name__ == "ConstantKernel":
            variance = constant.constant_value
            scaled = _convert(other, columns, white, None if weight is None else weight * variance)
            fixed = constant.hyperparameter_constant_value.fixed
            return None if scaled is None else with_amplitude(scaled, variance**0.5, fixed=fixed)
    return ProductKernel(*(_convert(k, columns, white, None) for k in (source.k1, source.k2)))


def _convert_factor(source: Any, columns: int) -> Kernel:
    name = type(source).__name__
    if name == "ConstantKernel":
        return _constant(source.constant_value**0.5, source.hyperparameter_constant_value.fixed)
    if name == "DotProduct":
        line = make_factor("linear", {}, ["amplitude"], origin=0.0)
        if source.sigma_0 == 0:
            return line
        return AdditiveKernel(_constant(source.sigma_0, source.hyperparameter_sigma_0.fixed), line)
    if name == "Matern":
        if source.nu not in _MATERN_KINDS:
            raise InputError(f"Matern(nu={source.nu}) is not supported; use 0.5, 1.5, 2.5 or inf")
        kind, attributes = _MATERN_KINDS[source.nu], _LENGTHSCALE
    elif name in _FACTORS:
        kind, attributes = _FACTORS[name]
    else:
        raise InputError(
            f"the kernel {name} is not supported; use RBF, Matern, RationalQuadratic, "
            "ExpSineSquared, DotProduct, ConstantKernel, WhiteKernel, sums and products"
        )
    if kind == "periodic" and columns > 1:
        raise InputError("ExpSineSquared is not a valid covariance on more than one input column")
    return make_factor(
        kind,
        {ours: getattr(source, theirs) for ours, theirs in attributes.items()},
        [ours for ours, it in attributes.items() if getattr(source, f"hyperparameter_{it}").fixed],
    )


def _constant(amplitude: float, fixed: bool) -> Kernel:
    return make_factor("constant", {"amplitude": amplitude}, ["amplitude"] if fixed else [])
