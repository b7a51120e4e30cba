"""Random weights for a timm model, so that a rehearsal can run one that the hub will not give."""

from pathlib import Path

import timm
import torch
from safetensors.torch import save_file

from reproduce.files import atomic, write_json
from reproduce.job import JobError, run


def main(*, name: str, folder: Path) -> None:
    """Write the hub's layout, with the settings that timm's own registry holds for ``name``."""
    torch.manual_seed(0)
    try:
        network = timm.create_model(name.removeprefix("timm/"))
    except RuntimeError as error:
        raise JobError(f"timm cannot build {name} without the hub: {error}") from None
    published = network.pretrained_cfg
    config = {key: published[key] for key in ("architecture", "num_classes")}
    with atomic(folder) as temporary:
        temporary.mkdir()
        write_json(temporary / "config.json", config | {"pretrained_cfg": published})
        save_file(network.state_dict(), temporary / "model.safetensors")


if __name__ == "__main__":
    run(main)
