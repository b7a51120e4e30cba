"""The kernel vocabulary: GPyTorch's kernels in float64, evaluated densely.

A kernel is a tree of sums, products and amplitudes whose leaves are called factors. Every raw
parameter is a logarithm, and none asks for a gradient.
"""

import math
import operator
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any, ClassVar, Self

import numpy as np
import torch
from gpytorch import kernels
from gpytorch.constraints import Positive
from gpytorch.kernels import AdditiveKernel, Kernel, ProductKernel, ScaleKernel
from numpy.typing import ArrayLike
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.kernels.nngp import NNGPKernel

# Our name of a hyperparameter -> GPyTorch's raw parameter, which holds log(value ** power).
Storage = Mapping[str, tuple[str, int]]
# The least and the greatest value that the user's own model allows a hyperparameter.
Limits = tuple[Any, Any]
UNLIMITED = (0.0, math.inf)


class Parameterised(Kernel):
    """A node of the tree that has hyperparameters."""

    storage: ClassVar[Storage]
    fixed: set[str]
    limits: Mapping[str, Limits]

    def set_up(
        self, values: Mapping[str, ArrayLike], fixed: Collection[str], limits: Mapping[str, Limits]
    ) -> Self:
        """Hyperparameters missing from `values` are 1."""
        self.double().requires_grad_(False)
        self.fixed, self.limits = set(fixed), limits
        for name, (raw, power) in self.storage.items():
            self.register_constraint(raw, Positive(transform=torch.exp, inv_transform=torch.log))
            store(getattr(self, raw), power, name, values.get(name, 1.0))
        return self


class Amplitude(Parameterised, ScaleKernel):
    storage: ClassVar[Storage] = {"amplitude": ("raw_outputscale", 2)}


class Factor(Parameterised):
    """A leaf of the tree."""

    kind: ClassVar[str]
    storage: ClassVar[Storage] = {"lengthscale": ("raw_lengthscale", 1)}

    def covar_dist(
        self,
        x1: Tensor,
        x2: Tensor,
        diag: bool = False,
        last_dim_is_batch: bool = False,
        square_dist: bool = False,
    ) -> Tensor:
        """Subtract directly: GPyTorch's |a|² - 2a·b + |b|² loses half the digits near a = b."""
        if last_dim_is_batch:
            x1, x2 = x1.mT.unsqueeze(-1), x2.mT.unsqueeze(-1)
        if diag:
            distance = (x1 - x2).norm(dim=-1)
        elif x1.shape[-1] == 1:
            return (x1 - x2.mT).square() if square_dist else (x1 - x2.mT).abs()
        else:
            distance = torch.cdist(x1, x2, compute_mode="donot_use_mm_for_euclid_dist")
        return distance.square() if square_dist else distance


class SquaredExponential(Factor, kernels.RBFKernel):
    kind = "se"

    def covar_dist(self, *args: Any, **kwargs: Any) -> Tensor:
        """Squared. The cap adds at most 1e-87; exp is twenty times slower where it underflows."""
        return super().covar_dist(*args, **kwargs).clamp_max(400)


class Matern(Factor, kernels.MaternKernel):
    smoothness: ClassVar[float]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(nu=self.smoothness, **kwargs)


class Matern12(Matern):
    kind, smoothness = "matern12", 0.5


class Matern32(Matern):
    kind, smoothness = "matern32", 1.5


class Matern52(Matern):
    kind, smoothness = "matern52", 2.5


class RationalQuadratic(Factor, kernels.RQKernel):
    kind = "rq"
    storage: ClassVar[Storage] = {**Factor.storage, "alpha": ("raw_alpha", 1)}


class Periodic(Factor, kernels.PeriodicKernel):
    kind = "periodic"
    storage: ClassVar[Storage] = {
        "period": ("raw_period_length", 1),
        "lengthscale": ("raw_lengthscale", 2),
    }


class Linear(Factor, kernels.LinearKernel):
    """A line through `origin`. `None` stands for the training mean, until there are data."""

    kind = "linear"
    storage: ClassVar[Storage] = {"amplitude": ("raw_variance", 2)}

    def __init__(self, origin: float | Tensor | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.origin = origin

    def forward(self, x1: Tensor, x2: Tensor, diag: bool = False, **params: Any) -> Tensor:
        origin = 0.0 if self.origin is None else self.origin
        return super().forward(x1 - origin, x2 - origin, diag=diag).to_dense()


class Constant(Factor, kernels.ConstantKernel):
    kind = "constant"
    storage: ClassVar[Storage] = {"amplitude": ("raw_constant", 2)}


class Network(Factor, NNGPKernel):
    kind = "nngp"
    storage: ClassVar[Storage] = {
        "weight_variance": ("raw_weight_variance", 1),
        "bias_variance": ("raw_bias_variance", 1),
    }


_MATERNS = (Matern12, Matern32, Matern52)
_OTHERS = (RationalQuadratic, Periodic, Linear, Constant, Network)
KINDS: dict[str, type[Factor]] = {it.kind: it for it in (SquaredExponential, *_MATERNS, *_OTHERS)}
MATERN_KINDS = {matern.smoothness: matern.kind for matern in _MATERNS}


def make_factor(
    kind: str,
    values: Mapping[str, ArrayLike],
    fixed: Collection[str] = (),
    limits: Mapping[str, Limits] | None = None,
    **options: Any,
) -> Factor:
    """One factor. Hyperparameters missing from `values` are 1; `options` go to GPyTorch."""
    columns = max((np.size(value) for value in values.values()), default=1)
    if columns > 1:
        options["ard_num_dims"] = columns
    return KINDS[kind](**options).set_up(values, fixed, limits or {})


def with_amplitude(
    kernel: Kernel, amplitude: float = 1.0, *, fixed: bool = False, limits: Limits = UNLIMITED
) -> Amplitude:
    """amplitude² × kernel."""
    names = Amplitude.storage if fixed else ()
    return Amplitude(kernel).set_up({"amplitude": amplitude}, names, {"amplitude": limits})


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


def named_factors(kernel: Kernel) -> dict[str, Factor]:
    """Factors by kind; a repeated kind is numbered from the left (se1, se2, matern52_1)."""
    factors = [node for node in walk(kernel) if isinstance(node, Factor)]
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
    return not any(isinstance(node, Linear | Network) for node in walk(kernel))


def describe(kernel: Kernel) -> str:
    """The kernel's structure as text, such as ``matern52 + se*periodic``."""
    if isinstance(kernel, ScaleKernel):
        return describe(kernel.base_kernel)
    texts = [describe(part) for part in parts(kernel)]
    if isinstance(kernel, ProductKernel):
        return "*".join(f"({text})" if " + " in text else text for text in texts)
    return " + ".join(texts) or (
        kernel.kind if isinstance(kernel, Factor) else type(kernel).__name__
    )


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
