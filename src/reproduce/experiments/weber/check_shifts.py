"""Stop the run if a sampled label distribution or a mixture lies outside a bound that covers it.

The shifts are shifts of the very sample that was certified, so a violation is a fault and not
bad luck.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.experiments.weber.bounds import Ends, Floats, bounds_for
from reproduce.experiments.weber.samples import Sample
from reproduce.job import JobError

TOLERANCE = 1e-9  # for rounding in a weighted mean
_STEPS = 64


def check_shifts(
    table: Mapping[str, NDArray[Any]], samples: Mapping[str, Sample], confidence: float
) -> None:
    kinds = table["kind"]
    covered = {
        "any": np.arange(len(kinds)),
        "label": np.flatnonzero((kinds == "subsampled") | (kinds == "removed")),
        "none": np.arange(0),
    }
    for metric, sample in samples.items():
        for bound in bounds_for(sample):
            rows = covered[bound.covers]
            if not len(rows):
                continue
            ends = partial(bound.ends, sample, confidence)
            escaped = rows[outside(ends, table["radius"][rows], table[metric][rows])]
            if len(escaped):
                row = escaped[0]
                (lower,), (upper,) = ends(table["radius"][[row]])
                raise JobError(
                    f"{len(escaped):,} of {len(rows):,} shifts lie outside the {bound.name} "
                    f"bound. Row {row} ({kinds[row]}, radius {table['radius'][row]:.6f}) has "
                    f"{metric} {table[metric][row]:.6f}, and the bound allows "
                    f"{lower:.6f} to {upper:.6f}."
                )


def outside(ends: Callable[[Floats], Ends], radii: Floats, values: Floats) -> NDArray[np.intp]:
    """The indices of the points that are not between the ends at their own radius."""
    # Bands only widen, so a point inside the band at a smaller radius needs no exact bound.
    lower, upper = ends(np.arange(_STEPS + 1) / _STEPS)
    below = (radii * _STEPS).astype(np.intp)
    doubtful = np.flatnonzero(~_between(lower[below], values, upper[below]))
    if not len(doubtful):
        return doubtful
    lower, upper = ends(radii[doubtful])
    return doubtful[~_between(lower, values[doubtful], upper)]


def _between(lower: Floats, values: Floats, upper: Floats) -> NDArray[np.bool_]:
    return (lower - TOLERANCE <= values) & (values <= upper + TOLERANCE)
