"""How a network is trained: the optimiser, and its learning rate at each step."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import torch
from torch import nn

from reproduce.job import JobError


@dataclass(frozen=True)
class Recipe:
    """A model's ``training`` settings.

    ``rows`` limits training to a random subset, and ``warmup`` is a fraction of all steps.
    ``frozen`` names the layers that keep their weights.
    """

    epochs: int
    learning_rate: float
    batch_size: int = 128
    optimizer: Literal["adamw", "sgd"] = "adamw"
    weight_decay: float = 0.0
    warmup: float = 0.1
    max_gradient_norm: float | None = None
    rows: int | None = None
    nesterov: bool = True
    step_epochs: int | None = None
    frozen: Sequence[str] = ()

    def make_optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        """Biases and the scales of normalisation layers do not decay."""
        layers = dict(network.named_modules())
        for name in self.frozen:
            if name not in layers:
                raise JobError(f"training.frozen: the network has no layer {name!r}")
            layers[name].requires_grad_(False)
        parameters = list(network.parameters())
        groups = [
            {"params": [p for p in parameters if p.ndim > 1], "weight_decay": self.weight_decay},
            {"params": [p for p in parameters if p.ndim <= 1], "weight_decay": 0.0},
        ]
        if self.optimizer == "sgd":
            return torch.optim.SGD(groups, self.learning_rate, momentum=0.9, nesterov=self.nesterov)
        return torch.optim.AdamW(groups, self.learning_rate, fused=parameters[0].is_cpu or None)

    def rate_at(self, step: int, steps: int) -> float:
        """A linear rise and a cosine fall to zero, taken at the middle of the step.

        The small last steps also let batch norm's running statistics catch up with the weights.
        With ``step_epochs``, the rate instead drops to a tenth after each so many epochs.
        """
        done = (step + 0.5) / steps
        if done < self.warmup:
            return self.learning_rate * done / self.warmup
        if self.step_epochs:
            return self.learning_rate / 10 ** int(done * self.epochs / self.step_epochs)
        fallen = (done - self.warmup) / (1 - self.warmup)
        return self.learning_rate * (1 + math.cos(math.pi * fallen)) / 2
