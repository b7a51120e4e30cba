"""Is a candidate better than the baseline, on the same rows?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Unpack

from shiftcert.api.pairing import read_paired
from shiftcert.api.question import Question, QuestionKeywords, listed
from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.constructions import certificate_of
from shiftcert.certificates.gate import Requirement
from shiftcert.certificates.groups import Grouped, rows_by_group
from shiftcert.certificates.paired import difference
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation, evaluate
from shiftcert.evaluation.metrics import Metric
from shiftcert.evaluation.predictions import Origin, Predictions
from shiftcert.reports.document import Document
from shiftcert.reports.shown import Shown
from shiftcert.reports.versus import describe_versus


@dataclass(frozen=True, repr=False, kw_only=True)
class Versus(Shown, Assessment):
    """What `versus` finds. Its certificates are for the candidate's metric minus the baseline's.

    Attributes:
        allowed: The worst difference that still counts as no worse: the margin, with its sign.
        estimates: The baseline's and the candidate's own metric on the sample.
    """

    sources: Sequence[Origin]
    allowed: float
    estimates: tuple[float, float]

    @property
    def max_radius(self) -> float | None:
        """How far the requirements or, without any, the margin are certified."""
        return super().max_radius if self.requirements else self.main.max_radius(self.allowed)

    def describe(self) -> Document:
        names = [source.name for source in self.sources]
        return describe_versus(self, names, self.estimates, self.allowed)

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        return super().to_dict() | {
            "margin": abs(self.allowed),
            "max_radius": self.max_radius,
            "baseline_estimate": self.estimates[0],
            "candidate_estimate": self.estimates[1],
        }


def versus(
    baseline: Any,
    candidate: Any = None,
    *,
    id: str | Sequence[str] | None = None,
    margin: float | None = None,
    candidate_column: str | None = None,
    **options: Unpack[QuestionKeywords],
) -> Versus:
    """Do what ``shiftcert versus`` does: see "Two models" in docs/guarantees.md.

    Args:
        baseline: A path, or a pandas or Polars frame. Groups, weights and clusters come from it.
        candidate: The same for the other model, unless the baseline's table holds both.
        id: The column or columns that pair the rows. Without any they are paired in order.
        margin: How much worse the candidate may be. With a ``radius``, the result is a gate.
        candidate_column: The candidate's outputs, where their name is not the baseline's.
        options: Those of `certify_table`. A requirement is on the difference.

    >>> import polars as pl
    >>> items = pl.DataFrame({"old": [1, 1, 1, 0, 0] * 200, "new": [1, 1, 1, 1, 0] * 200})
    >>> result = versus(items, metric="pass-rate", value="old", candidate_column="new")
    >>> round(result.certificate.estimate, 2), round(result.max_radius, 2)
    (0.2, 0.17)
    """
    question = Question.of(options, on_difference=True)
    if question.searches_threshold:
        reason = "two models are compared at one threshold; give a number to `threshold=`"
        raise InputError(reason, option="threshold")
    main = question.metrics[0]
    allowed = _allowed(margin, main)
    question = _with_margin(question, allowed, stated=margin is not None)

    old, new = read_paired(question, baseline, candidate, listed(id), candidate_column)
    roles = _roles(old, new)
    used = {name for names in roles.values() for name in names}
    unused = [name for name in dict.fromkeys([*old.unused, *new.unused]) if name not in used]
    question.check_stated([old, new], unused)

    pairs = {metric.name: _evaluate_both(old, new, metric) for metric in question.metrics}
    by = old.roles.get("group", ())
    certificates = {
        name: Grouped(difference(*pair), rows_by_group(pair[0]), by, question.plan)
        for name, pair in pairs.items()
    }
    before, after = (_estimate(each, question) for each in pairs[main.name])
    return Versus(
        metric=main,
        setting=question.setting(
            new if "score" in new.rows else old, roles, unused, usual_radius=0.0
        ),
        certificates=certificates,
        requirements=question.checks(certificates),
        sources=list(dict.fromkeys([old.origin, new.origin])),
        allowed=allowed,
        estimates=(before, after),
    )


def _allowed(margin: float | None, metric: Metric) -> float:
    if not margin:
        return 0.0
    if not (isinstance(margin, Real) and 0 < margin < math.inf):
        raise InputError(f"`margin=` must be 0 or more, not {margin!r}", option="margin")
    if margin >= (width := metric.bounds[1] - metric.bounds[0]):
        hint = "; write 2 points as 0.02" if metric.percent else ""
        reason = f"`margin={margin:g}` allows any candidate, as the whole range is {width:g}{hint}"
        raise InputError(reason, option="margin")
    return -float(margin) if metric.higher_is_better else float(margin)


def _with_margin(question: Question, allowed: float, *, stated: bool) -> Question:
    """A radius or a requirement makes a gate. The margin is then one of its requirements.

    A requirement on the main metric replaces a margin that the user did not state.
    """
    main = question.metrics[0]
    replaced = not stated and any(each.metric == main for each in question.requirements)
    if replaced or not (question.radii or question.requirements):
        return question
    return replace(question, requirements=[Requirement(main, allowed), *question.requirements])


def _evaluate_both(old: Predictions, new: Predictions, metric: Metric) -> list[Evaluation]:
    """If only one model has scores, the threshold is its own, and the other keeps its decisions."""
    if ("score" in old.rows) == ("score" in new.rows):
        return [evaluate(old, metric), evaluate(new, metric)]
    uncut = replace(metric, threshold=None)
    return [
        replace(evaluate(table, metric if "score" in table.rows else uncut), metric=metric)
        for table in (old, new)
    ]


def _roles(old: Predictions, new: Predictions) -> dict[str, Sequence[str]]:
    roles: dict[str, Sequence[str]] = dict(old.roles)
    for role, names in new.roles.items():
        if names != old.roles.get(role):
            roles[f"candidate's {role}"] = names
    return roles


def _estimate(evaluation: Evaluation, question: Question) -> float:
    return certificate_of(evaluation, replace(question.plan, method="sharp")).estimate
