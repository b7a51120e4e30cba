"""A kernel is a tree of sums, products and amplitudes, whose leaves are base kernels."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from shiftcert.errors import InputError

# The least and the greatest value that the user's own model allows a hyperparameter.
Limits = tuple[Any, Any]
UNLIMITED = (0.0, math.inf)


@dataclass(eq=False)
class Hyperparameter:
    """One number, or one for each input column, in the units that people quote."""

    value: Tensor = field(default_factory=lambda: torch.ones(1, dtype=torch.float64))
    is_fixed: bool = False
    limits: Limits = UNLIMITED


def as_value(name: str, value: ArrayLike, count: int | None = None) -> Tensor:
    """A legal value of the hyperparameter `name`. Only the noise may be zero."""
    try:
        array = np.asarray(value, dtype=np.float64).ravel()
        array = np.broadcast_to(array, count or array.size)
    except (TypeError, ValueError):
        raise InputError(f"{name} takes {count} number(s), not {value!r}") from None
    is_positive = array >= 0 if name == "noise" else array > 0
    if not (is_positive & np.isfinite(array)).all():
        raise InputError(f"{name} must be positive and finite, not {array.squeeze()}")
    return torch.tensor(array)


class Kernel:
    """A covariance function without noise, in float64. Subclasses declare their fields."""

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        return self.combine(lambda base: base(a, b))

    def combine(self, value_of: Callable[["Kernel"], Tensor]) -> Tensor:
        """Add, multiply and scale the values of the leaves as the tree prescribes."""
        return value_of(self)

    def walk(self) -> Iterator["Kernel"]:
        """Every node of the tree, in reading order."""
        yield self
        for operand in operands_of(self):
            yield from operand.walk()

    @property
    def hyperparameters(self) -> dict[str, Hyperparameter]:
        """Those of this node alone, by the names of their fields."""
        return {name: it for name, it in vars(self).items() if isinstance(it, Hyperparameter)}


@dataclass(eq=False)
class Sum(Kernel):
    operands: list[Kernel]

    def combine(self, value_of: Callable[[Kernel], Tensor]) -> Tensor:
        return reduce(operator.add, (term.combine(value_of) for term in self.operands))

    def __str__(self) -> str:
        return " + ".join(map(str, self.operands))


@dataclass(eq=False)
class Product(Kernel):
    operands: list[Kernel]

    def combine(self, value_of: Callable[[Kernel], Tensor]) -> Tensor:
        return reduce(operator.mul, (operand.combine(value_of) for operand in self.operands))

    def __str__(self) -> str:
        return "*".join(f"({text})" if " + " in text else text for text in map(str, self.operands))


@dataclass(eq=False)
class Scaled(Kernel):
    """amplitude² × operand."""

    operand: Kernel
    amplitude: Hyperparameter = field(default_factory=Hyperparameter)

    def combine(self, value_of: Callable[[Kernel], Tensor]) -> Tensor:
        return self.amplitude.value.square() * self.operand.combine(value_of)

    def __str__(self) -> str:
        return str(self.operand)


@dataclass(eq=False, kw_only=True)
class BaseKernel(Kernel):
    """A leaf of the tree, which sees the given `columns` of the inputs, or all of them."""

    kind: ClassVar[str]
    is_stationary: ClassVar[bool] = True
    columns: list[int] | None = None

    def __call__(self, a: Tensor, b: Tensor) -> Tensor:
        return self.evaluate(self.select(a), self.select(b))

    def select(self, x: Tensor) -> Tensor:
        return x if self.columns is None else x[:, self.columns]

    def evaluate(self, a: Tensor, b: Tensor) -> Tensor:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.kind


def operands_of(kernel: Kernel) -> list[Kernel]:
    if isinstance(kernel, Scaled):
        return [kernel.operand]
    return kernel.operands if isinstance(kernel, Sum | Product) else []


def base_kernels_of(kernel: Kernel) -> dict[str, BaseKernel]:
    """The leaves by kind; a repeated kind is numbered from the left (se1, se2, matern52_1)."""
    leaves = [node for node in kernel.walk() if isinstance(node, BaseKernel)]
    totals = Counter(leaf.kind for leaf in leaves)
    seen: Counter[str] = Counter()
    named = {}
    for leaf in leaves:
        kind = leaf.kind
        seen[kind] += 1
        separator = "_" if kind[-1].isdigit() else ""
        named[kind if totals[kind] == 1 else f"{kind}{separator}{seen[kind]}"] = leaf
    return named


def hyperparameters_of(kernel: Kernel) -> dict[str, Hyperparameter]:
    """`<base kernel>.<field>` in reading order. An amplitude takes the name of its first leaf."""
    leaf_names = {leaf: name for name, leaf in base_kernels_of(kernel).items()}
    found: dict[str, Hyperparameter] = {}
    for node in kernel.walk():
        for role, hyperparameter in node.hyperparameters.items():
            first_leaf = next(inner for inner in node.walk() if isinstance(inner, BaseKernel))
            name = f"{leaf_names[first_leaf]}.{role}"
            while name in found:
                name += "'"
            found[name] = hyperparameter
    return found


def is_stationary(kernel: Kernel) -> bool:
    return all(leaf.is_stationary for leaf in base_kernels_of(kernel).values())


def gram(kernel: Kernel, a: Tensor, b: Tensor | None = None) -> Tensor:
    """The matrix k(a, b), or k(a, a), differentiable in the inputs and the hyperparameters."""
    return kernel(a, a if b is None else b)


def variances(kernel: Kernel, x: Tensor) -> Tensor:
    """k(x, x) at each row, without forming the whole matrix."""
    return torch.cat([gram(kernel, block).diagonal() for block in x.split(128)])
