"""Translate a scikit-learn kernel into ours, without importing scikit-learn."""

import math
from typing import Any

import numpy as np

from shiftcert.errors import InputError
from shiftcert.gp.kernels import base_kernels as base
from shiftcert.gp.kernels.tree import Hyperparameter, Kernel, Product, Scaled, Sum, as_value

# Each WhiteKernel, after the constant that multiplies it.
White = list[tuple[float, Any]]


def translate(source: Any, columns: int) -> tuple[Kernel, Hyperparameter]:
    """The kernel without its white noise, and the part of that noise that was fitted."""
    white: White = []
    kernel = _translate(source, columns, white, weight=1.0)
    if kernel is None:
        raise InputError("the kernel is white noise only, so there is nothing to perturb")
    free = [(weight, term) for weight, term in white if not term.hyperparameter_noise_level.fixed]
    if not free:
        return kernel, Hyperparameter(as_value("noise", 0), is_fixed=True)
    variances = sum(w * np.array([term.noise_level, *term.noise_level_bounds]) for w, term in free)
    noise, low, high = np.sqrt(variances)
    return kernel, Hyperparameter(as_value("noise", noise), limits=(low, high))


def _translate(source: Any, columns: int, white: White, weight: float | None) -> Kernel | None:
    """All but white noise, which goes into `white`.

    `weight` is the constant that multiplies `source`, or None if another kernel does.
    """
    name = type(source).__name__
    if name == "WhiteKernel":
        if weight is None:
            raise InputError("a WhiteKernel may be added or scaled, not multiplied by a kernel")
        white.append((weight, source))
        return None
    if name not in ("Sum", "Product"):
        return _base_kernel(source, columns)
    for constant, other in ((source.k1, source.k2), (source.k2, source.k1)):
        if name == "Product" and type(constant).__name__ == "ConstantKernel":
            inner_weight = None if weight is None else weight * constant.constant_value
            scaled = _translate(other, columns, white, inner_weight)
            return scaled and Scaled(scaled, _hyperparameter(constant, "constant_value", 0.5))
    weight = weight if name == "Sum" else None
    translated = [_translate(k, columns, white, weight) for k in (source.k1, source.k2)]
    operands = [kernel for kernel in translated if kernel is not None]
    if not operands:
        return None
    return Sum(operands) if name == "Sum" else Product(operands)


def _base_kernel(source: Any, columns: int) -> Kernel:
    match type(source).__name__:
        case "ConstantKernel":
            return base.Constant(_hyperparameter(source, "constant_value", 0.5))
        case "DotProduct":
            line = base.Linear(origin=0.0, amplitude=Hyperparameter(is_fixed=True))
            if source.sigma_0 == 0:
                return line
            return Sum([base.Constant(_hyperparameter(source, "sigma_0")), line])
        case "RBF" | "Matern":
            nu = getattr(source, "nu", math.inf)
            if nu not in (*base.MATERNS, math.inf):
                raise InputError(f"Matern(nu={nu}) is not supported; use 0.5, 1.5, 2.5 or inf")
            kind = base.MATERNS.get(nu, base.SquaredExponential)
            return kind(_hyperparameter(source, "length_scale"))
        case "RationalQuadratic":
            lengthscale = _hyperparameter(source, "length_scale")
            return base.RationalQuadratic(lengthscale, _hyperparameter(source, "alpha"))
        case "ExpSineSquared":
            if columns > 1:
                raise InputError("ExpSineSquared is no covariance on more than one input column")
            period = _hyperparameter(source, "periodicity")
            return base.Periodic(period, _hyperparameter(source, "length_scale"))
    raise InputError(
        f"the kernel {type(source).__name__} is not supported; use RBF, Matern, RationalQuadratic, "
        "ExpSineSquared, DotProduct, ConstantKernel, WhiteKernel, sums and products, or "
        "gp.certify, which takes any kernel"
    )


def _hyperparameter(source: Any, name: str, power: float = 1) -> Hyperparameter:
    """Ours is scikit-learn's to that power."""
    value = as_value(name, getattr(source, name)) ** power
    declared = getattr(source, f"hyperparameter_{name}")
    if declared.fixed:
        return Hyperparameter(value, is_fixed=True)
    low, high = np.asarray(declared.bounds, dtype=np.float64).T ** power
    return Hyperparameter(value, limits=(low, high))
