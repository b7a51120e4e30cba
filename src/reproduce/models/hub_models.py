"""Load a Transformers classifier from a folder, with its own output layer or a new one."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from reproduce.job import JobError
from reproduce.models.class_names import name_outputs, output_columns
from reproduce.models.classifier import Blueprint


def load_network(
    auto_class: Any, blueprint: Blueprint, outputs: Sequence[str | int] | None, **settings: Any
) -> tuple[nn.Module, list[int] | None]:
    """The network, and the output that stands for each class."""
    folder, classes = blueprint.pretrained_folder(), blueprint.examples.classes
    head = {
        "id2label": dict(enumerate(classes)),
        "label2id": {name: code for code, name in enumerate(classes)},
        "ignore_mismatched_sizes": True,
    }
    network, report = auto_class.from_pretrained(
        folder,
        local_files_only=True,
        use_safetensors=True,
        trust_remote_code=False,
        # Or else, on CUDA, `train()` fetches compiled code from the hub.
        use_kernels=False,
        dtype=torch.float32,
        output_loading_info=True,
        **settings,
        **(head if blueprint.new_head else {}),
    )
    if blueprint.new_head:
        return network, None
    # Transformers fills these at random and only warns.
    missing = sorted(key for key in report["missing_keys"] if "num_batches_tracked" not in key)
    if missing:
        raise JobError(f"{folder} has no weights for {missing[0]}: give the model `training`")
    published = [name for _, name in sorted(network.config.id2label.items())]
    names = name_outputs(len(published), classes, published, outputs)
    return network, output_columns(names, classes)
