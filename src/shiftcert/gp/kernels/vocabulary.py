"""The kernel vocabulary: GPyTorch's kernels in float64, evaluated densely.

A kernel is a tree of sums, products and amplitudes whose leaves are called factors. Every raw
parameter is a logarithm, and none asks for a gradient.
"""

import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
import torch
from gpytorch import kernels
from gpytorch.constraints import Positive
from gpytorch.kernels import AdditiveKernel, Kernel, ProductKernel, ScaleKernel
from numpy.typing import ArrayLike
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.kernels.nngp import NNGPKernel


class _ExactDistances:
    """Subtract points directly: GPyTorch's |a|² - 2a·b + |b|² loses half the digits near a = b."""

    def covar_dist(
        self,
        x1: Tensor,
        x2: Tensor,
        diag: bool = False,
        last_dim_is_batch: bool = False,
        square_dist: bool = False,
    ) -> Tensor:
        if last_dim_is_batch:
            x1, x2 = x1.mT.unsqueeze(-1), x2.mT.unsqueeze(-1)
        if diag:
            distance = (x1 - x2).norm(dim=-1)
        elif x1.shape[-1] == 1:
            return (x1 - x2.mT).square() if square_dist else (x1 - x2.mT).abs()
        else:
            distance = torch.cdist(x1, x2, compute_mode="donot_use_mm_for_euclid_dist")
        return distance.square() if square_dist else distance


class _SquaredExponential(_ExactDistances, kernels.RBFKernel): ...


class _Matern(_ExactDistances, kernels.MaternKernel): ...


class _RationalQuadratic(_ExactDistances, kernels.RQKernel): ...


class _Periodic(_ExactDistances, kernels.PeriodicKernel): ...


class _Linear(kernels.LinearKernel):
    """A line through `origin`. `None` stands for the training mean, until there are data."""

    def __init__(self, origin: float | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.origin: float | Tensor | None = origin

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False, **params: Any) -> Tensor:
        origin = 0.0 if self.origin is None else self.origin
        return super().forward(x1 - origin, x2 - origin, diag=diag).to_dense()


# Our name of a hyperparameter -> GPyTorch's raw parameter, which holds log(value ** power).
Storage = Mapping[str, tuple[str, int]]
_LENGTHSCALE = {"lengthscale": ("raw_lengthscale", 1)}
_VOCABULARY: dict[str, tuple[Callable[..., Kernel], Storage]] = {
    "se": (_SquaredExponential, _LENGTHSCALE),
    "matern12": (partial(_Matern, nu=0.5), _LENGTHSCALE),
    "matern32": (partial(_Matern, nu=1.5), _LENGTHSCALE),
    "matern52": (partial(_Matern, nu=2.5), _LENGTHSCALE),
    "rq": (_RationalQuadratic, {**_LENGTHSCALE, "alpha": ("raw_alpha", 1)}),
    "periodic": (
        _Periodic,
        {"period": ("raw_period_length", 1), "lengthscale": ("raw_lengthscale", 2)},
    ),
    "linear": (_Linear, {"amplitude": ("raw_variance", 2)}),
    "constant": (kernels.ConstantKernel, {"amplitude": ("raw_constant", 2)}),
    "nngp": (
        NNGPKernel,
        {"weight_variance": ("raw_weight_variance", 1), "bias_variance": ("raw_bias_variance", 1)},
    ),
}
KINDS = {kind: storage for kind, (_, storage) in _VOCABULARY.items()}
MATERN_SMOOTHNESS = {"matern12": 0.5, "matern32": 1.5, "matern52": 2.5}


def make_factor(
    kind: str,
    values: Mapping[str, ArrayLike],
    fixed: Collection[str] = (),
    **options: Any,
) -> Kernel:
    """One factor. Hyperparameters missing from `values` are 1; `options` go to GPyTorch."""
    constructor, storage = _VOCABULARY[kind]
    columns = max((np.size(value) for value in values.values()), default=1)
    if columns > 1:
        options["ard_num_dims"] = columns
    factor = _parameterise(constructor(**options), storage, values, fixed)
    factor.kind = kind
    return factor


