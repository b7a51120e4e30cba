"""Is a candidate better than the baseline, on the same rows?"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from shiftcert.api.question import Question, listed
from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.gate import Requirement
from shiftcert.certificates.groups import ALL_ROWS, certifier_of
from shiftcert.certificates.paired import difference
from shiftcert.errors import InputError
from shiftcert.reports.document import Document
from shiftcert.reports.shown import Origin, Shown
from shiftcert.reports.versus import describe_versus
from shiftcert.sample.evaluation import Evaluation
from shiftcert.sample.loading import ReadOptions, RowMarks, Sample, open_sample
from shiftcert.sample.metrics import LOSSES, VALUES

_OUTPUT_OPTIONS = ("prediction", "score", "probabilities", "logits", "loss", "value")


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
    id: str | None = None,
    margin: float | None = None,
    candidate_column: str | None = None,
    for_report: bool = True,
    **options: Any,
) -> Versus:
    """Do what ``shiftcert versus`` does: see "Two models" in docs/guarantees.md.

    Args:
        baseline: A path, or a pandas or Polars frame. Groups, weights and clusters come from it.
        candidate: The same for the other model, unless the baseline's table holds both.
        id: The column that pairs the rows. Without it they are paired in order.
        margin: How much worse the candidate may be. With a ``radius``, the result is a gate.
        candidate_column: The candidate's outputs, where their name is not the baseline's.
        options: Those of `certify_table`. A requirement is on the difference.

    >>> import polars as pl
    >>> items = pl.DataFrame({"old": [1, 1, 1, 0, 0] * 200, "new": [1, 1, 1, 1, 0] * 200})
    >>> result = versus(items, metric="pass-rate", value="old", candidate_column="new")
    >>> round(result.certificate.estimate, 2), round(result.max_radius, 2)
    (0.2, 0.17)
    """
    question = Question.of(**options)
    if margin is not None and not (isinstance(margin, Real) and 0 <= margin < math.inf):
        raise InputError(f"`margin=` must be 0 or more, not {margin!r}", option="margin")
    if candidate is None and candidate_column is None:
        raise InputError("give the candidate's table, or its column here with `candidate_column=`")
    main = question.metrics[0]
    if (margin or 0) > (width := main.bounds[1] - main.bounds[0]):
        hint = "; write 2 points as 0.02" * main.percent
        raise InputError(f"`margin={margin:g}` is more than the whole range, {width:g}{hint}")
    allowed = (margin or 0.0) * (-1 if main.higher_is_better else 1) + 0.0
    required = [requirement.metric for requirement in question.requirements]
    if (options.get("radius") is not None and main.name not in required) or (
        margin is not None and required
    ):
        gate = [Requirement(main.name, allowed), *question.requirements]
        question = replace(question, requirements=gate)

    with open_sample(baseline, question.reading) as sample:
        old = _evaluations(question, sample, id, check_labels=candidate is not None)
        origins = [Origin.of(sample)]
        marks = sample.row_marks() if id is None and candidate is not None else None
    reading = _for_candidate(question.reading, candidate_column)
    with open_sample(baseline if candidate is None else candidate, reading) as sample:
        # Read only to see that the rows match.
        named = {
            role: names
            for role, names in question.columns.items()
            if all(map(sample.has, listed(names)))
        }
        asked = replace(question, columns=named)
        new = _evaluations(asked, sample, id, check_labels=candidate is not None)
        origins.append(Origin.of(sample))
        if marks:
            _check_order(marks, sample.row_marks())

    certifiers = {name: difference(old[name], new[name]) for name in old}
    found = question.answer(list(old.values()), certifiers, usual_radius=0.0)
    roles = (item for each in new.values() for item in each.roles.items())
    own = {f"candidate's {role}": names for role, names in roles if names != found.roles.get(role)}
    found = replace(found, roles={**found.roles, **own})
    before = certifier_of(old[main.name])(ALL_ROWS, question.plan).estimate
    estimates = before, before + found.certificate.estimate
    return Versus(**vars(found), sources=origins, allowed=allowed, estimates=estimates)


def _evaluations(
    question: Question, sample: Sample, id: str | None, *, check_labels: bool
) -> dict[str, Evaluation]:
    """A loss or a score needs no labels, but where they are classes they vouch for the rows."""
    metrics = question.metrics
    if check_labels and all(metric.reads in (LOSSES, VALUES) for metric in metrics):
        with suppress(InputError):
            beside = {**question.columns, "id": id}
            return {m.name: sample.evaluation(m, keep_labels=True, **beside) for m in metrics}
    return question.evaluations(sample, labelled=True, id=id)


def _check_order(old: RowMarks, new: RowMarks) -> None:
    """Labels that happen to agree, or none at all, would not show that the order differs."""
    if old.ids is not None and new.ids is not None:
        if not old.ids.equals(new.ids):
            reason = f"the two tables differ in {old.ids.name!r}; to pair their rows by it, give"
            raise InputError(f"{reason} `id={old.ids.name}`", option="id")
        return
    for name, ours in old.others.items():
        theirs = new.others.get(name, ours)
        # With few values, two models' own columns can have equal counts by chance.
        if not ours.equals(theirs) and ours.n_unique() > 3 and ours.sort().equals(theirs.sort()):
            raise InputError(
                f"the two tables hold the same {ours.name!r} in another order, so their rows do "
                "not match; sort them alike, or name the column that pairs them with `id=`",
                option="id",
            )


def _for_candidate(reading: ReadOptions, column: str | None) -> ReadOptions:
    if column is None:
        return reading
    named = [option for option in _OUTPUT_OPTIONS if getattr(reading, option) is not None]
    if len(named) != 1:
        raise InputError(
            "`candidate_column=` stands in for one column of the baseline; name that with "
            "`prediction=`, `score=` or `value=`, say"
        )
    changed: dict[str, Any] = {named[0]: column}
    return replace(reading, **changed)
