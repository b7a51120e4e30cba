"""Turn others' published model outputs into prediction files.

A reader takes the raw folders of its ``sources`` and the publisher's name for a model.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.datasets.cifar10 import CLASSES as CIFAR10_CLASSES
from reproduce.files import read_json
from reproduce.job import JobError, run
from reproduce.models.prediction_file import require_accuracy, write_arrays

Arrays = dict[str, NDArray[Any]]


def reliability_diagrams(folder: Path, model: str) -> Arrays:
    """The file's confidence is that of the top class alone, from which no JSD follows."""
    path = folder / f"results/ImageNet_pytorch-image-models/{model}.csv"
    table = np.genfromtxt(path, delimiter=",", names=True, dtype=None)
    return _by_name(range(1000), table["true_label"], predictions=table["pred_label"])


def calibration_paper(folder: Path, model: str) -> Arrays:
    """The files have no header, and the labels count from 1."""
    data = folder / "experiments/data/PyTorch-CIFAR10"
    probs = np.loadtxt(data / f"{model}.csv", delimiter=",")
    labels = np.loadtxt(data / "labels.csv", dtype=int) - 1
    return _by_name(CIFAR10_CLASSES, labels, probs=probs)


def expected_cost(folder: Path, model: str) -> Arrays:
    """Each model has its own order of rows, and so its own labels."""
    logits = np.load(folder / f"notebooks/data/{model}/scores.npy")
    labels = np.load(folder / f"notebooks/data/{model}/targets.npy")
    classes = CIFAR10_CLASSES if model.startswith("cifar10_") else range(logits.shape[1])
    return _by_name(classes, labels, logits=logits)


def label_errors(folder: Path, model: str) -> Arrays:
    """``model`` is the name of a data set. As published, a row sums to 1.00002."""
    probs = np.load(folder / f"cross_validated_predicted_probabilities/{model}_test_set_pyx.npy")
    labels = np.load(folder / f"original_test_labels/{model}_test_set_original_labels.npy")
    return _by_name(range(probs.shape[1]), labels, probs=probs / probs.sum(axis=1, keepdims=True))


def imagenet_v2(folder: Path, model: str, shifted: bool = False) -> Arrays:
    """The top five classes of each image, best first, as positions among the sorted synsets."""
    data = "imagenetv2-b-33" if shifted else "imagenet-validation-original"
    images = read_json(folder / f"data/datasets/{data}.json")["image_filenames"]
    synsets, labels = np.unique([synset for _, synset in images], return_inverse=True)
    top_five = np.load(folder / f"data/predictions/{data}/{model}.npy")
    return _by_name(synsets.tolist(), labels, predictions=top_five[:, 0])


def cifar10_1(folder: Path, label_errors: Path, model: str, shifted: bool = False) -> Arrays:
    """The publisher has only the new labels, so CIFAR-10's own come from a second source."""
    original = label_errors / "original_test_labels/cifar10_test_set_original_labels.npy"
    labels = np.load(folder / "datasets/cifar10.1_v6_labels.npy" if shifted else original)
    data = "v6" if shifted else "original"
    predicted = read_json(folder / f"model_predictions/{data}_predictions/{model}_predictions.json")
    return _by_name(CIFAR10_CLASSES, labels, predictions=np.array(predicted))


READERS: dict[str, Callable[..., Arrays]] = {
    reader.__name__: reader
    for reader in (
        reliability_diagrams,
        calibration_paper,
        expected_cost,
        label_errors,
        imagenet_v2,
        cifar10_1,
    )
}


def _by_name(classes: Sequence[str | int], labels: NDArray[Any], **outputs: NDArray[Any]) -> Arrays:
    names = np.array([str(name) for name in classes])
    if "predictions" in outputs:
        outputs = {"predictions": names[outputs["predictions"]]}
    return {"labels": names[labels], "classes": names, **outputs}


def keep_classes(arrays: Arrays, names: Sequence[str]) -> Arrays:
    """The rows of these classes, judged by the logits of these classes alone."""
    classes = arrays["classes"].tolist()
    if "logits" not in arrays or not set(names) <= set(classes):
        raise JobError(f"`classes`: these outputs have no logits for {' and '.join(names)}")
    rows, columns = np.isin(arrays["labels"], names), [classes.index(name) for name in names]
    logits = arrays["logits"][np.ix_(rows, columns)]
    return {"labels": arrays["labels"][rows], "classes": np.array(names), "logits": logits}


def main(
    *,
    sources: list[Path],
    published: dict[str, Any],
    predictions: Path,
    least_accuracy: float | None = None,
) -> None:
    try:
        arrays = READERS[published["reader"]](*sources, published["model"])
    except FileNotFoundError as error:
        raise JobError(f"no outputs of {published['model']!r} are published: {error}") from None
    if "classes" in published:
        arrays = keep_classes(arrays, [str(name) for name in published["classes"]])
    require_accuracy(predictions.stem, arrays, least_accuracy)
    write_arrays(predictions, **arrays)


if __name__ == "__main__":
    run(main)
