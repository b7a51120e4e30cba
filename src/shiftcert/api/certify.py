"""Sign off a model from a table of its outputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import polars as pl

from shiftcert.api.question import Question, QuestionKeywords
from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.gate import Check, relation
from shiftcert.certificates.groups import Grouped, certifier_of, rows_by_group
from shiftcert.certificates.naive import naive
from shiftcert.certificates.threshold import ThresholdSearch, check_searchable, search
from shiftcert.evaluation.evaluation import Evaluation, evaluate
from shiftcert.evaluation.metrics import METRICS
from shiftcert.evaluation.predictions import Origin
from shiftcert.radii import checked
from shiftcert.reports.document import Document
from shiftcert.reports.shown import Shown
from shiftcert.reports.sign_off import describe_sign_off
from shiftcert.reports.thresholds import describe_thresholds

# Quoted where the user names no radius. docs/choosing-a-radius.md says why.
USUAL_RADIUS = 0.1


@dataclass(frozen=True, repr=False, kw_only=True)
class SignOff(Shown, Assessment):
    """What `certify_table` finds. Print it, show it in a notebook, or `save_report`.

    It is true if it passed. After ``threshold="auto"`` it has `thresholds` and no certificates,
    since a bound at a threshold that was chosen on the same rows would not hold.
    """

    sources: Sequence[Origin]
    search: ThresholdSearch | None = None

    @property
    def thresholds(self) -> tuple[float, float] | None:
        """The lowest and the highest threshold that meet all requirements, if any were found."""
        return None if self.search is None else self.search.range

    @property
    def passed(self) -> bool | None:
        """None if nothing is required."""
        return super().passed if self.search is None else self.thresholds is not None

    @property
    def main(self) -> Grouped:
        if self.search is not None:
            raise AttributeError("a search for thresholds has no certificate; see `thresholds`")
        return super().main

    @property
    def notes(self) -> list[str]:
        return super().notes if self.search is None else list(self.search.notes)

    def describe(self) -> Document:
        if self.search is not None:
            return describe_thresholds(self.search, self.setting, self.sources[0].name)
        return describe_sign_off(self, self.sources[0].name)

    def to_frame(self) -> pl.DataFrame:
        """A row for each metric, group and radius or, after a search, for each requirement."""
        if self.search is None:
            return super().to_frame()
        rows = self.to_dict()["requirements"]
        return pl.DataFrame(rows, schema_overrides={"threshold": pl.Float64})

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        if self.search is None:
            return super().to_dict()
        setting = self.setting
        result = {
            "schema": 1,
            "metric": self.metric.name,
            "method": setting.plan.method,
            "shift": setting.plan.shift,
            "confidence": float(setting.plan.confidence),
            "n": setting.n,
            "radius_scope": self.metric.scope,
            "positive": setting.positive,
            "notes": self.notes,
            "columns": setting.columns,
            "require_radius": setting.radius,
            "passed": self.passed,
            "thresholds": None if self.thresholds is None else list(self.thresholds),
            "requirements": [
                {
                    "metric": limit.metric.name,
                    "relation": relation(limit.metric),
                    "require": limit.value,
                    "threshold": limit.threshold,
                }
                for limit in self.search.limits
            ],
        }
        return result if setting.clusters is None else result | {"clusters": setting.clusters}


def certify_table(data: Any, **options: Unpack[QuestionKeywords]) -> SignOff:
    """Do what ``shiftcert certify`` does. The bounds are proved in docs/guarantees.md.

    Args:
        data: A path, or a pandas or Polars frame.
        options: The command's, without their dashes; docs/reference.md lists them. One that may
            be repeated takes a list, ``shares`` takes a dict, and False stands for ``none``.

    >>> import polars as pl
    >>> rows = pl.DataFrame({"label": [0, 1] * 500, "score": [0.1, 0.9] * 490 + [0.6, 0.4] * 10})
    >>> wanted = ["recall>=0.9", "fpr<=0.05"]
    >>> result = certify_table(rows, threshold=0.5, radius=0.05, require=wanted)
    >>> [(check.passed, round(check.bound, 3)) for check in result.requirements]
    [(True, 0.928), (False, 0.072)]
    >>> certify_table(rows, threshold="auto", radius=0.05, require=wanted).thresholds
    (0.9, 0.9)
    """
    question = Question.of(options)
    if question.searches_threshold:
        return _search_thresholds(data, question)
    table = question.read(data)
    question.check_stated([table], table.unused)
    evaluations = {metric.name: evaluate(table, metric) for metric in question.metrics}
    by = table.roles.get("group", ())
    certificates = {
        name: Grouped(certifier_of(each), rows_by_group(each), by, question.plan)
        for name, each in evaluations.items()
    }
    return SignOff(
        metric=question.metrics[0],
        setting=question.setting(table, table.roles, table.unused, USUAL_RADIUS),
        certificates=certificates,
        requirements=question.checks(certificates),
        sources=[table.origin],
        naive_answer=_naive_answer(question, evaluations),
    )


def _search_thresholds(data: Any, question: Question) -> SignOff:
    check_searchable(question.metrics, question.requirements, question.plan)
    checked(question.radii, "per-class")
    # With a threshold, the scores are read even where the table has the model's own decisions.
    recall = replace(METRICS["recall"], threshold=0.5)
    table = question.read(data, metrics=[recall])
    question.check_stated([table], table.unused)
    setting = question.setting(table, table.roles, table.unused, USUAL_RADIUS)
    evaluation = evaluate(table, recall)
    if table.positive != table.score_of:
        reason = f"`threshold=auto` needs the scores of the positive class, {table.positive!r}"
        raise table.error(f"{reason}, but these are for {table.score_of!r}", option="score")
    return SignOff(
        metric=question.metrics[0],
        setting=setting,
        certificates={},
        requirements=[],
        sources=[table.origin],
        search=search(evaluation, question.requirements, setting.radius, question.plan),
    )


def _naive_answer(question: Question, evaluations: Mapping[str, Evaluation]) -> str | None:
    """The prediction of a model that ignores its input, if even that would pass."""
    # A constant model leaves the normal approximation without a spread.
    plan = replace(question.plan, method="sharp") if question.plan.approximate else question.plan
    answer = None
    for metric, value in question.requirements:
        if (constant := naive(evaluations[metric.name])) is None:
            return None
        answer, evaluation = constant
        grouped = Grouped(certifier_of(evaluation), rows_by_group(evaluation), question.by, plan)
        if not Check(grouped, value, question.radius):
            return None
    return answer
