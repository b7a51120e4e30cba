"""The range of thresholds that all meet the requirements.

Recall and the false-positive rate both fall as the threshold rises, so the search costs no
confidence. The proof is under "Choosing a threshold" in docs/guarantees.md.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.bounds.worst_case import zero_one
from shiftcert.certificates.constructions import notes_on, sample_of, with_weight
from shiftcert.certificates.gate import Requirement
from shiftcert.certificates.groups import rows_by_group
from shiftcert.certificates.plan import ROUNDING_MARGIN, Plan
from shiftcert.certificates.rates import from_rates, is_positive
from shiftcert.certificates.sample import Sample
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation
from shiftcert.evaluation.metrics import Form, Metric


class Limit(NamedTuple):
    """The threshold up to which a recall is met, or from which any other requirement is.

    It is None if no threshold meets the requirement.
    """

    metric: Metric
    value: float
    threshold: float | None

    @property
    def is_upper(self) -> bool:
        return self.metric.form is Form.POSITIVES


@dataclass(frozen=True)
class _Group:
    """The scores of one group's positives and negatives, and its share of positives."""

    positives: Sample
    negatives: Sample
    prevalence: float
    lowest_prevalence: float


@dataclass(frozen=True, eq=False)
class ThresholdSearch:
    """With the plan's confidence, every threshold in ``range`` meets all requirements.

    Attributes:
        scores: The distinct scores of the rows, rising. Only these are tried.
        plan: That of each single bound, after the confidence has been shared.
    """

    limits: Sequence[Limit]
    radius: float
    notes: Sequence[str]
    scores: NDArray[np.float64] = field(repr=False)
    plan: Plan = field(repr=False)
    groups: Mapping[str, _Group] = field(repr=False)
    sampling_error: bool = field(default=True, repr=False)

    @property
    def range(self) -> tuple[float, float] | None:
        lows: list[float] = []
        highs: list[float] = []
        for limit in self.limits:
            if limit.threshold is None:
                return None
            (highs if limit.is_upper else lows).append(limit.threshold)
        return (max(lows), min(highs)) if max(lows) <= min(highs) else None

    @property
    def fails_for_sampling_alone(self) -> bool:
        """Whether no threshold passes, but some would if the sample were the population."""
        return self.range is None and replace(self, sampling_error=False).solved().range is not None

    def bound(self, metric: Metric, threshold: float) -> float:
        """How bad the metric can get in the worst group.

        For precision and F1, that is if the recall is no better than it is required to be.
        """
        if metric.form is Form.POSITIVES:
            positives = [group.positives for group in self.groups.values()]
            return 1 - max(self._mistakes(rows, threshold, positive=True) for rows in positives)
        recall = max(limit.value for limit in self.limits if limit.is_upper)
        values = []
        for group in self.groups.values():
            fpr = self._mistakes(group.negatives, threshold, positive=False)
            prevalence = group.lowest_prevalence if metric.depends_on_prevalence else 0.5
            values.append(float(from_rates(metric, recall, fpr, prevalence)))
        return min(values) if metric.higher_is_better else max(values)

    def measured(self, metric: Metric, threshold: float) -> float:
        """The metric on the rows of the worst group. NaN if no group has both classes."""
        values = []
        for group in self.groups.values():
            classes = group.positives, group.negatives
            if all(map(len, classes)):
                recall, fpr = (rows.of_events(rows.values >= threshold).mean for rows in classes)
                values.append(float(from_rates(metric, recall, fpr, group.prevalence)))
        choose = min if metric.higher_is_better else max
        return choose(values, default=np.nan)

    def solved(self) -> "ThresholdSearch":
        """With each limit's threshold."""
        limits = [limit._replace(threshold=self._furthest(limit)) for limit in self.limits]
        return replace(self, limits=limits)

    def _furthest(self, limit: Limit) -> float | None:
        def meets(threshold: float) -> bool:
            bound = self.bound(limit.metric, threshold)
            return bound >= limit.value if limit.metric.higher_is_better else bound <= limit.value

        # In this order the thresholds first fail, and then meet the requirement.
        scores = self.scores[::-1] if limit.is_upper else self.scores
        first = bisect_left(scores, True, key=meets)
        return float(scores[first]) if first < len(scores) else None

    def _mistakes(self, rows: Sample, threshold: float, *, positive: bool) -> float:
        """The most that the rate of mistakes in one class can be, within the radius."""
        scores, plan = rows.values, self.plan
        wrong = scores < threshold if positive else scores >= threshold
        if plan.approximate and self.sampling_error and len(rows) and not wrong.any():
            # The approximation needs a spread. The bound at the first mistake holds here too.
            wrong = scores == (scores.min() if positive else scores.max())
        if wrong.all():
            plan = replace(plan, method="sharp")
        mistakes = rows.of_events(wrong)
        rate = mistakes.mean_bound(plan) if self.sampling_error or not len(rows) else mistakes.mean
        return min(1.0, float(zero_one(rate, np.array(self.radius))) + ROUNDING_MARGIN)


def check_searchable(
    metrics: Sequence[Metric], requirements: Sequence[Requirement], plan: Plan
) -> None:
    """Refuse metrics, or a plan, for which the search has no proof."""
    required = {metric for metric, _ in requirements}
    forms = {metric.form for metric in required}
    others = forms - {Form.POSITIVES}
    proved = Form.POSITIVES in forms and others and others <= {Form.NEGATIVES, Form.COUNTS}
    if not proved or set(metrics) != required:
        raise InputError(
            "`threshold=auto` needs a requirement on recall, at least one on fpr, specificity, "
            "precision or f1, and no other metric; give each with `require=`",
            option="require",
        )
    if plan.shift != "any":
        raise InputError("`threshold=auto` has a proof only for `shift=any`", option="shift")
    if plan.method == "gramian":
        raise InputError("`threshold=auto` has no proof for `method=gramian`", option="method")


def search(
    evaluation: Evaluation, requirements: Sequence[Requirement], radius: float, plan: Plan
) -> ThresholdSearch:
    """``evaluation`` is that of a rate, whose rows have the positive class's score."""
    scores = pl.col("score").cast(pl.Float64)
    evaluation = replace(evaluation, rows=evaluation.rows.with_columns(value=scores))
    if np.unique(is_positive(with_weight(evaluation))).size < 2:
        raise InputError("a threshold cannot be chosen from the rows of one class")
    stated = [metric.prevalence for metric, _ in requirements if metric.depends_on_prevalence]
    from_sample = None in stated
    members = rows_by_group(evaluation)
    each = plan.split(len(members) * (3 if from_sample else 2))
    groups = {}
    for name, rows in members.items():
        own = with_weight(evaluation.take(rows))
        sample, positive = sample_of(own, plan), is_positive(own)
        prevalence = sample.of_events(positive).mean if len(sample) else 0.0
        lowest = min((ends[0] for ends in stated if ends), default=prevalence)
        if from_sample:
            lowest = 1 - sample.of_events(~positive).mean_bound(each)
        groups[name] = _Group(sample.take(positive), sample.take(~positive), prevalence, lowest)

    limits = [Limit(metric, value, None) for metric, value in requirements]
    distinct, notes = np.unique(evaluation.values), notes_on(evaluation, plan)
    distinct = distinct[np.isfinite(distinct)]
    return ThresholdSearch(limits, radius, notes, distinct, each, groups).solved()
