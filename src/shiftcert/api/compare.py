"""Measure how far new data has drifted from a model's test set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import polars as pl

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.certification import certify_evaluation
from shiftcert.drift.distance import MeasuredShift, has_all_labels, measure_shift
from shiftcert.drift.label_shift import TargetBound, bound_under_label_shift
from shiftcert.drift.outputs import check_same_classifier, output_shares, shares_of
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.evaluation import evaluate
from shiftcert.evaluation.metrics import DEFAULT, METRICS, Metric, as_metric
from shiftcert.evaluation.predictions import Origin, Predictions, align
from shiftcert.evaluation.settings import check_seed, delta_for
from shiftcert.readers import ReadKeywords, ReadOptions, read_predictions
from shiftcert.reports.comparison import describe_comparison
from shiftcert.reports.document import Document
from shiftcert.reports.shown import Shown


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Shown):
    """What `compare` finds. Print it, show it in a notebook, or `save_report`.

    Attributes:
        source_certificate, target_certificate: For any shift, if every row has a label.
        matching_certificate: The source's, with a radius of the kind that was measured.
        target_bound: The target's metric under label shift, if that was assumed.
        label_shares: Each "class" and its share of the labels, for each side that has them all.
        output_shares: Each "class", or "low" and "high" of some scores, and its share of each side.
        columns: For the "source" and the "target", the columns that served as each thing.
    """

    metric: Metric
    measured: MeasuredShift
    source_certificate: Certificate | None
    target_certificate: Certificate | None
    matching_certificate: Certificate | None
    target_bound: TargetBound | None
    label_shares: pl.DataFrame
    output_shares: pl.DataFrame
    columns: dict[str, Mapping[str, tuple[str, ...]]]
    notes: tuple[str, ...]
    sources: Sequence[Origin]

    @property
    def radius_at_least(self) -> float:
        return self.measured.radius_at_least

    def to_frame(self) -> pl.DataFrame:
        """The share of each side's rows in each predicted class, or in each band of scores."""
        return self.output_shares

    def to_dict(self) -> dict[str, Any]:
        """The JSON of ``shiftcert compare``."""
        result = self.measured.to_dict() | {"metric": self.metric.name}
        result |= {"notes": list(self.notes), "columns": self.columns}
        for key, certificate in (
            ("source_estimate", self.source_certificate),
            ("target_estimate", self.target_certificate),
        ):
            result[key] = None if certificate is None else certificate.estimate
        if self.target_bound is not None:
            bound = self.target_bound.to_dict()
            result["target"] = {key: bound[key] for key in ("lower", "upper", "refuted", "shares")}
        return result

    def describe(self) -> Document:
        return describe_comparison(self)


def compare(
    source: Any,
    target: Any,
    *,
    metric: str = DEFAULT.name,
    shift: str = "any",
    threshold: float | None = None,
    confidence: float = 0.99,
    seed: int = 0,
    **reading: Unpack[ReadKeywords],
) -> Comparison:
    """Do what ``shiftcert compare`` does, on paths or on pandas or Polars frames.

    docs/monitoring.md has the options, and docs/guarantees.md the proofs ("Measuring a shift").

    >>> source = pl.DataFrame({"label": [0, 1] * 2000, "prediction": [0, 1] * 1900 + [1, 0] * 100})
    >>> target = pl.DataFrame({"prediction": [0] * 400 + [1] * 3600})
    >>> round(compare(source, target).radius_at_least, 1)
    0.3
    """
    check_choice("metric", metric, [name for name, each in METRICS.items() if each.of_classifier])
    check_choice("shift", shift, ("any", "label"))
    check_seed(seed)
    delta_for(confidence)
    chosen, options = as_metric(metric, threshold=threshold), ReadOptions(**reading)

    independent: dict[str, Any] = {"cluster": False, "weight": False}
    old = read_predictions(source, options, needs_labels=shift == "label", **independent)
    new = read_predictions(target, options, like=old, **independent)
    old, new = align(old, new)
    sides = {"source": old, "target": new}
    labelled = {name: side for name, side in sides.items() if has_all_labels(side)}

    scope, bound = chosen.scope, None
    notes: list[str] = []
    if shift == "label":
        scope = "label"
        bound = bound_under_label_shift(old, new, metric=chosen, confidence=confidence)
        notes += bound.notes
    elif chosen.by_class and (len(labelled) < 2 or len(old.classes) > 2):
        scope = "joint"
        notes.append(
            f"The {chosen.noun} is certified for a radius per class, which takes two classes, and "
            "labels in both files, to measure. This one is for the data as a whole: do not hold "
            "it against that."
        )
    measured = measure_shift(old, new, confidence=confidence, seed=seed, scope=scope)

    certificates = {}
    for name, side in labelled.items():
        try:
            check_same_classifier(old, side, chosen)
            certificates[name] = certify_evaluation(evaluate(side, chosen), confidence=confidence)
        except InputError as error:  # The radius stands without the metric.
            notes.append(f"The {name}'s {chosen.noun} is not shown: {error.reason}.")
    matching = certificates.get("source") if scope == chosen.scope else None
    if shift == "label":
        matching = certify_evaluation(evaluate(old, chosen), confidence=confidence, shift="label")

    return Comparison(
        metric=chosen,
        measured=measured,
        source_certificate=certificates.get("source"),
        target_certificate=certificates.get("target"),
        matching_certificate=matching,
        target_bound=bound,
        label_shares=shares_of(
            old.classes, {name: side.rows["label"].to_physical() for name, side in labelled.items()}
        ),
        output_shares=output_shares(old, new),
        columns={name: side.roles for name, side in sides.items()},
        notes=tuple(dict.fromkeys([*measured.notes, *_partly_labelled(sides, chosen), *notes])),
        sources=(old.origin, new.origin),
    )


def _partly_labelled(sides: dict[str, Predictions], metric: Metric) -> list[str]:
    return [
        f"Only {count:,} of the {name}'s {len(side):,} rows have a label, so the distance does not "
        f"use labels, and its {metric.noun} is not shown."
        for name, side in sides.items()
        if 0 < (count := side.rows["label"].count()) < len(side)
    ]
