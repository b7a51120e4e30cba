"""Flip the NNGP's prediction for each image of one batch, and check each flip afresh."""

from pathlib import Path
from typing import Any

from torch import Tensor

from reproduce.experiments.stephenson.digits import Classifier, decode, read_digits
from reproduce.experiments.stephenson.flip import flip
from reproduce.files import write_json
from reproduce.job import progress, run
from reproduce.seeds import seed_for
from shiftcert import gp

PICTURED_IMAGES = 3
OTHER_IMAGES = 500


def main(
    *,
    train: Path,
    test: Path,
    digits: dict[str, int],
    start: int,
    stop: int,
    seed: int,
    results: Path,
) -> None:
    """Move each test image from ``start`` to ``stop`` from its predicted digit c to |c - 1|."""
    training, testing = read_digits(train, test, seed=seed, **digits)
    original = Classifier(training.images, training.labels)
    distances_to = gp.DistancesFrom(original.covariance)
    flips = []
    for index in progress(range(start, stop), "Flipping digits"):
        # The image itself, then those that show what else its warp changes.
        images = testing.images.roll(-index, 0)[: 1 + OTHER_IMAGES]
        outputs = original.outputs(images)
        target = abs(int(decode(outputs[0])) - 1)
        warp = flip(original, images[0], target, seed_for(seed, "digit warp", index))
        # Nothing of the solver's is reused but the network that it returns.
        warped = Classifier(warp(training.images), training.labels)
        result = _compare(outputs, warped.outputs(warp(images)), target) | {
            "index": index,
            "label": int(testing.labels[index]),
            "distances": distances_to(warped.covariance),
        }
        if index < PICTURED_IMAGES:
            for name, pixels in {"image": images[:1], "warped_image": warp(images[:1])}.items():
                result[name] = (pixels + testing.pixel_mean).view(28, 28).round(decimals=3)
        flips.append(result)
    write_json(results, flips)


def _compare(outputs: Tensor, warped_outputs: Tensor, target: int) -> dict[str, Any]:
    before, after = decode(outputs), decode(warped_outputs)
    return {
        "prediction": int(before[0]),
        "target": target,
        "warped_prediction": int(after[0]),
        "outputs": outputs[0],
        "warped_outputs": warped_outputs[0],
        "other_images": len(outputs) - 1,
        "others_changed": float((before[1:] != after[1:]).double().mean()),
    }


if __name__ == "__main__":
    run(main)