def with_amplitude(kernel: Kernel, amplitude: float = 1.0, *, fixed: bool = False) -> Kernel:
    """amplitude² × kernel."""
    storage = {"amplitude": ("raw_outputscale", 2)}
    return _parameterise(
        ScaleKernel(kernel), storage, {"amplitude": amplitude}, storage if fixed else ()
    )


def _parameterise(
    module: Kernel, storage: Storage, values: Mapping[str, ArrayLike], fixed: Collection[str]
) -> Kernel:
    module.double().requires_grad_(False)
    module.storage, module.fixed = storage, set(fixed)
    for name, (raw, power) in storage.items():
        module.register_constraint(raw, Positive(transform=torch.exp, inv_transform=torch.log))
        store(getattr(module, raw), power, name, values.get(name, 1.0))
    return module


def store(raw: Tensor, power: int, name: str, value: ArrayLike) -> None:
    """Write a hyperparameter into its raw parameter, if it is a legal value."""
    try:
        array = np.broadcast_to(np.asarray(value, dtype=np.float64).ravel(), raw.numel())
    except (TypeError, ValueError):
        raise InputError(f"{name} takes {raw.numel()} number(s), not {value!r}") from None
    if not (np.isfinite(array) & (array > 0)).all():
        raise InputError(f"{name} must be positive and finite, not {array.squeeze()}")
    raw.data.copy_(torch.from_numpy(power * np.log(array)).reshape(raw.shape))


def parts(kernel: Kernel) -> Sequence[Kernel]:
    """The operands of a sum, product or amplitude; none for a factor."""
    if isinstance(kernel, ScaleKernel):
        return [kernel.base_kernel]
    return list(kernel.kernels) if isinstance(kernel, AdditiveKernel | ProductKernel) else []


def walk(kernel: Kernel) -> Iterator[Kernel]:
    """Every node of the tree, in reading order."""
    yield kernel
    for part in parts(kernel):
        yield from walk(part)


def named_factors(kernel: Kernel) -> dict[str, Kernel]:
    """Factors by kind; a repeated kind is numbered from the left (se1, se2, matern52_1)."""
    factors = [node for node in walk(kernel) if not parts(node)]
    totals = Counter(factor.kind for factor in factors)
    seen: Counter[str] = Counter()
    named = {}
    for factor in factors:
        kind = factor.kind
        seen[kind] += 1
        separator = "_" if kind[-1].isdigit() else ""
        named[kind if totals[kind] == 1 else f"{kind}{separator}{seen[kind]}"] = factor
    return named


def is_stationary(kernel: Kernel) -> bool:
    return not any(isinstance(node, _Linear | NNGPKernel) for node in walk(kernel))


def describe(kernel: Kernel) -> str:
    """The kernel's structure as text, such as ``matern52 + se*periodic``."""
    if isinstance(kernel, ScaleKernel):
        return describe(kernel.base_kernel)
    texts = [describe(part) for part in parts(kernel)]
    if isinstance(kernel, ProductKernel):
        return "*".join(f"({text})" if " + " in text else text for text in texts)
    return " + ".join(texts) if texts else kernel.kind


def combine(kernel: Kernel, value_of: Callable[[Kernel], Tensor]) -> Tensor:
    """Add, multiply and scale the factors' values as the kernel prescribes."""
    values = [combine(part, value_of) for part in parts(kernel)]
    if isinstance(kernel, ScaleKernel):
        return kernel.outputscale * values[0]
    if not values:
        return value_of(kernel)
    return reduce(operator.mul if isinstance(kernel, ProductKernel) else operator.add, values)


def active_columns(factor: Kernel, x: Tensor) -> Tensor:
    return x if factor.active_dims is None else x[:, factor.active_dims]


def gram(kernel: Kernel, a: Tensor, b: Tensor | None = None) -> Tensor:
    """The dense matrix k(a, b) without noise, differentiable in the rows of a and b."""
    other = a if b is None else b
    return combine(
        kernel, lambda f: f.forward(active_columns(f, a), active_columns(f, other)).to_dense()
    )


def variances(kernel: Kernel, x: Tensor) -> Tensor:
    """k(x, x) at each row, without forming the whole matrix."""
    return torch.cat([gram(kernel, block).diagonal() for block in x.split(128)])
