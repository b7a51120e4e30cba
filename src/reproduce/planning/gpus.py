"""The GPUs of this machine, counted without the seconds that importing torch takes."""

import os
import platform
import shutil
import subprocess
from functools import cache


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
