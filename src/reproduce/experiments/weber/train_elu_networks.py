"""Train the networks of Figure 5 by the adversarial method of Sinha et al. 2018."""

import itertools
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor

from reproduce.experiments.weber.elu_network import adversarial_points, jsd_losses, normalised
from reproduce.experiments.weber.gaussian_mixture import sample_points
from reproduce.files import atomic
from reproduce.job import progress, run
from reproduce.seeds import seed_for


def main(
    *, networks: list[dict[str, Any]], training: dict[str, Any], seed: int, weights: Path
) -> None:
    """Write every network's parameters, before normalisation, as ``<depth>x<width>.<layer>``."""
    torch.set_num_threads(1)  # too small to gain from threads, which would reorder the sums
    sample = sample_points(
        training["points"], np.random.default_rng(seed_for(seed, "training points"))
    )
    points, labels = map(torch.from_numpy, sample)
    tensors: dict[str, Tensor] = {}
    for network in progress(networks, "Training the ELU networks"):
        name = f"{network['depth']}x{network['width']}"
        layers = train(points, labels, **network, training=training, seed=seed)
        print(f"{name}: training loss {jsd_losses(normalised(layers), points, labels).mean():.4f}")
        tensors |= {f"{name}.{index}": layer for index, layer in enumerate(layers)}
    with atomic(weights) as temporary:
        save_file(tensors, temporary)


def train(
    points: Tensor,
    labels: Tensor,
    *,
    depth: int,
    width: int,
    penalty: float,
    training: dict[str, Any],
    seed: int,
) -> list[Tensor]:
    """The parameters of ``depth`` hidden layers of ``width`` units, and of the output layer."""
    rng = np.random.default_rng(seed_for(seed, "ELU network", depth, width))
    parameters = [
        torch.tensor(rng.uniform(-1, 1, (outputs, inputs)) / np.sqrt(inputs), requires_grad=True)
        for inputs, outputs in itertools.pairwise([2, *[width] * depth, 2])
    ]
    optimiser = torch.optim.Adam(parameters, lr=training["learning_rate"])
    for _ in range(training["epochs"]):
        for batch in torch.from_numpy(rng.permutation(len(points))).split(training["batch_size"]):
            layers = normalised(parameters)
            fixed = [layer.detach() for layer in layers]
            moved = adversarial_points(
                fixed, points[batch], labels[batch], penalty, training["inner_steps"]
            )
            optimiser.zero_grad()
            jsd_losses(layers, moved, labels[batch]).mean().backward()
            optimiser.step()
    return [parameter.detach() for parameter in parameters]


if __name__ == "__main__":
    run(main)
