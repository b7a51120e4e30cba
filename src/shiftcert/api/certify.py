"""Sign off a model from a table of its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from shiftcert.api.question import Question
from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.groups import certifier_of
from shiftcert.reports.document import Document
from shiftcert.reports.shown import Origin, Shown
from shiftcert.reports.sign_off import describe_sign_off
from shiftcert.sample.loading import open_sample
from shiftcert.sample.naive import naive

# Quoted, and required, where the user names no radius. docs/choosing-a-radius.md says why.
USUAL_RADIUS = 0.1


@dataclass(frozen=True, repr=False, kw_only=True)
class SignOff(Shown, Assessment):
    """What `certify_table` finds. Print it, show it in a notebook, or `save_report`."""

    sources: Sequence[Origin]

    def describe(self) -> Document:
        return describe_sign_off(self, self.sources[0].name)


def certify_table(data: Any, *, for_report: bool = True, **options: Any) -> SignOff:
    """Do what ``shiftcert certify`` does. The bounds are proved in docs/guarantees.md.

    Args:
        data: A path, or a pandas or Polars frame.
        for_report: Whether to work out what only a report shows: the file's hash and, unless a
            requirement needs it, the naive baseline.
        options: The command's, without their dashes; docs/reference.md lists them. One that may
            be repeated takes a list, and ``shares`` a dict.

    >>> import polars as pl
    >>> rows = pl.DataFrame({"label": [0, 1] * 500, "score": [0.1, 0.9] * 490 + [0.6, 0.4] * 10})
    >>> result = certify_table(rows, radius=0.05, require=["recall>=0.9", "fpr<=0.05"])
    >>> [(check.passed, round(check.bound, 3)) for check in result.requirements]
    [(True, 0.928), (False, 0.072)]
    """
    question = Question.of(**options)
    with_baseline = for_report or bool(question.requirements)
    with open_sample(data, question.reading) as sample:
        evaluations = question.evaluations(sample, labelled=with_baseline)
        origin = Origin.of(sample)
    certifiers = {name: certifier_of(each) for name, each in evaluations.items()}
    found = question.answer(list(evaluations.values()), certifiers, USUAL_RADIUS)
    for name, evaluation in evaluations.items():
        if with_baseline and (constant := naive(evaluation)):
            answer, values = constant
            certificates = found.grouping.certify(certifier_of(values))
            found = replace(found, naive={**found.naive, name: certificates}, naive_answer=answer)
    return SignOff(**vars(found), sources=[origin])
