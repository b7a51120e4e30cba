"""Send finished results to wandb.

This is a job of its own that only reads files, so switching wandb on reruns nothing else, and
compute nodes need no network.
"""

import os
import traceback
from pathlib import Path
from typing import Any

from reproduce.files import read_json, write_json
from reproduce.job import run, warn

# Without these, even an offline run looks for a cloud's metadata server.
OFFLINE_SETTINGS = dict.fromkeys(
    ["x_disable_stats", "x_disable_meta", "x_disable_machine_info", "x_disable_viewer"], True
)
# In seconds. By default, an upload waits for ever for a network that has gone.
TIME_LIMITS = {"init_timeout": 60, "finish_timeout": 300, "finish_timeout_raises": True}


def main(
    *,
    settings: dict[str, Any],
    name: str,
    receipt: Path,
    history: Path | None = None,
    certificates: list[Path] | None = None,
    figures: list[Path] | None = None,
) -> None:
    """Log one wandb run. A failure is reported and recorded in ``receipt``, but fails nothing."""
    failure = None
    try:
        with _start(settings, name, receipt.parent) as tracked:
            if tracked.disabled:
                raise PermissionError("nobody is logged in: run `wandb login`")
            if history:
                _log_history(tracked, read_json(history))
            for path in certificates or []:
                _log_certificates(tracked, path.stem, read_json(path))
            _log_figures(tracked, figures or [])
    except Exception as error:
        traceback.print_exc()
        failure = f"{type(error).__name__}: {error}"
        warn(f"wandb did not log {name} ({failure}). To try again, delete {receipt}.")
    write_json(receipt, {"logged": failure is None, "failure": failure})


def _start(settings: dict[str, Any], name: str, folder: Path) -> Any:
    os.environ["WANDB_ERROR_REPORTING"] = "false"
    # wandb's login reads this from the environment, and not from the settings of the run.
    os.environ["WANDB_LOGIN_TIMEOUT"] = "1"
    import wandb

    folder.mkdir(parents=True, exist_ok=True)
    quiet = {} if settings["wandb"] == "online" else OFFLINE_SETTINGS
    return wandb.init(
        project=settings["wandb_project"],
        group=f"{settings['scale']}-seed{settings['seed']}",
        name=name,
        config=settings,
        dir=folder,
        mode=settings["wandb"],
        settings=wandb.Settings(**TIME_LIMITS, **quiet),
    )


def _log_history(tracked: Any, history: list[dict[str, float]]) -> None:
    for epoch in history:
        tracked.log(epoch, step=int(epoch["epoch"]))


def _log_certificates(tracked: Any, model: str, result: dict[str, Any]) -> None:
    """Each bound becomes a curve against the radius."""
    curves: dict[str, list[float]] = {}
    for metric, found in result["metrics"].items():
        tracked.summary[f"{model}/{metric}"] = found["estimate"]
        for method, bound in found["bounds"].items():
            for side in bound.keys() & {"lower", "upper"}:
                curves[f"{model}/{metric}_{method}_{side}"] = bound[side]
    tracked.define_metric(f"{model}/*", step_metric="radius")
    for index, radius in enumerate(result["radii"]):
        tracked.log({"radius": radius} | {key: curve[index] for key, curve in curves.items()})


def _log_figures(tracked: Any, figures: list[Path]) -> None:
    import wandb

    for path in figures:
        tracked.log({f"figures/{path.stem}": wandb.Image(str(path))})


if __name__ == "__main__":
    run(main)
