"""The narrow residual networks for 32 x 32 pictures of He et al. (2016), such as ResNet-110."""

from torch import Tensor, nn
from torch.nn import functional

from reproduce.job import JobError
from reproduce.models.classifier import Blueprint, Classifier
from reproduce.models.images import (
    IMAGENET,
    Normalisation,
    image_classifier,
    standard_preprocessing,
)

WIDTHS = (16, 32, 64)


class Block(nn.Module):
    """Two convolutions and a shortcut, which subsamples and pads with zeros where it must."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.stride = 1 if inputs == outputs else 2
        self.new_channels = outputs - inputs
        last_norm = nn.BatchNorm2d(outputs)
        # Each block starts as its shortcut, so that 110 layers learn from the first step.
        nn.init.zeros_(last_norm.weight)
        self.residual = nn.Sequential(
            _convolution(inputs, outputs, self.stride),
            nn.BatchNorm2d(outputs),
            nn.ReLU(inplace=True),
            _convolution(outputs, outputs),
            last_norm,
        )

    def forward(self, features: Tensor) -> Tensor:
        shortcut = features
        if self.new_channels:
            subsampled = features[:, :, :: self.stride, :: self.stride]
            shortcut = functional.pad(subsampled, (0, 0, 0, 0, 0, self.new_channels))
        return functional.relu(self.residual(features) + shortcut)


def build(
    blueprint: Blueprint,
    depth: int = 110,
    augmentation: str = "shift_flip",
    normalisation: Normalisation = IMAGENET,
) -> Classifier:
    blueprint.require_kind("pixels", "encoded")
    blueprint.refuse_pretrained()
    blocks, remainder = divmod(depth - 2, 6)
    if remainder or blocks < 1:
        raise JobError(f"depth must be 6n + 2, such as 20, 56 or 110, but it is {depth}")
    inputs = WIDTHS[0]
    network = nn.Sequential(_convolution(3, inputs), nn.BatchNorm2d(inputs), nn.ReLU())
    for outputs in WIDTHS:
        for _ in range(blocks):
            network.append(Block(inputs, outputs))
            inputs = outputs
    head = nn.Linear(inputs, len(blueprint.examples.classes))
    network.extend([nn.AdaptiveAvgPool2d(1), nn.Flatten(), head])
    return image_classifier(network, standard_preprocessing(32, normalisation), augmentation)


def _convolution(inputs: int, outputs: int, stride: int = 1) -> nn.Conv2d:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, padding=1, bias=False)
    nn.init.kaiming_normal_(convolution.weight, nonlinearity="relu")
    return convolution
