"""Ask torch whether it can use a GPU, without importing it here."""

import subprocess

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


def gpu_fault(python: str, device: str) -> str | None:
    """Why the torch of ``python`` cannot compute on a GPU; None if it can, or there is no torch."""
    asked = subprocess.run([python, "-c", _TRY_GPU, device], capture_output=True, text=True)
    return (asked.stdout.strip().rstrip(".") or "torch crashed") if asked.returncode else None
