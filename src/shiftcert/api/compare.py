"""Measure how far new data has drifted from a model's test set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shiftcert.api.pair import Progress, blaming, open_pair, stream
from shiftcert.drift.comparison import Distance, Side, compare_sides
from shiftcert.drift.digest import Digest
from shiftcert.errors import InputError, check_choice
from shiftcert.reports.comparison import describe_comparison
from shiftcert.reports.document import Document
from shiftcert.reports.shown import Origin, Shown
from shiftcert.sample.evaluation import Evaluation, evaluate
from shiftcert.sample.loading import ReadOptions, Sample
from shiftcert.sample.metrics import DECISIONS, DEFAULT, METRICS, as_metric
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.settings import check_seed, miss_rate


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Shown, Distance):
    """What `compare` finds. Print it, show it in a notebook, or `save_report`."""

    sources: Sequence[Origin]

    def describe(self) -> Document:
        return describe_comparison(self, *(origin.name for origin in self.sources))


def compare(
    source: Any,
    target: Any,
    *,
    metric: str = DEFAULT.name,
    shift: str = "any",
    threshold: float | None = None,
    confidence: float = 0.99,
    seed: int = 0,
    for_report: bool = True,
    progress: Progress | None = None,
    **reading: Any,
) -> Comparison:
    """Do what ``shiftcert compare`` does, on paths or on pandas or Polars frames.

    docs/monitoring.md has the options, and docs/guarantees.md the proofs ("Measuring a shift").
    ``for_report`` and ``progress`` are as in `monitor`.

    >>> import polars as pl
    >>> source = pl.DataFrame({"label": [0, 1] * 2000, "prediction": [0, 1] * 1900 + [1, 0] * 100})
    >>> target = pl.DataFrame({"prediction": [0] * 400 + [1] * 3600})
    >>> round(compare(source, target).radius_at_least, 1)
    0.3
    """
    check_choice("metric", metric, [name for name, m in METRICS.items() if m.of_classifier])
    check_choice("shift", shift, ("any", "label"))
    check_seed(seed)
    miss_rate(confidence)
    definition, options = as_metric(metric, threshold=threshold), ReadOptions(by=None, **reading)

    def read(sample: Sample, like: Predictions | None, needs_labels: bool) -> Side:
        digest, with_labels = Digest(pair.view), Digest("classes")
        parts: list[Evaluation] = []
        notes: list[str] = []
        for batch in stream(sample, progress, pair.reads, like=like, needs_labels=needs_labels):
            labelled = batch.labelled()
            rows = labelled if labelled and len(labelled) == len(batch) else batch.outputs
            # A 'prediction' column need not cut the scores at 0.5, so both must have one.
            said = batch.predicted if pair.both_decide else None
            with blaming(sample):
                said = digest.add(rows, said if threshold is None else rows.predicted(threshold))
            if labelled:
                with_labels.add(labelled, said[np.asarray(batch.labels) >= 0])
            if pair.both_decide and definition.reads == DECISIONS:
                rows = rows.with_decisions(said)
            try:
                parts += [evaluate(rows, definition)] if digest.labelled and not notes else []
            except InputError as error:  # the radius stands without the metric
                if shift == "label":
                    raise
                notes = [f"The {definition.noun} of {sample.name} is not shown: {error.reason}."]
        if 0 < with_labels.n < digest.n:
            notes.append(
                f"Only {with_labels.n:,} of the {digest.n:,} rows of {sample.name} have a label, "
                f"so the distance does not use labels, and its {definition.noun} is not shown."
            )
        evaluation = Evaluation.concatenate(parts) if digest.labelled and not notes else None
        return Side(digest, with_labels, evaluation, sample.roles, [*sample.notes, *notes])

    with open_pair(source, target, definition, options) as pair:
        old = read(pair.source, None, shift == "label" or options.label is not None)
        new = read(pair.target, old.digest.last, False)
        new = replace(new, notes=[*new.notes, *pair.doubts(definition)])
        origins = [Origin.of(sample) for sample in pair[:2]]
    found = compare_sides(old, new, definition, shift=shift, confidence=confidence, seed=seed)
    return Comparison(**vars(found), sources=origins)
