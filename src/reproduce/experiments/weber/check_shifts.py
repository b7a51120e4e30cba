"""Stop the run if a sampled label distribution or a mixture lies outside its certificate.

The shifts are shifts of the very sample that was certified, so a violation is a fault and not
bad luck.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.experiments.weber.evaluations import certificates_of
from reproduce.job import JobError
from shiftcert import Certificate, Evaluation

TOLERANCE = 1e-9  # for rounding in a weighted mean
_STEPS = 64


def check_shifts(
    table: Mapping[str, NDArray[Any]], evaluations: Mapping[str, Evaluation], confidence: float
) -> list[dict[str, Any]]:
    """How many shifts each certificate covers, if none of them is outside it."""
    label_scope = (table["kind"] == "subsampled") | (table["kind"] == "removed")
    records = []
    for metric, evaluation in evaluations.items():
        found = certificates_of(evaluation, confidence, label_shift=label_scope.any())
        for name, certificate in found.items():
            rows = np.flatnonzero(label_scope) if name == "label" else np.arange(len(label_scope))
            escaped = rows[outside(certificate, table["radius"][rows], table[metric][rows])]
            if len(escaped):
                row = escaped[0]
                radius = table["radius"][row]
                raise JobError(
                    f"{len(escaped):,} of {len(rows):,} shifts lie outside the {name} "
                    f"certificate. Row {row} ({table['kind'][row]}, radius {radius:.6f}) has "
                    f"{metric} {table[metric][row]:.6f}, and the certificate allows "
                    f"{certificate.lower(radius):.6f} to {certificate.upper(radius):.6f}."
                )
            records.append(
                {"metric": metric, "certificate": name, "shifts": len(rows), "outside": 0}
            )
    return records


def outside(
    certificate: Certificate, radii: NDArray[np.float64], values: NDArray[np.float64]
) -> NDArray[np.intp]:
    """The indices of the points that are not within the certificate at their own radius."""
    # Bands only widen, so a point inside the band at a smaller radius needs no exact bound.
    grid = np.arange(_STEPS + 1) / _STEPS
    below = (radii * _STEPS).astype(np.intp)
    doubtful = np.flatnonzero(
        ~_between(certificate.lower(grid)[below], values, certificate.upper(grid)[below])
    )
    if not len(doubtful):
        return doubtful
    radii, values = radii[doubtful], values[doubtful]
    return doubtful[~_between(certificate.lower(radii), values, certificate.upper(radii))]


def _between(
    lower: NDArray[np.float64], values: NDArray[np.float64], upper: NDArray[np.float64]
) -> NDArray[np.bool_]:
    return (lower - TOLERANCE <= values) & (values <= upper + TOLERANCE)
