"""Translate a GPyTorch kernel into ours."""

from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array
from shiftcert.gp.kernels import base_kernels as base
from shiftcert.gp.kernels.tree import Hyperparameter, Kernel, Product, Scaled, Sum, as_value


def translate(
    source: Any, columns: int, origins: ArrayLike = 0.0, units: ArrayLike = 1.0
) -> Kernel:
    """The kernel of x that `source` is of (x - origins) / units. Frozen parameters stay fixed."""
    axes = np.array([np.broadcast_to(values, columns) for values in (origins, units)])
    return _translate(source, _select(source, list(range(columns))), axes)


def hyperparameter(
    module: Any, name: str, power: float = 1, unit: Array | float = 1.0
) -> Hyperparameter:
    """Ours is `unit` times GPyTorch's to that power. Its constraint gives the limits."""
    value = unit * getattr(module, name).detach().numpy().ravel() ** power
    found = Hyperparameter(as_value(name, value), not getattr(module, f"raw_{name}").requires_grad)
    if (constraint := module.constraint_for_parameter_name(f"raw_{name}")) is not None:
        low, high = constraint.lower_bound.clamp_min(0).numpy(), constraint.upper_bound.numpy()
        found.limits = unit * low**power, unit * high**power
    return found


def _select(kernel: Any, visible: list[int]) -> list[int]:
    if kernel.active_dims is None:
        return visible
    if int(kernel.active_dims.max()) >= len(visible):
        raise InputError(f"active_dims names a column beyond the {len(visible)} of the inputs")
    return [visible[column] for column in kernel.active_dims.tolist()]


def _translate(source: Any, visible: list[int], axes: Array) -> Kernel:
    name = type(source).__name__
    if source.batch_shape:
        raise InputError("batched GPyTorch kernels are not supported")
    if name == "ScaleKernel":
        # A ScaleKernel takes over its operand's active_dims, so they are applied only once.
        operand = _translate(source.base_kernel, visible, axes)
        return Scaled(operand, hyperparameter(source, "outputscale", 0.5))
    if name in ("AdditiveKernel", "ProductKernel"):
        operands = [_translate(k, _select(k, visible), axes) for k in source.kernels]
        return Sum(operands) if name == "AdditiveKernel" else Product(operands)
    if source.ard_num_dims not in (None, 1, len(visible)):
        raise InputError(
            f"{name} has {source.ard_num_dims} lengthscales for {len(visible)} column(s)"
        )
    kernel = _base_kernel(source, *axes[:, visible])
    kernel.columns = visible
    return kernel


def _base_kernel(source: Any, origins: Array, units: Array) -> base.BaseKernel:
    units = units[:1] if (units == units[0]).all() else units
    match type(source).__name__:
        case "RBFKernel":
            return base.SquaredExponential(hyperparameter(source, "lengthscale", unit=units))
        case "MaternKernel":
            return base.MATERNS[source.nu](hyperparameter(source, "lengthscale", unit=units))
        case "RQKernel":
            lengthscale = hyperparameter(source, "lengthscale", unit=units)
            return base.RationalQuadratic(lengthscale, hyperparameter(source, "alpha"))
        case "PeriodicKernel":
            period = hyperparameter(source, "period_length", unit=units)
            return base.Periodic(period, hyperparameter(source, "lengthscale", 0.5))
        case "LinearKernel":
            amplitude = hyperparameter(source, "variance", 0.5, 1 / units)
            return base.Linear(torch.from_numpy(origins), amplitude)
        case "ConstantKernel":
            return base.Constant(hyperparameter(source, "constant", 0.5))
    raise InputError(
        f"the kernel {type(source).__name__} is not supported; use RBFKernel, MaternKernel, "
        "RQKernel, PeriodicKernel, LinearKernel, ConstantKernel, ScaleKernel, sums and "
        "products, or gp.certify, which takes any kernel"
    )
