"""Where a network runs, and in what precision."""

import os
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from reproduce.job import JobError


@dataclass(frozen=True)
class Device:
    """``loaders`` counts the processes that prepare batches while the device computes."""

    name: str = "cpu"
    mixed_precision: bool = False
    loaders: int = 0

    def place(self, network: nn.Module) -> None:
        network.to(self.name)
        # Convolutions are a fifth faster with the channels last in memory.
        for layer in network.modules():
            if isinstance(layer, nn.Conv2d):
                layer.weight.data = layer.weight.data.to(memory_format=torch.channels_last)

    def send(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.name, non_blocking=self.name == "cuda")

    def autocast(self) -> torch.autocast:
        # Not bfloat16, whose eight bits would tie many logits.
        return torch.autocast(self.name, torch.float16, enabled=self.mixed_precision)

    def repeatable_attention(self) -> AbstractContextManager[object]:
        """For training. Under `warn_only`, CUDA's fused attention sums gradients in any order."""
        return sdpa_kernel(SDPBackend.MATH) if self.name == "cuda" else nullcontext()


def choose_device(setting: str, gpus: int, threads: int) -> Device:
    """The device of a job that was granted ``gpus`` and ``threads``, set up to be repeatable.

    A job without a GPU of its own stays on the CPU, so that two jobs never share one.
    """
    torch.set_num_threads(threads)
    if setting == "cpu" or not gpus:
        return Device()
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    name = next((name for name in present if present[name] and setting in ("auto", name)), None)
    if name is None:
        raise JobError(
            f"this model needs a GPU, and torch finds none for device={setting}. "
            "Set device=cpu to run it slowly, or use scale=laptop."
        )
    if name == "cuda":
        os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(True, warn_only=True)
    return Device(name, mixed_precision=True, loaders=threads - 1)
