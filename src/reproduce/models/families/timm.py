"""A published timm image model, with the preprocessing that its config.json states."""

from collections.abc import Sequence
from typing import Any

import timm
from timm.data import create_transform, resolve_data_config

from reproduce.files import read_json
from reproduce.job import JobError
from reproduce.models.class_names import name_outputs, output_columns
from reproduce.models.classifier import Blueprint, Classifier
from reproduce.models.images import Normalisation, image_classifier, mean_and_std
from reproduce.models.state_files import load_weights


def build(
    blueprint: Blueprint,
    size: int | None = None,
    augmentation: str = "none",
    outputs: Sequence[str | int] | None = None,
    normalisation: Normalisation | None = None,
) -> Classifier:
    """``size`` replaces the published resolution and crop, for fine-tuning on small pictures."""
    blueprint.require_kind("pixels", "encoded")
    folder, classes = blueprint.pretrained_folder(), blueprint.examples.classes
    config = read_json(folder / "config.json")
    if "pretrained_cfg" not in config:
        raise JobError(f"{folder} is not a timm model; try the family transformers_image")
    count = config["num_classes"]
    network = timm.create_model(
        config["architecture"], **config.get("model_args", {}) | {"num_classes": count}
    )
    load_weights(network, folder / "model.safetensors")
    columns = None
    if blueprint.new_head:
        network.reset_classifier(len(classes))
    else:
        names = name_outputs(count, classes, config.get("label_names"), outputs)
        columns = output_columns(names, classes)
    own: dict[str, Any] = {"input_size": (3, size, size), "crop_pct": 1.0} if size else {}
    if normalisation is not None:
        own["mean"], own["std"] = mean_and_std(normalisation)
    preprocess = create_transform(**resolve_data_config(own, config["pretrained_cfg"]))
    return image_classifier(network, preprocess, augmentation, columns)
