"""What ``compare`` finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.certification import certify_evaluation
from shiftcert.drift.alignment import Alignment, align
from shiftcert.drift.digest import Digest
from shiftcert.drift.measurement import MeasuredShift, measure_digests
from shiftcert.drift.unlabelled import TargetBound, bound_digests
from shiftcert.errors import InputError
from shiftcert.sample.evaluation import Evaluation
from shiftcert.sample.metrics import Metric

_SCORE_BINS = 30


@dataclass(frozen=True)
class Side:
    """One sample. If its metric is undefined or a row lacks its label, ``evaluation`` is None."""

    digest: Digest
    with_labels: Digest  # the classes of the rows that have one
    evaluation: Evaluation | None
    roles: Mapping[str, Sequence[str]]
    notes: Sequence[str] = ()


@dataclass(frozen=True, repr=False)
class Distance:
    """A labelled sample has a certificate for any shift; ``target_bound`` is for label shift."""

    definition: Metric
    source: Side
    target: Side
    alignment: Alignment
    measured: MeasuredShift
    source_certificate: Certificate | None
    target_certificate: Certificate | None
    target_bound: TargetBound | None
    notes: tuple[str, ...]

    @property
    def radius_at_least(self) -> float:
        return self.measured.radius_at_least

    def matching_certificate(self) -> Certificate | None:
        """The source's certificate whose radius is of the kind that was measured, if it has one."""
        certificate, scope = self.source_certificate, self.measured.radius_scope
        if certificate and self.source.evaluation and scope == "label":
            confidence = certificate.confidence
            return certify_evaluation(self.source.evaluation, confidence=confidence, shift="label")
        return certificate if certificate and certificate.radius_scope == scope else None

    def class_shares(self, *, of_labels: bool = False) -> list[NDArray[np.float64] | None]:
        """The source's and the target's shares of predicted classes, or of labels if complete."""
        shares: list[NDArray[np.float64] | None] = []
        for digest, positions in self._digests():
            *_, classes, times = digest.decisions(positions, labelled=of_labels)
            found = np.bincount(classes, times, len(self.alignment.classes)) / digest.n
            shares.append(found if digest.labelled or not of_labels else None)
        return shares

    def score_shares(self) -> tuple[NDArray[np.float64], list[NDArray[np.float64]]]:
        """The edges of some bins, and the share of each sample's scores in them."""
        tables = [digest.table(at, labelled=False) for digest, at in self._digests()]
        scores = [np.sinh(rows[:, 1].astype(np.float64).clip(-700, 700)) for rows, _ in tables]
        finite = [each[np.abs(each) < 1e300] for each in scores]
        edges = np.histogram_bin_edges(np.concatenate(finite), _SCORE_BINS)
        return edges, [
            np.histogram(each, edges, weights=counts / counts.sum())[0]
            for each, (_, counts) in zip(scores, tables, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        """The JSON of ``shiftcert compare``."""
        result = self.measured.to_dict() | {"metric": self.definition.name}
        result["notes"] = list(self.notes)
        result["columns"] = {"source": dict(self.source.roles), "target": dict(self.target.roles)}
        for name, sample in (
            ("source", self.source_certificate),
            ("target", self.target_certificate),
        ):
            result[f"{name}_estimate"] = None if sample is None else sample.estimate
        if self.target_bound:
            bound = self.target_bound.to_dict()
            result["target"] = {key: bound[key] for key in ("lower", "upper", "refuted", "shares")}
        return result

    def _digests(self) -> list[tuple[Digest, NDArray[np.int64]]]:
        positions = self.alignment.source, self.alignment.target
        return list(zip((self.source.digest, self.target.digest), positions, strict=True))


def compare_sides(
    source: Side, target: Side, metric: Metric, *, shift: str, confidence: float, seed: int
) -> Distance:
    """Measure the radius, in the scope that a certificate of this metric and shift has."""
    digests = source.digest, target.digest
    alignment = align(source.digest.last, target.digest.last)
    scope, bound, notes = metric.scope, None, [*source.notes, *target.notes]
    if shift == "label":
        assert source.evaluation is not None
        scope = "label"
        evaluations = source.evaluation, target.evaluation
        bound = bound_digests(*digests, target.with_labels, alignment, *evaluations, confidence)
        notes += bound.notes
    elif metric.by_class and not all(digest.labelled for digest in digests):
        scope = "joint"
        notes.append(
            f"The {metric.noun} is certified for a radius per class, which takes labels in both "
            "files to measure. This one is for the data as a whole: do not hold it against that."
        )
    measured = measure_digests(*digests, alignment, confidence, seed, scope)

    def certificate(name: str, side: Side) -> Certificate | None:
        try:
            return (
                certify_evaluation(side.evaluation, confidence=confidence)
                if side.evaluation
                else None
            )
        except InputError as error:  # the radius stands without the metric
            notes.append(f"The {name}'s {metric.noun} is not shown: {error.reason}.")
            return None

    certificates = certificate("source", source), certificate("target", target)
    each_once = tuple(dict.fromkeys([*measured.notes, *notes]))
    return Distance(metric, source, target, alignment, measured, *certificates, bound, each_once)
