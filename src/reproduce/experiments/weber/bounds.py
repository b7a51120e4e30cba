"""The bounds that are computed for every model. docs/extending.md shows how to add one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from reproduce.experiments.weber.printed_bounds import released_auc_band
from reproduce.experiments.weber.samples import LOSSES, METRICS, Sample
from shiftcert import Certificate, certify, certify_losses

Floats = NDArray[np.float64]
Ends = tuple[Floats, Floats]

METHODS = ("gramian", "sharp")  # the library's


@dataclass(frozen=True)
class Bound:
    """A band around a metric that widens with the radius.

    Attributes:
        name: Its key in the result tables.
        label: Its name in a figure's legend.
        caption: A sentence or two for the caption of each figure that draws it.
        metrics: Those that it applies to, of "error", "jsd" and "auc".
        ends: From a sample, a confidence and radii, the lower and upper end at each radius.
        covers: "any" shift, a "label" shift among the known classes, or "none". A run stops if a
            shift that the bound covers lies outside it.
    """

    name: str
    label: str
    caption: str
    metrics: tuple[str, ...]
    ends: Callable[[Sample, float, Floats], Ends]
    covers: str = "any"


def bounds_for(sample: Sample) -> list[Bound]:
    return [bound for bound in BOUNDS if sample.metric in bound.metrics]


def certificate_of(sample: Sample, confidence: float, method: str) -> Certificate:
    """The library's certificate against any shift."""
    if sample.metric == "auc":
        return certify(
            sample.labels,
            scores=sample.values,
            score_of=1,
            metric="auc",
            confidence=confidence,
            method=method,
        )
    return certify_losses(
        sample.values,
        binary=sample.metric == "error",
        clusters=sample.clusters,
        confidence=confidence,
        method=method,
    )


def gramian(sample: Sample, confidence: float, radii: Floats) -> Ends:
    """The paper has no form for clusters: it takes every row to be independent."""
    certificate = certificate_of(replace(sample, clusters=None), confidence, "gramian")
    return certificate.lower(radii), certificate.upper(radii)


def sharp(sample: Sample, confidence: float, radii: Floats) -> Ends:
    certificate = certificate_of(sample, confidence, "sharp")
    return certificate.lower(radii), certificate.upper(radii)


def label_shift(sample: Sample, confidence: float, radii: Floats) -> Ends:
    """The figures measure the radius from the test set's shares, and not the population's."""
    present, counts = np.unique(sample.labels, return_counts=True)
    certificate = certify_losses(
        sample.values,
        binary=sample.metric == "error",
        clusters=sample.clusters,
        confidence=confidence,
        shift="label",
        labels=sample.labels,
        shares=dict(zip(present.tolist(), counts / counts.sum(), strict=True)),
    )
    return certificate.lower(radii), certificate.upper(radii)


def released_auc(sample: Sample, confidence: float, radii: Floats) -> Ends:
    positives, negatives = sample.values[sample.labels == 1], sample.values[sample.labels == 0]
    band = released_auc_band(positives, negatives, radii, 1 - confidence)
    return band["lower"], band["upper"]


BOUNDS = [
    Bound(
        name="released",
        label="Released by Weber et al. (not valid)",
        caption="The authors' code counts all pairs of a positive and a negative as independent, "
        "so the released bound does not hold at its confidence.",
        metrics=("auc",),
        ends=released_auc,
        covers="none",
    ),
    Bound(
        name="gramian",
        label="Gramian bound (Weber et al.)",
        caption="The Gramian bound is the paper's, and covers any shift within the radius.",
        metrics=LOSSES,
        ends=gramian,
    ),
    Bound(
        name="gramian",
        label="Gramian bound, corrected (ours)",
        caption="Our corrected bound on the AUC takes the size of the smaller class as its sample "
        "size, counts a tie as one half, and lets each class move by the radius.",
        metrics=("auc",),
        ends=gramian,
    ),
    Bound(
        name="sharp",
        label="Sharp bound (ours)",
        caption="The sharp bound covers any shift too, and tends to the exact worst case as the "
        "sample grows.",
        metrics=METRICS,
        ends=sharp,
    ),
    Bound(
        name="label",
        label="Label-shift bound (ours), known classes only",
        caption="The label-shift bound assumes that only the shares of the known classes move, so "
        "it says nothing about unseen classes. It bounds each class from that class's few rows, "
        "and can therefore be the widest bound at small radii.",
        metrics=LOSSES,
        ends=label_shift,
        covers="label",
    ),
]
