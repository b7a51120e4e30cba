"""Measure all that Figure 5 needs of each network, none of which depends on the confidence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch import Tensor

from reproduce.experiments.weber.elu_network import (
    adversarial_points,
    jsd_losses,
    normalised,
    penalised_loss,
)
from reproduce.experiments.weber.gaussian_mixture import CENTRES, sample_points
from reproduce.job import run
from reproduce.results import write_result
from reproduce.seeds import seed_for

# Bounds on the norms of the JSD loss's gradient (Eq. 66, rounded up) and Hessian (Eq. 74).
LOSS_SLOPE = 0.314569
LOSS_CURVATURE = 0.5

TRANSLATIONS = np.linspace(0, 4, 81)


def main(
    *, weights: Path, networks: list[dict[str, Any]], points: int, seed: int, measurements: Path
) -> None:
    """Write each network's constants, held-out losses and loss under the worst translation."""
    torch.set_num_threads(1)
    tensors = load_file(weights)
    rng = np.random.default_rng(seed_for(seed, "test points"))
    inputs, labels = map(torch.from_numpy, sample_points(points, rng))
    records = []
    for depth, width in sorted({(network["depth"], network["width"]) for network in networks}):
        stored = [tensors[f"{depth}x{width}.{index}"] for index in range(depth + 1)]
        layers = normalised(stored)
        lipschitz, smoothness = constants(layers)
        surrogates = surrogate_losses(layers, inputs, labels, smoothness)
        records.append(
            {
                "depth": depth,
                "width": width,
                "lipschitz": lipschitz,
                "smoothness": smoothness,
                "mean_surrogate": surrogates.mean().item(),
                "released": released_constants(stored, inputs, labels),
                "translations": TRANSLATIONS,
                "worst_translation": worst_translation_loss(layers, TRANSLATIONS),
                "losses": jsd_losses(layers, inputs, labels).numpy(),
            }
        )
    write_result(measurements, {"networks": records}, seed=seed, confidence=None)


def constants(layers: Sequence[Tensor]) -> tuple[float, float]:
    """Lipschitz constants of the loss and of its gradient (L* of Eq. 75), in the input."""
    norms = [torch.linalg.matrix_norm(layer, ord=2).item() for layer in layers]
    alphas = np.cumprod(norms)
    alpha, beta = alphas[-1], alphas[-1] * alphas.sum()  # Eq. 56
    return float(LOSS_SLOPE * alpha), float(LOSS_SLOPE * beta + LOSS_CURVATURE * alpha**2)


def released_constants(
    stored: Sequence[Tensor], points: Tensor, labels: Tensor
) -> dict[str, float]:
    """The same three numbers as the authors' code finds them, from the stored parameters.

    This γ may be below the network's L*, so φ_γ is only the value that an ascent reaches.
    """
    lipschitz, smoothness = constants(stored)
    layers = normalised(stored)
    moved = adversarial_points(layers, points, labels, smoothness, steps=20)
    reached, _ = penalised_loss(layers, points, moved, labels, smoothness)
    return {
        "lipschitz": lipschitz,
        "smoothness": smoothness,
        "mean_surrogate": reached.mean().item(),
    }


def surrogate_losses(
    layers: Sequence[Tensor], points: Tensor, labels: Tensor, smoothness: float, steps: int = 20
) -> Tensor:
    """Upper bounds on φ_γ of Eq. 76 for γ = L*, however far the ascent has got.

    The objective is (2γ − L*)-strongly concave, so its maximum is at most
    ‖gradient‖² / 2(2γ − L*) above its value at any point.
    """
    moved = adversarial_points(layers, points, labels, smoothness, steps)
    reached, gradient = penalised_loss(layers, points, moved, labels, smoothness)
    return reached + gradient.square().sum(dim=1) / (2 * smoothness)


def worst_translation_loss(
    layers: Sequence[Tensor], lengths: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The population's mean loss under X → X + δ, at the worst of 180 directions for each ‖δ‖.

    The loss is tabulated once on a grid. A translation then only moves the quadrature weights.
    """
    step, reach = 0.1, np.abs(CENTRES).max() + lengths.max() + 6
    axis = np.arange(-reach, reach + step, step)
    grid = torch.cartesian_prod(torch.from_numpy(axis), torch.from_numpy(axis))
    angles = np.linspace(0, 2 * np.pi, 180, endpoint=False)
    directions = np.stack([np.cos(angles), np.sin(angles)])
    means = np.zeros((len(lengths), len(angles)))
    for label, centre in enumerate(CENTRES):
        losses = jsd_losses(layers, grid, torch.full((len(grid),), label)).numpy()
        table = losses.reshape(len(axis), len(axis))
        for row, length in zip(means, lengths, strict=True):
            offsets = axis - (centre[:, None] + length * directions)[..., None]
            across, up = step * np.exp(-(offsets**2) / 2) / np.sqrt(2 * np.pi)
            row += ((across @ table) * up).sum(axis=1) / len(CENTRES)
    return means.max(axis=1)


if __name__ == "__main__":
    run(main)
