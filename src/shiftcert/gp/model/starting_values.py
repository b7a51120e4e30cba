"""Hyperparameters to start a fit from, taken from the scales of the data."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.signal import lombscargle
from torch import Tensor

from shiftcert.gp.inputs import Array
from shiftcert.gp.kernels import tree
from shiftcert.gp.kernels.base_kernels import Radial
from shiftcert.gp.model.process import GaussianProcess

_TYPICAL = {"alpha": 1.0, "weight_variance": 1.5, "bias_variance": 0.1, "lengthscale": 1.0}


class StartingValues:
    """Proposes copies of a model whose free hyperparameters suit its data."""

    def __init__(self, model: GaussianProcess) -> None:
        self._model = model
        self._variance = float(model.residuals.square().mean()) or 1.0
        self._periods: dict[str, float] = {}

    def propose(self, rng: np.random.Generator | None = None) -> GaussianProcess:
        """A random proposal; without `rng`, a central one whose lengthscales fall in order."""
        model = self._model.with_hyperparameters({})
        leaves = tree.base_kernels_of(model.kernel)
        lengths = [
            leaf.lengthscale
            for leaf in leaves.values()
            if isinstance(leaf, Radial) and not leaf.lengthscale.is_fixed
        ]
        for name, leaf in leaves.items():
            for role, it in leaf.hyperparameters.items():
                if it.is_fixed or role == "amplitude":
                    continue
                value: ArrayLike
                if it in lengths:
                    position = rng.random() if rng else (lengths.index(it) + 0.5) / len(lengths)
                    shortest, longest = _length_range(leaf.select(model.x), len(it.value))
                    value = longest * (shortest / longest) ** position
                elif role == "period":
                    value = self._period(name, leaf.select(model.x), rng)
                else:
                    value = _TYPICAL[role] * (rng.lognormal(sigma=0.5) if rng else 1)
                it.value = tree.as_value(role, value, len(it.value))
        _share_variance(model.kernel, self._variance, model.x, rng)
        noise = self._variance**0.5 * (10 ** rng.uniform(-2, 0) if rng else 0.2)
        return model if model.noise.is_fixed else model.with_hyperparameters({"noise": noise})

    def _period(self, name: str, x: Tensor, rng: np.random.Generator | None) -> float:
        if name not in self._periods:
            y = self._model.residuals[:, 0]
            self._periods[name] = _strongest_period(x[:, 0].numpy(), y.numpy())
        # The strongest line of a periodic signal may be one of its harmonics.
        return self._periods[name] * (rng.choice([1, 1, 1, 2, 3]) if rng else 1)


def _length_range(x: Tensor, count: int) -> tuple[Array, Array]:
    """From the spacing of the points to twice their extent; by column if there are several."""
    spans = np.ptp(x.numpy(), axis=0)
    extent = spans * np.sqrt(len(spans)) if count > 1 else np.linalg.norm(spans)
    span = np.where(extent > 0, extent, 1.0)
    return span / max(len(x) ** (1 / x.shape[1]), 10), 2 * span


def _strongest_period(x: Array, y: Array) -> float:
    """The peak of the Lomb-Scargle periodogram, after taking out a cubic trend."""
    distinct = len(np.unique(x))
    if distinct < 8:
        return float(np.ptp(x)) or 1.0
    unit = (x - x.min()) / np.ptp(x)
    detrended = y - np.polynomial.Polynomial.fit(unit, y, 3)(unit)
    cycles = np.arange(1.5, distinct / 2, 0.1)
    blocks = np.array_split(2 * np.pi * cycles, len(cycles) // 500 + 1)
    power = np.concatenate([lombscargle(unit, detrended, block) for block in blocks])
    return float(np.ptp(x) / cycles[np.argmax(power)])


def _share_variance(
    kernel: tree.Kernel, variance: float, x: Tensor, rng: np.random.Generator | None
) -> None:
    """Set the free amplitudes so that the prior variance is about `variance`."""
    operands = tree.operands_of(kernel)
    if isinstance(kernel, tree.Sum):
        shares = 10 ** rng.uniform(-3, 0, len(operands)) if rng else np.ones(len(operands))
        for term, share in zip(operands, shares / shares.sum(), strict=True):
            _share_variance(term, variance * share, x, rng)
        return
    for operand in operands:
        _share_variance(operand, 1.0, x, rng)
    sample = x[:: len(x) // 64 + 1]
    growth = variance / (float(tree.variances(kernel, sample).mean()) or 1.0)
    if _has_free_amplitude(kernel):
        kernel.hyperparameters["amplitude"].value *= growth**0.5
    elif isinstance(kernel, tree.Product):
        for operand in operands:
            if any(map(_has_free_amplitude, operand.walk())):
                wanted = growth * float(tree.variances(operand, sample).mean())
                _share_variance(operand, wanted or 1.0, x, rng)
                break


def _has_free_amplitude(node: tree.Kernel) -> bool:
    amplitude = node.hyperparameters.get("amplitude")
    return amplitude is not None and not amplitude.is_fixed
