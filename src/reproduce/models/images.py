"""Inputs of the large image networks: decode, augment, and preprocess one picture at a time."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from PIL import Image
from torch import Tensor, nn
from torchvision import transforms

from reproduce.datasets.examples import Examples
from reproduce.job import JobError
from reproduce.models.classifier import Classifier, Inputs

Preprocess = Callable[[Image.Image], Tensor]
# The `mean` and `std` of red, green and blue, for pixels from 0 to 1.
Normalisation = Mapping[str, Sequence[float]]

IMAGENET: Normalisation = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}


def image_classifier(
    network: nn.Module,
    preprocess: Preprocess,
    augmentation: str,
    columns: list[int] | None = None,
) -> Classifier:
    """Put ``preprocess`` before ``network``; in training, ``augmentation`` comes first."""
    if augmentation not in AUGMENTATIONS:
        raise JobError(f"augmentation {augmentation!r} is not one of {', '.join(AUGMENTATIONS)}")
    augmented = transforms.Compose([*AUGMENTATIONS[augmentation], preprocess])
    return Classifier(network, ImageEncoder(preprocess), ImageEncoder(augmented), columns)


def mean_and_std(normalisation: Normalisation) -> tuple[Sequence[float], Sequence[float]]:
    match normalisation:
        case {"mean": [_, _, _] as mean, "std": [_, _, _] as std} if min(std) > 0:
            if max(*mean, *std) <= 1:
                return mean, std
    raise JobError(
        "normalisation must be {mean: [r, g, b], std: [r, g, b]}, for pixels from 0 to 1, "
        f"but it is {normalisation}"
    )


def standard_preprocessing(
    size: int, normalisation: Normalisation, crop_fraction: float = 1.0
) -> Preprocess:
    """Resize the shorter side, crop the centre to ``size``, and normalise."""
    return transforms.Compose(
        [
            transforms.Resize(round(size / crop_fraction)),
            transforms.CenterCrop(size),
            transforms.ToTensor(),
            transforms.Normalize(*mean_and_std(normalisation)),
        ]
    )


def open_image(image: Any) -> Image.Image:
    """An RGB picture from the bytes of a file or from an array, height x width x channels."""
    if isinstance(image, bytes):
        return Image.open(io.BytesIO(image)).convert("RGB")
    return Image.fromarray(image[..., 0] if image.shape[-1] == 1 else image).convert("RGB")


@dataclass(frozen=True)
class ImageEncoder:
    preprocess: Preprocess

    def __call__(self, examples: Examples) -> Inputs:
        images = [self.preprocess(open_image(image)) for image in examples.inputs]
        return {"images": torch.stack(images).contiguous(memory_format=torch.channels_last)}


def _random_shift(image: Image.Image) -> Image.Image:
    """Move by up to an eighth of the side: the usual four pixels on CIFAR."""
    return transforms.RandomCrop((image.height, image.width), padding=min(image.size) // 8)(image)


AUGMENTATIONS: dict[str, list[Callable[[Image.Image], Image.Image]]] = {
    "none": [],
    "flip": [transforms.RandomHorizontalFlip()],
    "shift_flip": [_random_shift, transforms.RandomHorizontalFlip()],
    "crop_flip": [transforms.RandomResizedCrop(256), transforms.RandomHorizontalFlip()],
}
