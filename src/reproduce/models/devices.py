"""Where a network runs, and in what precision."""

import fcntl
import os
import platform
import time
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from reproduce.job import JobError

GPU_LOCKS = Path("data/.gpus")


@dataclass(frozen=True)
class Device:
    """``loaders`` counts the processes that prepare batches while the device computes."""

    name: str = "cpu"
    mixed_precision: bool = False
    loaders: int = 0
    deterministic: bool = True

    def place(self, network: nn.Module) -> None:
        network.to(self.name)
        # Convolutions are a fifth faster with the channels last in memory.
        for layer in network.modules():
            if isinstance(layer, nn.Conv2d):
                layer.weight.data = layer.weight.data.to(memory_format=torch.channels_last)

    def send(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.name, non_blocking=self.name == "cuda")

    def seed(self, seed: int) -> None:
        if self.name == "cpu":
            # torch.manual_seed also queues a call for each absent GPU, which outlasts a small step.
            torch.default_generator.manual_seed(seed)
        else:
            torch.manual_seed(seed)

    def autocast(self) -> torch.autocast:
        # Not bfloat16, whose eight bits would tie many logits.
        return torch.autocast(self.name, torch.float16, enabled=self.mixed_precision)

    def training_attention(self) -> AbstractContextManager[object]:
        """Under `warn_only`, CUDA's fused attention sums gradients in any order."""
        plain = self.name == "cuda" and self.deterministic
        return sdpa_kernel(SDPBackend.MATH) if plain else nullcontext()


def choose_device(setting: str, gpus: int, threads: int, deterministic: bool = True) -> Device:
    """The device of a job that was granted ``gpus`` and ``threads``.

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
        if deterministic:
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        torch.use_deterministic_algorithms(deterministic, warn_only=True)
        torch.backends.cudnn.benchmark = not deterministic
        # A cluster shows each job only its own card.
        if torch.cuda.device_count() > 1:
            torch.cuda.set_device(claim_gpu(torch.cuda.device_count()))
    return Device(name, mixed_precision=True, loaders=threads - 1, deterministic=deterministic)


def claim_gpu(count: int) -> int:
    """Wait for a card that no other job holds, and hold it until this process ends, in any way.

    Snakemake counts the GPUs in use, but does not tell a local job which one is free.
    """
    GPU_LOCKS.mkdir(parents=True, exist_ok=True)
    while True:
        for index in range(count):
            lock = os.open(GPU_LOCKS / f"{platform.node()}-{index}", os.O_RDWR | os.O_CREAT, 0o666)
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                os.close(lock)
            else:
                print(f"Using GPU {index} of {count}")
                return index
        time.sleep(1)
