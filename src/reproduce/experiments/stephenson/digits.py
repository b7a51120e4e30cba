"""The NNGP digit classifier of Lee et al. 2018, as in Stephenson et al. 2022, Appendix F."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from reproduce.datasets.examples import read_examples
from reproduce.job import JobError
from reproduce.seeds import seed_for
from shiftcert import gp

CLASSES = 10
RIGHT, WRONG = 0.9, -0.1
WEIGHT_VARIANCE, BIAS_VARIANCE = 1.45, 0.28
# The Gram matrix's least eigenvalue is about 1e-6, and more noise than that costs accuracy.
NOISE_VARIANCE = 1e-6


@dataclass(frozen=True)
class Digits:
    """Flattened images on [0, 1], less the mean of all training pixels, and their labels."""

    images: Tensor
    labels: Tensor
    pixel_mean: float


def centre(pixels: NDArray, labels: NDArray, pixel_mean: float | None = None) -> Digits:
    """Digits from pixels of 0 to 255; give a test set its training set's ``pixel_mean``."""
    images = torch.tensor(pixels.reshape(len(pixels), -1) / 255)
    mean = float(images.mean()) if pixel_mean is None else pixel_mean
    return Digits(images - mean, torch.tensor(labels), mean)


def read_digits(
    train: Path, test: Path, *, train_images: int, test_images: int, seed: int
) -> tuple[Digits, Digits]:
    """The first training images of each digit, and test images in a seeded random order."""
    training, testing = read_examples(train), read_examples(test)
    each = train_images // CLASSES
    rows = np.concatenate([np.flatnonzero(training.labels == c)[:each] for c in range(CLASSES)])
    if len(rows) < train_images:
        raise JobError(f"gp.mnist.train_images: {train} lacks {each} images of each digit.")
    if len(testing) < test_images:
        raise JobError(f"gp.mnist.test_images: {test} holds only {len(testing)} images.")
    rng = np.random.default_rng(seed_for(seed, "test digits"))
    order = rng.permutation(len(testing))[:test_images]
    digits = centre(training.inputs[rows], training.labels[rows])
    return digits, centre(testing.inputs[order], testing.labels[order], digits.pixel_mean)


def encode(labels: Tensor) -> Tensor:
    """Regression targets: 0.9 for the label and -0.1 for the other digits, which sum to zero."""
    return torch.eye(CLASSES, dtype=torch.float64)[labels] * (RIGHT - WRONG) + WRONG


def decode(outputs: Tensor) -> Tensor:
    """The digit whose output is nearest 0.9."""
    return (outputs - RIGHT).abs().argmin(-1)


class Classifier:
    """The exact posterior mean of ten outputs under a kernel of 20 infinitely wide ReLU layers."""

    def __init__(
        self,
        images: Tensor,
        labels: Tensor,
        weight_variance: float = WEIGHT_VARIANCE,
        bias_variance: float = BIAS_VARIANCE,
    ) -> None:
        self.images = images
        self.targets = encode(labels)
        hyperparameters = {
            "nngp.weight_variance": weight_variance,
            "nngp.bias_variance": bias_variance,
            "noise": NOISE_VARIANCE**0.5,
        }
        process = gp.condition(images, self.targets, "nngp(20)", hyperparameters, centre=False)
        self.kernel = process.kernel
        self.covariance = process.covariance
        self._weights = gp.solve(self.covariance, self.targets)

    def outputs(self, images: Tensor) -> Tensor:
        return gp.gram(self.kernel, images, self.images) @ self._weights

    def training_outputs(self) -> Tensor:
        """``outputs`` at the training images, which needs no second Gram matrix."""
        return self.targets - NOISE_VARIANCE * self._weights
