"""What ``compare`` finds."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import shiftcert
from shiftcert.certificates.certificate import Certificate
from shiftcert.sample.predictions import Predictions

if TYPE_CHECKING:
    from shiftcert import MeasuredShift, TargetBound


@dataclass(frozen=True)
class Comparison:
    """A labelled sample has a certificate for any shift; ``target_bound`` is for label shift."""

    source: Predictions
    target: Predictions
    metric: str
    measured: "MeasuredShift"
    source_certificate: Certificate | None
    target_certificate: Certificate | None
    target_bound: "TargetBound | None"
    notes: tuple[str, ...]

    def matching_certificate(self) -> Certificate | None:
        """The source's certificate whose radius is of the kind that was measured, if it has one."""
        certificate, scope = self.source_certificate, self.measured.radius_scope
        if certificate is not None and scope == "label":
            evaluation = shiftcert.evaluate(self.source, self.metric)
            return shiftcert.certify_evaluation(
                evaluation, confidence=certificate.confidence, shift="label"
            )
        return certificate if certificate and certificate.radius_scope == scope else None

    def to_dict(self) -> dict[str, Any]:
        """The JSON of ``compare``."""
        result = self.measured.to_dict() | {"metric": self.metric, "notes": list(self.notes)}
        for name, sample in (
            ("source", self.source_certificate),
            ("target", self.target_certificate),
        ):
            result[f"{name}_estimate"] = None if sample is None else sample.estimate
        if bound := self.target_bound:
            result["target"] = {
                "lower": bound.lower,
                "upper": bound.upper,
                "refuted": bound.refuted,
            }
        return result


def compare_samples(
    source: Predictions,
    target: Predictions,
    *,
    metric: str,
    shift: str,
    confidence: float,
    seed: int,
) -> Comparison:
    """Measure the radius, in the scope that a certificate of this metric and shift has."""
    scope, bound = "joint", None
    notes: list[str] = []
    if shift == "label":
        scope = "label"
        bound = shiftcert.bound_under_label_shift(
            source, target, metric=metric, confidence=confidence
        )
        notes += bound.notes
    elif metric == "auc" and (source.labels is None or target.labels is None):
        notes.append(
            "An AUC certificate's radius is per class, which takes labels in both files to "
            "measure. This one is for the data as a whole: do not hold it against an AUC's."
        )
    elif metric == "auc":
        scope = "per-class"
    measured = shiftcert.measure_shift(
        source, target, confidence=confidence, seed=seed, scope=scope
    )

    def certificate(name: str, sample: Predictions) -> Certificate | None:
        if sample.labels is None:
            return None
        try:
            evaluation = shiftcert.evaluate(sample, metric)
            return shiftcert.certify_evaluation(evaluation, confidence=confidence)
        except shiftcert.InputError as error:  # the radius stands without the metric
            notes.append(f"The {name}'s {metric} is not shown: {error.reason}.")
            return None

    certificates = certificate("source", source), certificate("target", target)
    each_once = tuple(dict.fromkeys([*measured.notes, *notes]))
    return Comparison(source, target, metric, measured, *certificates, bound, each_once)
