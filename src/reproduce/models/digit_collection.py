"""A natural shift that needs no download: classifiers of MNIST, tried on the UCI digits."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from reproduce.datasets.examples import read_examples
from reproduce.files import atomic
from reproduce.job import run
from reproduce.models.prediction_file import write_arrays
from reproduce.seeds import seed_for

MOST_ROWS = 3000
SIDE, BLOCK = 32, 4


def main(*, train: Path, test: Path, seed: int, folder: Path) -> None:
    """Write ``<model>.npz`` for the test split, and ``<model>.shifted.npz`` for the UCI digits."""
    training, testing = (read_examples(path, slice(MOST_ROWS)) for path in (train, test))
    features = block_counts(training.inputs)
    sets = {
        "": (block_counts(testing.inputs), testing.labels),
        ".shifted": load_digits(return_X_y=True),
    }
    with atomic(folder) as temporary:
        for name, model in _classifiers(seed_for(seed, "digit classifiers")).items():
            model.fit(features, training.labels)
            for suffix, (inputs, labels) in sets.items():
                arrays = {"labels": labels, "predictions": model.predict(inputs)}
                write_arrays(temporary / f"{name}{suffix}.npz", **arrays, classes=np.arange(10))


def _classifiers(seed: int) -> dict[str, Any]:
    return {
        "nearest_neighbour": KNeighborsClassifier(1),
        "nine_neighbours": KNeighborsClassifier(9),
        "naive_bayes": MultinomialNB(),
        "ridge": RidgeClassifier(),
        "svm": SVC(),
        "tree": DecisionTreeClassifier(random_state=seed),
        "random_forest": RandomForestClassifier(10, random_state=seed),
        "extra_trees": ExtraTreesClassifier(30, random_state=seed),
    }


def block_counts(images: NDArray[np.uint8]) -> NDArray[np.float64]:
    """As the UCI digits were made: fit the ink to 32 by 32 pixels, and count it in blocks."""
    bitmaps = np.zeros((len(images), SIDE, SIDE))
    for bitmap, pixels in zip(bitmaps, images, strict=True):
        image = Image.fromarray(pixels[..., 0])
        ink = image.crop(image.getbbox())
        width, height = (max(1, round(SIDE * side / max(ink.size))) for side in ink.size)
        left, top = (SIDE - width) // 2, (SIDE - height) // 2
        scaled = np.asarray(ink.resize((width, height), Image.Resampling.BILINEAR))
        bitmap[top : top + height, left : left + width] = scaled > 127
    blocks = SIDE // BLOCK
    return (
        bitmaps.reshape(-1, blocks, BLOCK, blocks, BLOCK).sum(axis=(2, 4)).reshape(len(images), -1)
    )


if __name__ == "__main__":
    run(main)
