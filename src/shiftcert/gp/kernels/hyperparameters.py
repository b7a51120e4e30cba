"""Names for a kernel's hyperparameters, in the units that people quote."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from gpytorch.kernels import Kernel
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from shiftcert.errors import InputError
from shiftcert.gp.kernels.tree import (
    UNLIMITED,
    Factor,
    Parameterised,
    named_factors,
    store,
    walk,
)


@dataclass(frozen=True)
class Hyperparameter:
    """A handle on one raw parameter of `owner`, which holds log(value ** power)."""

    name: str
    role: str
    owner: Parameterised
    raw: Tensor
    power: int

    @property
    def is_free(self) -> bool:
        return self.role not in self.owner.fixed

    @property
    def value(self) -> NDArray[np.float64]:
        """One number, or one for each input column."""
        return np.exp(self.raw.detach().numpy().ravel() / self.power)

    @property
    def limits(self) -> list[NDArray[np.float64]]:
        limits = self.owner.limits.get(self.role, UNLIMITED)
        return [np.broadcast_to(np.ravel(limit), self.raw.numel()) for limit in limits]

    def assign(self, value: ArrayLike) -> None:
        store(self.raw, self.power, self.name, value)


def hyperparameters_of(kernel: Kernel) -> dict[str, Hyperparameter]:
    """`<factor>.<role>` in reading order. An amplitude takes the name of its first factor."""
    factor_names = {factor: name for name, factor in named_factors(kernel).items()}
    found: dict[str, Hyperparameter] = {}
    for node in (node for node in walk(kernel) if isinstance(node, Parameterised)):
        first_factor = next(inner for inner in walk(node) if isinstance(inner, Factor))
        for role, (raw, power) in node.storage.items():
            name = f"{factor_names[first_factor]}.{role}"
            while name in found:
                name += "'"
            found[name] = Hyperparameter(name, role, node, getattr(node, raw), power)
    return found


def assign(kernel: Kernel, values: Mapping[str, ArrayLike], *, fix: bool = False) -> None:
    """Set hyperparameters by name, in place. "noise" belongs to the model, and is passed over."""
    known = hyperparameters_of(kernel)
    for name, value in values.items():
        if name == "noise":
            continue
        if name not in known:
            raise InputError(f"no hyperparameter {name!r}; there are {', '.join(known)} and noise")
        known[name].assign(value)
        if fix:
            known[name].owner.fixed.add(known[name].role)
