"""Quick looks at the network, the hub's cache and the GPU, without heavy imports."""

import os
import subprocess
import time
from collections.abc import Collection
from pathlib import Path
from threading import Thread

PATIENCE_SECONDS = 6.0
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


def statuses(urls: Collection[str]) -> dict[str, int | None]:
    """Ask all ``urls`` at once, reading no content. None means that no answer came in time."""
    if not urls:
        return {}
    import requests

    answers: dict[str, int] = {}

    def ask(url: str) -> None:
        try:
            with requests.get(url, stream=True, timeout=PATIENCE_SECONDS) as response:
                answers[url] = response.status_code
        except requests.RequestException:
            return

    # Daemon threads, since a stalled name lookup heeds no timeout.
    threads = [Thread(target=ask, args=(url,), daemon=True) for url in urls]
    deadline = time.monotonic() + PATIENCE_SECONDS
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(max(0.0, deadline - time.monotonic()))
    return {url: answers.get(url) for url in urls}


def hub_urls(name: str) -> list[str]:
    """Where the hub's client would ask for the model's settings: nowhere, if it is offline."""
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        return []
    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    return [f"{endpoint.rstrip('/')}/{name}/resolve/main/config.json"]


def in_hub_cache(name: str) -> bool:
    cache = Path(os.environ.get("HF_HUB_CACHE") or _hub_home() / "hub").expanduser()
    snapshots = cache / f"models--{name.replace('/', '--')}" / "snapshots"
    return any(snapshots.glob("*/*.safetensors"))


def signed_in_to_hub() -> bool:
    return bool(os.environ.get("HF_TOKEN")) or (_hub_home() / "token").exists()


def _hub_home() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache") / "huggingface"
    return Path(os.environ.get("HF_HOME") or default).expanduser()


def gpu_fault(python: str, device: str) -> str | None:
    """Why the torch of ``python`` cannot compute on a GPU; None if it can, or there is no torch."""
    asked = subprocess.run([python, "-c", _TRY_GPU, device], capture_output=True, text=True)
    return (asked.stdout.strip().rstrip(".") or "torch crashed") if asked.returncode else None
