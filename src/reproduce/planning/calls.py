"""Hand all that a rule names to its job's ``main``, so that each name is written once."""

import json
import shlex
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from reproduce.planning.stamps import stamped

JOB = "{params.command} {log:q} {params.settings:q} {params.offered:q}"


def job_params(
    uses_conda: bool, main: str | None = None, /, **settings: Any
) -> dict[str, Callable[..., str]]:
    """The ``params`` of a rule whose shell command is ``JOB``; rules call this as ``arguments``.

    The job's ``main`` gets all ``settings``, which are plain data or functions of the wildcards.
    It also gets those of the rule's inputs, outputs and wildcards that it names, and on request
    ``threads``, ``device``, ``gpus`` and ``deterministic``. The module is that of the rule's
    ``code`` input, unless it is named here.
    """

    def values(wildcards: Any) -> str:
        known = {key: item(wildcards) if callable(item) else item for key, item in settings.items()}
        return json.dumps(known, sort_keys=True)

    # Snakemake reruns nothing for a param that is a function of more than the wildcards.
    def command(wildcards: Any, input: Any) -> str:
        # By its path: the Python on PATH may be that of another environment.
        python = '"$CONDA_PREFIX/bin/python"' if uses_conda else shlex.quote(sys.executable)
        source = shlex.quote(str(Path(__file__).parents[2]))
        return f"PYTHONPATH={source} {python} -m reproduce {main or stamped(input.code).module}"

    def offered(wildcards: Any, input: Any, output: Any, threads: int, resources: Any) -> str:
        machine = {"threads": threads, "device": resources.get("device")}
        machine["gpus"] = resources.get("gpu", 0)
        machine["deterministic"] = bool(resources.get("deterministic", True))
        named = [*wildcards.items(), *input.items(), *output.items()]
        return json.dumps(machine | dict(named), default=str)

    return {"command": command, "settings": values, "offered": offered}
