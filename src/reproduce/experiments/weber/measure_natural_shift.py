"""Many models on a test set and on one collected anew: how far is it, and for whom? (Figure 14)"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.experiments.weber.bounds import METHODS
from reproduce.experiments.weber.samples import read_samples
from reproduce.job import JobError, run
from reproduce.results import write_result
from shiftcert import Certificate, certify_losses
from shiftcert.radii import hellinger_of_shares

Losses = NDArray[Any]

RADII = np.array([0.05, 0.1, 0.15])  # or the least multiple of these that reaches every model


def main(*, folder: Path, confidence: float, seed: int, shift: Path) -> None:
    """``folder`` holds ``<model>.npz`` and ``<model>.shifted.npz`` for each model."""
    names = sorted(path.name.removesuffix(".shifted.npz") for path in folder.glob("*.shifted.npz"))
    if len(names) < 2:
        raise JobError(f"{folder} must hold the predictions of at least two models")
    source, target = (
        [read_samples(folder / f"{name}{end}", ["error"])[0]["error"].values for name in names]
        for end in (".npz", ".shifted.npz")
    )
    result = {"models": names, **compare(source, target, confidence)}
    write_result(shift, result, seed=seed, confidence=confidence)


def compare(source: list[Losses], target: list[Losses], confidence: float) -> dict[str, Any]:
    """From each model's 0-1 losses on both test sets."""

    def certified(losses: Losses, method: str = "sharp") -> Certificate:
        return certify_losses(losses, binary=True, confidence=confidence, method=method)

    before, after = [certified(each) for each in source], [certified(each) for each in target]
    errors, shifted = (np.array([each.estimate for each in side]) for side in (before, after))
    distances = _distance(errors, shifted)
    # Row: the model that is certified. Column: the model on which the radius was measured.
    excess = shifted[:, None] - np.array([each.upper(distances) for each in before])
    others = excess[~np.eye(len(errors), dtype=bool)]

    n = len(source[0])
    counts = np.round(np.linspace(0, 1, 31) ** 2 * min(1, 1.15 * errors.max()) * n)
    radii = np.minimum(1, RADII * max(1, np.ceil(distances.max() / RADII[-1])))
    curves = {
        method: np.transpose([certified(np.arange(n) < k, method).upper(radii) for k in counts])
        for method in METHODS
    }
    return {
        "n": n,
        "shifted_n": len(target[0]),
        "error": errors,
        "shifted_error": shifted,
        "distance": distances,
        "distance_range": [_distance_range(*pair) for pair in zip(before, after, strict=True)],
        "carried": {
            "pairs": others.size,
            "covered": np.count_nonzero(others <= 0),
            "largest_excess": max(0.0, others.max()),
        },
        "curves": {"radii": radii, "error": counts / n, **curves},
    }


def _distance(first: Any, second: Any) -> Any:
    return hellinger_of_shares(*(np.stack([p, 1 - p], axis=-1) for p in (first, second)))


def _distance_range(before: Certificate, after: Certificate) -> list[float]:
    """The least and the greatest distance between two rates within their confidence bounds."""
    better, worse = sorted([before, after], key=lambda certificate: certificate.estimate)
    near = _distance(min(better.upper(0), worse.lower(0)), worse.lower(0))
    return [float(near), float(_distance(better.lower(0), worse.upper(0)))]


if __name__ == "__main__":
    run(main)
