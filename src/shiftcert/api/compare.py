"""Measure how far new data has drifted from a model's test set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import polars as pl

from shiftcert.api.question import check_one_decision
from shiftcert.certificates.certification import certify_evaluation
from shiftcert.drift.distance import MeasuredShift, has_all_labels, measure_shift
from shiftcert.drift.label_shift import TargetBound, bound_under_label_shift
from shiftcert.drift.outputs import check_same_classifier, output_shares
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.evaluation import evaluate
from shiftcert.evaluation.metrics import DEFAULT, METRICS, Metric, Reads, as_metric
from shiftcert.evaluation.predictions import Origin, align
from shiftcert.readers import ReadKeywords, ReadOptions, read_predictions
from shiftcert.reports.comparison import describe_comparison
from shiftcert.reports.document import Document
from shiftcert.reports.shown import Shown


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Shown):
    """What `compare` finds. Print it, show it in a notebook, or `save_report`.

    Attributes:
        estimates: The metric on the "source" and on the "target", if every row of it has a label.
        target_bound: The target's metric under label shift, if that was assumed.
        output_shares: Each "class", or "low" and "high" of some scores, and its share of each side.
        columns: For the "source" and the "target", the columns that served as each thing.
    """

    metric: Metric
    measured: MeasuredShift
    estimates: dict[str, float]
    target_bound: TargetBound | None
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
        result: dict[str, Any] = {
            "schema": 1,
            "radius_at_least": float(self.radius_at_least),
            "radius_scope": self.measured.radius_scope,
            "confidence": self.measured.confidence,
            "metric": self.metric.name,
            "n_source": self.measured.n_source,
            "n_target": self.measured.n_target,
            "source_estimate": self.estimates.get("source"),
            "target_estimate": self.estimates.get("target"),
            "columns": self.columns,
            "notes": list(self.notes),
        }
        if (bound := self.target_bound) is not None:
            result["target"] = {
                "lower": bound.lower,
                "upper": bound.upper,
                "refuted": bound.refuted,
                "shares": {name: list(ends) for name, ends in bound.shares.items()},
            }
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
    check_one_decision(threshold, reading)
    chosen, options = as_metric(metric, threshold=threshold), ReadOptions(**reading)

    shared: dict[str, Any] = {"cluster": False, "weight": False, "all_outputs": True}
    if chosen.reads is not Reads.PROBABILITIES:  # Then single precision serves, in half the memory.
        shared["metrics"] = [DEFAULT]
    old = read_predictions(source, options, needs_labels=shift == "label", **shared)
    new = read_predictions(target, options, like=old, **shared)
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

    estimates = {}
    for name, side in labelled.items():
        try:
            check_same_classifier(old, side, chosen)
            estimates[name] = certify_evaluation(evaluate(side, chosen)).estimate
        except InputError as error:  # The radius stands without the metric.
            notes.append(f"The {name}'s {chosen.noun} is not shown: {error.reason}.")

    return Comparison(
        metric=chosen,
        measured=measured,
        estimates=estimates,
        target_bound=bound,
        output_shares=output_shares(old, new),
        columns={name: side.roles for name, side in sides.items()},
        notes=tuple(dict.fromkeys([*measured.notes, *notes])),
        sources=(old.origin, new.origin),
    )
