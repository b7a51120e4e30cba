"""The state of an unfinished training, in one safetensors file."""

import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import nn
from torch.optim import Optimizer

from reproduce.files import atomic
from reproduce.job import JobError
from reproduce.models.state_files import plain_copies

History = list[dict[str, float]]

# The most work that a kill can cost, however long an epoch is.
SECONDS_BETWEEN_SAVES = 600


@dataclass(frozen=True)
class Progress:
    """The finished epochs; the steps taken since, and their summed loss and right answers."""

    history: History = field(default_factory=list)
    steps: int = 0
    totals: Sequence[float] = (0.0, 0.0)


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved_at = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES

    def save(
        self, network: nn.Module, optimizer: Optimizer, scaler: torch.GradScaler, done: Progress
    ) -> None:
        tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
        for number, slots in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{number}/{slot}": value for slot, value in slots.items()}
        notes = asdict(done) | {"scaler": scaler.state_dict()}
        with atomic(self.path) as temporary:
            metadata = {name: json.dumps(value) for name, value in notes.items()}
            save_file(plain_copies(tensors), temporary, metadata)
        self._saved_at = time.monotonic()

    def metadata(self) -> dict[str, str]:
        """Empty if the file is absent or damaged."""
        try:
            with safe_open(self.path, "pt") as file:
                return file.metadata() or {}
        except (SafetensorError, FileNotFoundError):
            return {}

    def restore(
        self, network: nn.Module, optimizer: Optimizer, scaler: torch.GradScaler
    ) -> Progress:
        """Load the state, if there is one to resume, and return how far training had come."""
        metadata = self.metadata()
        if not metadata:
            return Progress()
        tensors = load_file(self.path)
        try:
            network.load_state_dict(_under("network/", tensors))
        except RuntimeError as error:
            raise JobError(
                f"{self.path} does not fit the network that today's code builds. "
                "Name the model in `retrain` to start afresh."
            ) from error

        parameters = [p for group in optimizer.param_groups for p in group["params"]]
        state: dict[int, dict[str, torch.Tensor]] = {}
        for name, tensor in _under("optimizer/", tensors).items():
            number, slot = name.split("/")
            parameter = parameters[int(number)]
            # A fused optimiser assumes that its state is laid out in memory as the parameter is.
            if tensor.shape == parameter.shape:
                tensor = torch.empty_like(parameter).copy_(tensor)
            state.setdefault(int(number), {})[slot] = tensor.clone()
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        if scaling := json.loads(metadata["scaler"]):  # none, if training began on a CPU
            scaler.load_state_dict(scaling)

        # Version 0.2 saved only at the end of an epoch, and so only the history.
        stored = metadata.keys() & {"history", "steps", "totals"}
        done = Progress(**{name: json.loads(metadata[name]) for name in stored})
        print(f"Resuming after epoch {len(done.history)} and {done.steps} more steps")
        return done


def _under(prefix: str, tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    return {name.removeprefix(prefix): t for name, t in tensors.items() if name.startswith(prefix)}
