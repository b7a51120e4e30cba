"""The .npz file that carries a model's outputs to the certificates.

Its labels are class names: among classes such as 1, 2 and 3, a position could pass for another.
Rows that share a value of the optional ``cluster`` are not independent.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.files import atomic
from reproduce.job import JobError


def require_accuracy(model: str, arrays: Mapping[str, Any], least: float | None) -> None:
    """Call this before writing: with no prediction file, nothing is made of a failed model."""
    if "predictions" in arrays:
        predicted = arrays["predictions"]
    else:
        scores = arrays["logits"] if "logits" in arrays else arrays["probs"]
        predicted = arrays["classes"][scores.argmax(axis=1)]
    accuracy = np.mean(predicted == arrays["labels"])
    print(f"Accuracy {accuracy:.4f} on {len(predicted)} rows")
    if least is not None and accuracy < least:
        raise JobError(
            f"the model {model} has failed: it is right on {accuracy:.2%} of {len(predicted):,} "
            f"test rows, and less than {least:.2%} is not credible. Nothing is drawn from it, and "
            f"its weights are kept. Change its `training` or `weights`, or if you expect this "
            f"accuracy, lower models.{model}.least_accuracy in config.yaml."
        )


def write_arrays(path: Path, **arrays: Any) -> None:
    """Equal arrays give equal bytes."""
    row_major: dict[str, Any] = {name: np.ascontiguousarray(a) for name, a in arrays.items()}
    with atomic(path) as temporary:
        np.savez(temporary, **row_major)
