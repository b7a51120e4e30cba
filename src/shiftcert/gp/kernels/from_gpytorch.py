"""Put a GPyTorch kernel into our vocabulary."""

import numpy as np
import torch
from gpytorch import Module, kernels
from gpytorch.kernels import Kernel
from numpy.typing import ArrayLike

from shiftcert.errors import InputError
from shiftcert.gp.inputs import Array
from shiftcert.gp.kernels.tree import (
    KINDS,
    MATERN_KINDS,
    UNLIMITED,
    Limits,
    Parameterised,
    make_factor,
    with_amplitude,
)

_KIND_OF = {
    kernels.RBFKernel: "se",
    kernels.RQKernel: "rq",
    kernels.PeriodicKernel: "periodic",
    kernels.LinearKernel: "linear",
    kernels.ConstantKernel: "constant",
}
# The power of the inputs' unit that a hyperparameter carries.
_DIMENSIONS = {(kind, "lengthscale"): 1 for kind in ("se", "rq", *MATERN_KINDS.values())}
_DIMENSIONS |= {("periodic", "period"): 1, ("linear", "amplitude"): -1}


def convert_kernel(
    source: Kernel, columns: int, origins: ArrayLike = 0.0, units: ArrayLike = 1.0
) -> Kernel:
    """The kernel of x that `source` is of (x - origins) / units. Frozen parameters stay fixed."""
    axes = np.array([np.broadcast_to(values, columns) for values in (origins, units)])
    return _convert(source, _select(source, list(range(columns))), axes)


def limits_of(module: Module, raw: str, power: int, unit: Array | float = 1.0) -> Limits:
    """The constraint on a raw parameter, as limits on our value."""
    constraint = module.constraint_for_parameter_name(raw)
    if constraint is None:
        return UNLIMITED
    low, high = constraint.lower_bound.clamp_min(0).numpy(), constraint.upper_bound.numpy()
    return unit * low ** (1 / power), unit * high ** (1 / power)


def _select(kernel: Kernel, visible: list[int]) -> list[int]:
    if kernel.active_dims is None:
        return visible
    if int(kernel.active_dims.max()) >= len(visible):
        raise InputError(f"active_dims names a column beyond the {len(visible)} of the inputs")
    return [visible[column] for column in kernel.active_dims.tolist()]


def _convert(source: Kernel, visible: list[int], axes: Array) -> Kernel:
    if isinstance(source, Parameterised):  # As `parse_kernel` makes them.
        return source
    if source.batch_shape:
        raise InputError("batched GPyTorch kernels are not supported")
    if type(source) is kernels.ScaleKernel:
        # A ScaleKernel takes over its operand's active_dims, so they are applied only once.
        return with_amplitude(
            _convert(source.base_kernel, visible, axes),
            source.outputscale.item() ** 0.5,
            fixed=not source.raw_outputscale.requires_grad,
            limits=limits_of(source, "raw_outputscale", 2),
        )
    if type(source) in (kernels.AdditiveKernel, kernels.ProductKernel):
        return type(source)(*(_convert(k, _select(k, visible), axes) for k in source.kernels))
    kind, (origins, units) = _kind_of(source), axes[:, visible]
    units = units[:1] if (units == units[0]).all() else units
    values, limits, fixed = {}, {}, set()
    for name, (raw, power) in KINDS[kind].storage.items():
        value = getattr(source, raw.removeprefix("raw_")).detach().numpy().ravel() ** (1 / power)
        if value.size not in (1, len(visible)):
            raise InputError(f"{kind} has {value.size} {name}s for {len(visible)} column(s)")
        unit = units ** _DIMENSIONS[kind, name] if (kind, name) in _DIMENSIONS else 1.0
        values[name], limits[name] = unit * value, limits_of(source, raw, power, unit)
        if not getattr(source, raw).requires_grad:
            fixed.add(name)
    options = {"origin": torch.from_numpy(origins)} if kind == "linear" else {}
    active_dims = None if visible == list(range(axes.shape[1])) else visible
    return make_factor(kind, values, fixed, limits, active_dims=active_dims, **options)


def _kind_of(source: Kernel) -> str:
    if type(source) is kernels.MaternKernel:
        return MATERN_KINDS[source.nu]
    if type(source) not in _KIND_OF:
        raise InputError(
            f"the kernel {type(source).__name__} is not supported; use RBFKernel, MaternKernel, "
            "RQKernel, PeriodicKernel, LinearKernel, ConstantKernel, ScaleKernel, sums and "
            "products, or gp.certify, which takes any kernel"
        )
    return _KIND_OF[type(source)]
