"""The GPUs of this machine, counted and tried without importing torch into Snakemake."""

import os
import platform
import shutil
import subprocess
from functools import cache

# A card may be listed and still be too old for torch's kernels or its driver, so compute on it.
_TRY_GPU = """
import importlib.util, sys
if importlib.util.find_spec("torch"):
    import torch
    device = sys.argv[1]
    if device == "auto":
        device = "mps" if torch.backends.mps.is_available() else "cuda"
    try:
        (torch.ones(1, device=device) + 1).item()
    except Exception as error:
        print(f"torch {torch.__version__} says:", str(error).split(". ")[0].splitlines()[0])
        sys.exit(1)
"""


@cache
def count_gpus() -> int:
    if (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        return 1
    if not shutil.which("nvidia-smi"):
        return 0
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, text=True, check=False)
    cards = sum(line.startswith("GPU ") for line in listing.stdout.splitlines())
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    if visible is None:
        return cards
    return min(cards, sum(name.strip() not in ("", "-1") for name in visible.split(",")))


def gpu_fault(python: str, device: str) -> str | None:
    """Why the torch of ``python`` cannot compute on a GPU; None if it can, or there is no torch."""
    asked = subprocess.run([python, "-c", _TRY_GPU, device], capture_output=True, text=True)
    return (asked.stdout.strip().rstrip(".") or "torch crashed") if asked.returncode else None
