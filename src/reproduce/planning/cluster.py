"""What Snakemake's Slurm executor needs to be told, and what it cannot cope with."""

import re
import subprocess
from collections.abc import Callable, Iterator
from typing import Any

# The executor's pauses grow to 180 s. It trusts `squeue` only if that remembers a finished job for
# three times the first pause, which the Slurm profile sets to a third of this.
MIN_JOB_AGE = 210


def place_gpu_jobs(resources: Any) -> None:
    """Apply a rule's ``gpu_partition`` and ``gpu_model`` to just those jobs that ask for a GPU.

    Left alone, the executor asks for a GPU wherever a model is named.
    """
    gpu, model, partition = (resources.get(key) for key in ("gpu", "gpu_model", "gpu_partition"))
    if model is not None:
        resources["gpu_model"] = _either(gpu, model, None)
    if partition is not None:
        resources["slurm_partition"] = _either(gpu, partition, resources.get("slurm_partition"))


def _either(gpu: Any, with_gpu: Any, without: Any) -> Callable[..., Any]:
    def value(wildcards: Any, **job: Any) -> Any:
        asked = gpu is not None and gpu.evaluate(wildcards, **job).value
        chosen = with_gpu if asked else without
        return None if chosen is None else chosen.evaluate(wildcards, **job).value

    return value


def problems() -> Iterator[str]:
    """The executor waits for ever on a job that neither ``squeue`` nor ``sacct`` knows."""
    shown = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True).stdout
    age = re.search(r"^MinJobAge\s*= (\d+)", shown, re.M)
    accounting = re.search(r"^AccountingStorageType\s*= .*slurmdbd", shown, re.M)
    if age and int(age[1]) < MIN_JOB_AGE and not accounting:
        yield (
            f"A way to see jobs end: this Slurm has no accounting, and its MinJobAge is {age[1]} s."
            f" Ask for {MIN_JOB_AGE} s or more, or run without the profile in one allocation."
        )
