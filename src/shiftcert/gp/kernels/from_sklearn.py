"""Put a scikit-learn kernel into our vocabulary, without importing scikit-learn."""

import math
from typing import Any

import numpy as np
from gpytorch.kernels import AdditiveKernel, Kernel, ProductKernel

from shiftcert.errors import InputError
from shiftcert.gp.kernels.tree import (
    MATERN_KINDS,
    UNLIMITED,
    Limits,
    make_factor,
    with_amplitude,
)

# Each WhiteKernel, after the constant that multiplies it.
White = list[tuple[float, Any]]

_MATERN_KINDS = MATERN_KINDS | {math.inf: "se"}
_LENGTHSCALE = {"lengthscale": "length_scale"}
_FACTORS = {
    "RBF": ("se", _LENGTHSCALE),
    "RationalQuadratic": ("rq", {**_LENGTHSCALE, "alpha": "alpha"}),
    "ExpSineSquared": ("periodic", {**_LENGTHSCALE, "period": "periodicity"}),
}


def convert_kernel(source: Any, columns: int) -> tuple[Kernel, White]:
    """The kernel without its white noise, and that noise."""
    white: White = []
    kernel = _convert(source, columns, white, weight=1.0)
    if kernel is None:
        raise InputError("the kernel is white noise only, so there is nothing to perturb")
    return kernel, white


def _convert(source: Any, columns: int, white: White, weight: float | None) -> Kernel | None:
    """Convert all but white noise, which goes into `white`.

    `weight` is the constant that multiplies `source`, or None if another kernel does.
    """
    name = type(source).__name__
    if name == "WhiteKernel":
        if weight is None:
            raise InputError("a WhiteKernel may be added or scaled, not multiplied by a kernel")
        white.append((weight, source))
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
            if scaled is None:
                return None
            limit = constant.hyperparameter_constant_value
            return with_amplitude(
                scaled, variance**0.5, fixed=limit.fixed, limits=_limits(limit, 2)
            )
    return ProductKernel(*(_convert(k, columns, white, None) for k in (source.k1, source.k2)))


def _convert_factor(source: Any, columns: int) -> Kernel:
    name = type(source).__name__
    if name == "ConstantKernel":
        return _constant(source.constant_value, source.hyperparameter_constant_value, 2)
    if name == "DotProduct":
        line = make_factor("linear", {}, ["amplitude"], origin=0.0)
        if source.sigma_0 == 0:
            return line
        return AdditiveKernel(_constant(source.sigma_0, source.hyperparameter_sigma_0, 1), line)
    if name == "Matern":
        if source.nu not in _MATERN_KINDS:
            raise InputError(f"Matern(nu={source.nu}) is not supported; use 0.5, 1.5, 2.5 or inf")
        kind, attributes = _MATERN_KINDS[source.nu], _LENGTHSCALE
    elif name in _FACTORS:
        kind, attributes = _FACTORS[name]
    else:
        raise InputError(
            f"the kernel {name} is not supported; use RBF, Matern, RationalQuadratic, "
            "ExpSineSquared, DotProduct, ConstantKernel, WhiteKernel, sums and products, or "
            "gp.certify, which takes any kernel"
        )
    if kind == "periodic" and columns > 1:
        raise InputError("ExpSineSquared is not a valid covariance on more than one input column")
    declared = {ours: getattr(source, f"hyperparameter_{it}") for ours, it in attributes.items()}
    return make_factor(
        kind,
        {ours: getattr(source, theirs) for ours, theirs in attributes.items()},
        [ours for ours, it in declared.items() if it.fixed],
        {ours: _limits(it, 1) for ours, it in declared.items()},
    )


def _constant(value: float, declared: Any, power: int) -> Kernel:
    fixed, limits = ["amplitude"] if declared.fixed else [], {"amplitude": _limits(declared, power)}
    return make_factor("constant", {"amplitude": value ** (1 / power)}, fixed, limits)


def _limits(declared: Any, power: int) -> Limits:
    if declared.fixed:
        return UNLIMITED
    low, high = np.asarray(declared.bounds, dtype=np.float64).T ** (1 / power)
    return low, high
