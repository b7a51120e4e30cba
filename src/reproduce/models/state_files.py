"""A network's whole state in one file: safetensors, or a state dict that torch saved."""

import pickle
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.modules.utils import consume_prefix_in_state_dict_if_present

from reproduce.job import JobError

# Where training scripts keep the weights, beside the optimiser and the epoch.
CHECKPOINT_KEYS = ("state_dict", "model_state_dict", "model")
# What DataParallel and torch.compile put before each name.
WRAPPER_PREFIXES = ("_orig_mod.", "module.", "_orig_mod.")


def load_weights(network: nn.Module, path: Path) -> None:
    """Fill every tensor of ``network``."""
    try:
        state = _read_state_dict(path) if {".pt", ".pth"} & set(path.suffixes) else load_file(path)
    except SafetensorError as error:
        raise JobError(f"{path} is not a safetensors file, nor named .pt or .pth") from error
    try:
        network.load_state_dict(state)
    except RuntimeError as error:
        reason = " ".join(str(error).split())[:400]
        raise JobError(f"{path} does not fit this network: {reason}") from error


def _read_state_dict(path: Path) -> dict[str, Tensor]:
    try:
        saved = torch.load(path, map_location="cpu", weights_only=True)
    except (pickle.UnpicklingError, RuntimeError, EOFError, OSError, LookupError) as error:
        raise JobError(
            f"{path} is damaged, or holds objects that only running its code could load. "
            "Save only the tensors, with torch.save(network.state_dict(), ...)."
        ) from error
    if isinstance(saved, dict):
        saved = next((saved[key] for key in CHECKPOINT_KEYS if key in saved), saved)
    if not isinstance(saved, dict) or not all(isinstance(item, Tensor) for item in saved.values()):
        raise JobError(f"{path} holds no state dict, as torch.save(network.state_dict(), ...) does")
    for prefix in WRAPPER_PREFIXES:
        consume_prefix_in_state_dict_if_present(saved, prefix)
    return saved


def plain_copies(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """Tensors as safetensors wants them: on the CPU, row-major, and sharing no memory."""
    return {
        name: tensor.detach().to("cpu", memory_format=torch.contiguous_format, copy=True)
        for name, tensor in tensors.items()
    }
