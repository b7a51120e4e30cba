"""The lower confidence bound on the radius, on shifts whose true radius is known."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.job import progress, run
from reproduce.results import write_result
from reproduce.seeds import seed_for
from shiftcert import Predictions, measure_shift
from shiftcert.radii import new_data_share

# Draws two independent samples whose sources are the given radius apart.
Sampler = Callable[[float, np.random.Generator], tuple[Any, Any]]


def main(
    *,
    predictions: list[Path],
    flipped: list[Path],
    settings: dict[str, Any],
    confidence: float,
    seed: int,
    radii: Path,
) -> None:
    def curve(sampler: Sampler) -> dict[str, Any]:
        return measure(sampler, sorted(settings["radii"]), settings["repeats"], confidence, seed)

    def mixture_curves(original: Path, swapped: Path) -> dict[str, Any]:
        sampler = partial(mixture_samples, dict(np.load(original)), dict(np.load(swapped)))
        return {
            "labelled": curve(partial(sampler, labelled=True)),
            "unlabelled": curve(partial(sampler, labelled=False)),
        }

    result = {
        "confidence": confidence,
        "mixtures": [mixture_curves(*pair) for pair in zip(predictions, flipped, strict=True)],
        "gaussians": [
            curve(partial(gaussian_samples, n)) for n in sorted(settings["gaussian_sizes"])
        ],
    }
    write_result(radii, result, seed=seed, confidence=confidence)


def measure(
    sampler: Sampler, radii: list[float], repeats: int, confidence: float, seed: int
) -> dict[str, Any]:
    rng = np.random.default_rng(seed_for(seed, "radius samples"))
    measured = np.empty((len(radii), repeats))
    for row, radius in zip(measured, progress(radii, "Measuring radii"), strict=True):
        for repeat in range(repeats):
            source, target = sampler(radius, rng)
            split = seed_for(seed, "radius split", repeat)
            shift = measure_shift(source, target, confidence=confidence, seed=split)
            row[repeat] = shift.radius_at_least
    return {"n": len(source), "true": radii, "measured": measured}


def mixture_samples(
    original: dict[str, NDArray[Any]],
    flipped: dict[str, NDArray[Any]],
    radius: float,
    rng: np.random.Generator,
    *,
    labelled: bool,
) -> tuple[Predictions, Predictions]:
    """Outputs on half of the digits, and on a mixture made from the other half."""
    logits, labels, classes = original["logits"], original["labels"], original["classes"]
    source, target = rng.permutation(len(labels))[: len(labels) // 2 * 2].reshape(2, -1)
    swapped = rng.random((len(target), 1)) < new_data_share(radius)
    mixed = np.where(swapped, flipped["logits"][target], logits[target])
    return (
        Predictions(labels[source] if labelled else None, logits=logits[source], classes=classes),
        Predictions(labels[target] if labelled else None, logits=mixed, classes=classes),
    )


def gaussian_samples(
    n: int, radius: float, rng: np.random.Generator
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Points of a unit Gaussian in the plane, and of one moved in a random direction (Eq. 52)."""
    length, angle = np.sqrt(-8 * np.log1p(-(radius**2))), rng.uniform(0, 2 * np.pi)
    source, target = rng.standard_normal((2, n, 2))
    return source, target + length * np.array([np.cos(angle), np.sin(angle)])


if __name__ == "__main__":
    run(main)
