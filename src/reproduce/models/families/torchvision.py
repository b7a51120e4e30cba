"""Any torchvision classifier, as it is or adapted to small pictures."""

from typing import Any

from torch import nn
from torchvision import models

from reproduce.job import JobError
from reproduce.models.classifier import Blueprint, Classifier
from reproduce.models.images import (
    IMAGENET,
    Normalisation,
    image_classifier,
    standard_preprocessing,
)

# The auxiliary heads need large pictures, and the slow initialiser is no better than the default.
INCEPTION_ARGUMENTS = {"aux_logits": False, "init_weights": False}
VGG_CHANNELS = 512


def build(
    blueprint: Blueprint,
    architecture: str,
    size: int = 224,
    crop_fraction: float = 1.0,
    skip_downsampling: int = 0,
    linear_head: bool = False,
    augmentation: str = "none",
    arguments: dict[str, Any] | None = None,
    normalisation: Normalisation = IMAGENET,
) -> Classifier:
    """``arguments`` go to torchvision's constructor; ``linear_head`` is for VGG."""
    blueprint.require_kind("pixels", "encoded")
    blueprint.refuse_pretrained()
    if architecture not in models.list_models(models):
        raise JobError(f"torchvision has no classifier called {architecture!r}")
    classes = len(blueprint.examples.classes)
    defaults = INCEPTION_ARGUMENTS if architecture in ("googlenet", "inception_v3") else {}
    network = models.get_model(architecture, num_classes=classes, **defaults | (arguments or {}))
    if linear_head:
        if not isinstance(network, models.VGG):
            raise JobError(f"linear_head is for VGG networks, not {architecture}")
        network.avgpool = nn.AdaptiveAvgPool2d(1)
        network.classifier = nn.Linear(VGG_CHANNELS, classes)
    _skip_downsampling(network, skip_downsampling)
    preprocess = standard_preprocessing(size, normalisation, crop_fraction)
    return image_classifier(network, preprocess, augmentation)


def _skip_downsampling(network: nn.Module, count: int) -> None:
    """Make the first ``count`` layers that halve the picture keep its size.

    This is the usual CIFAR stem: such a pool is removed, and such a convolution becomes 3 x 3
    with stride 1.
    """
    halving = [
        (name, layer)
        for name, layer in network.named_modules()
        if isinstance(layer, nn.Conv2d | nn.MaxPool2d) and layer.stride in (2, (2, 2))
    ]
    if not 0 <= count <= len(halving):
        raise JobError(f"skip_downsampling must lie between 0 and {len(halving)}, not {count}")
    for name, layer in halving[:count]:
        replacement: nn.Module = nn.Identity()
        if isinstance(layer, nn.Conv2d):
            replacement = nn.Conv2d(
                layer.in_channels,
                layer.out_channels,
                3,
                padding=1,
                groups=layer.groups,
                bias=layer.bias is not None,
            )
        parent, _, child = name.rpartition(".")
        network.get_submodule(parent).add_module(child, replacement)
