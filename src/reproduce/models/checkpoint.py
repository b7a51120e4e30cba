"""The state of training after an epoch, in one safetensors file."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn
from torch.optim import Optimizer

from reproduce.files import atomic
from reproduce.models.state_files import plain_copies

History = list[dict[str, float]]


def fingerprint(settings: Any, paths: Iterable[Path]) -> str:
    """A hash of JSON settings and of the contents of files and folders."""
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for path in paths:
        for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            if file.is_file():
                with file.open("rb") as stream:
                    digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


@dataclass(frozen=True)
class Checkpoint:
    """Only a run with the same ``key``, a fingerprint of all that shapes training, resumes it."""

    path: Path
    key: str

    def save(
        self, network: nn.Module, optimizer: Optimizer, scaler: torch.GradScaler, history: History
    ) -> None:
        tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
        for number, slots in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{slot}": value for slot, value in slots.items()}
        metadata = {
            "key": self.key,
            "scaler": json.dumps(scaler.state_dict()),
            "history": json.dumps(history),
        }
        with atomic(self.path) as temporary:
            save_file(plain_copies(tensors), temporary, metadata)

    def restore(
        self, network: nn.Module, optimizer: Optimizer, scaler: torch.GradScaler
    ) -> History:
        """Load the state and return the finished epochs: none, if there is nothing to resume."""
        if not self.path.exists():
            return []
        try:
            with safe_open(self.path, "pt") as file:
                metadata = file.metadata() or {}
        except SafetensorError:
            metadata = {}
        if metadata.get("key") != self.key:
            print("Starting afresh: the checkpoint is damaged, or of other settings, data or code")
            return []

        parameters = [p for group in optimizer.param_groups for p in group["params"]]
        weights = {}
        state: dict[int, dict[str, torch.Tensor]] = {}
        for name, tensor in load_file(self.path).items():
            owner, _, rest = name.partition("/")
            if owner == "network":
                weights[rest] = tensor
                continue
            number, slot = rest.split("/")
            parameter = parameters[int(number)]
            # A fused optimiser assumes that its state is laid out in memory as the parameter is.
            if tensor.shape == parameter.shape:
                tensor = torch.empty_like(parameter).copy_(tensor)
            state.setdefault(int(number), {})[slot] = tensor.clone()
        network.load_state_dict(weights)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        if scaling := json.loads(metadata["scaler"]):  # none, if training began on a CPU
            scaler.load_state_dict(scaling)
        history: History = json.loads(metadata["history"])
        print(f"Resuming after epoch {len(history)}")
        return history
