"""Hand all that a rule names to its job's ``main``, so that each name is written once."""

import json
from collections.abc import Callable
from typing import Any

from reproduce.planning.stamps import stamped

JOB = "python -m {params.main} {log:q} {params.settings:q} {params.offered:q}"


def arguments(main: str | None = None, /, **settings: Any) -> dict[str, Callable[..., str]]:
    """The ``params`` of a rule whose command is ``JOB``.

    The job's ``main`` gets all ``settings``, which are plain data or functions of the wildcards.
    It also gets those of the rule's inputs, outputs and wildcards that it names, and on request
    ``threads``, ``device`` and ``gpus``. The module is that of the rule's ``code`` input, unless
    it is named here.
    """

    def module(wildcards: Any, input: Any) -> str:
        return main or stamped(input.code).module

    def values(wildcards: Any) -> str:
        known = {key: item(wildcards) if callable(item) else item for key, item in settings.items()}
        return json.dumps(known, sort_keys=True)

    # Kept apart, since Snakemake reruns nothing for a param that is a function of these.
    def offered(wildcards: Any, input: Any, output: Any, threads: int, resources: Any) -> str:
        machine = {"threads": threads, "device": resources.get("device")}
        machine["gpus"] = resources.get("gpu", 0)
        named = [*wildcards.items(), *input.items(), *output.items()]
        return json.dumps(machine | dict(named), default=str)

    return {"main": module, "settings": values, "offered": offered}
