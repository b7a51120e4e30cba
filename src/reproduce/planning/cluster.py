"""What Snakemake's Slurm executor needs to be told, and what it cannot cope with."""

import re
import subprocess
from collections.abc import Callable, Iterable
from typing import Any

# The executor's pauses between looks grow to 180 s, and `squeue` must remember a job for longer.
MIN_JOB_AGE = 210
# The executor refuses any other name, and only when it submits the first job that needs a GPU.
GPU_MODEL = r"[A-Za-z0-9_.]+"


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
        name = None if chosen is None else chosen.evaluate(wildcards, **job).value
        # Snakemake reads `gpu_model=3090` as a number, and the executor takes only text.
        return None if name is None else str(name)

    return value


def refused_gpu_models(resources_of_jobs: Iterable[Any]) -> list[str]:
    models = {resources.get("gpu_model") for resources in resources_of_jobs} - {None}
    return [
        f"A gpu_model that Snakemake's Slurm executor accepts: {model} is not made of letters, "
        "digits, dots and underscores. Leave it out, and choose the cards with gpu_partition."
        for model in sorted(models)
        if not re.fullmatch(GPU_MODEL, model)
    ]


def choose_status_command(executor_settings: Any) -> list[str]:
    """Turn to ``squeue`` where there is no accounting, and return what is lacking for that.

    The executor asks ``sacct`` wherever it is installed, and waits for ever on a job that the
    command does not know.
    """
    shown = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True).stdout
    age = re.search(r"^MinJobAge\s*= (\d+)", shown, re.M)
    if not age or re.search(r"^AccountingStorageType\s*= .*slurmdbd", shown, re.M):
        return []
    executor_settings.status_command = "squeue"
    # It goes back to `sacct` if `squeue` forgets a job within three times the first pause.
    needed = max(MIN_JOB_AGE, 3 * executor_settings.init_seconds_before_status_checks)
    if int(age[1]) >= needed:
        return []
    return [
        f"A way to see jobs end: this Slurm has no accounting, and its MinJobAge is {age[1]} s."
        f" Ask for {needed} s or more, or run without the profile in one allocation."
    ]
