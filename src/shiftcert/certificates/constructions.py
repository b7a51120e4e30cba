"""From an evaluation to its certificate: each form of metric has a construction."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from shiftcert.certificates import rates, shifts
from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.plan import Construction, Plan, combined
from shiftcert.certificates.sample import Sample
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation
from shiftcert.evaluation.metrics import Form
from shiftcert.evaluation.settings import stated_shares

_CONSTRUCTIONS: dict[Form, Callable[[Evaluation, Sample, Plan], Construction]] = {
    Form.MEAN: lambda _, sample, plan: shifts.of_mean(sample, plan),
    Form.POSITIVES: partial(rates.of_class, positive=True),
    Form.NEGATIVES: partial(rates.of_class, positive=False),
    Form.BALANCED: rates.balanced,
    Form.COUNTS: rates.of_counts,
    Form.MACRO: rates.macro_f1,
    Form.RANKING: rates.of_ranking,
}


def certificate_of(evaluation: Evaluation, plan: Plan) -> Certificate:
    """Its estimate is NaN if no row bears on the metric, as may happen in a group."""
    if len(evaluation) == 0:
        raise InputError("there are no rows")
    metric, (low, high) = evaluation.metric, evaluation.metric.bounds
    counted = with_weight(evaluation)
    sample = sample_of(counted, plan)
    result = _CONSTRUCTIONS[metric.form](counted, sample, plan)
    if metric.power != 1:
        result = _root(result, metric.power)
    certificate = Certificate(
        metric=metric,
        method=plan.method,
        shift=plan.shift,
        confidence=float(plan.confidence),
        n=len(evaluation),
        estimate=low + result.estimate * (high - low),
        notes=(*notes_on(evaluation, plan), *result.notes),
        curves={"upper": result.upper, "lower": result.lower},
        positive=evaluation.positive if metric.counts_positive else None,
        clusters=None if sample.clusters is None else len(sample.cluster_sizes),
    )
    if metric.cap is None:
        return certificate
    capped = int(np.count_nonzero(evaluation.values >= metric.cap))
    return replace(certificate, capped=capped, uncapped=_uncapped(counted, sample))


def check_measured(certificate: Certificate) -> None:
    """Refuse a metric that no row speaks to. Only a group of the rows may go unmeasured."""
    if np.isnan(certificate.estimate):
        cause = certificate.notes[-1]
        raise InputError(
            f"the {certificate.metric.noun} is undefined: {cause[0].lower()}{cause[1:-1]}"
        )


def with_weight(evaluation: Evaluation) -> Evaluation:
    """Without the rows whose weight is 0."""
    weights = evaluation.weights
    return evaluation if weights is None or weights.all() else evaluation.take(weights > 0)


def sample_of(evaluation: Evaluation, plan: Plan) -> Sample:
    """The arrays that the bounds work on. No row may have the weight 0."""
    metric, (low, high) = evaluation.metric, evaluation.metric.bounds
    weights, clusters = evaluation.weights, evaluation.codes("cluster")
    if plan.method == "gramian" and (weights is not None or clusters is not None):
        reason = "the gramian method has no proof for weights or clusters; use `method=sharp`"
        raise InputError(reason, option="method")
    if weights is not None:
        weights = weights / weights.max(initial=0)
    elif plan.approximate and clusters is None:
        weights = np.ones(len(evaluation))  # The approximation takes each row for a cluster.
    values = evaluation.values if metric.power == 1 else evaluation.values**metric.power
    bounds = low**metric.power, high**metric.power
    sample = Sample(values, bounds, metric.binary, weights, clusters)

    if (plan.shift == "mix") != ("segment" in evaluation.rows):
        raise InputError("`shift=mix` and `segment=` go together", option="segment")
    if plan.shift == "any":
        return sample
    if plan.shift == "mix":
        groups, names = evaluation.codes("segment"), evaluation.names("segment")
    elif evaluation.labels is not None:
        groups, names = evaluation.labels, evaluation.classes
    else:
        raise InputError("a bound under label shift needs each row's class", option="label")
    if plan.shares is None:
        return replace(sample, groups=groups, names=names)
    if metric.by_class and metric.form is not Form.RANKING:
        reason = f"there is no proven bound on the {metric.noun} at stated shares"
        raise InputError(f"{reason}; bound each segment with `by=`", option="by")
    shares = stated_shares(plan.shares, names, "segments" if plan.shift == "mix" else "classes")
    return replace(sample, groups=groups, names=names, shares=shares)


def notes_on(evaluation: Evaluation, plan: Plan) -> list[str]:
    """What the result assumes, and which population it speaks of."""
    notes = list(evaluation.notes)
    if evaluation.default_cut:
        notes.append("A class is predicted at a probability above 0.5; `threshold=` sets another.")
    weights = evaluation.weights
    if plan.approximate:
        notes.append(
            "The bounds are a normal approximation. They miss more often than stated if clusters "
            "are few or unequal, or if mistakes are rare."
        )
    elif "cluster" in evaluation.rows:
        size = "larger" if weights is None else "heavier"
        notes.append(f"The bounds are for the population of clusters no {size} than those seen.")
    elif weights is not None:
        notes.append("The bounds are for the population of rows no heavier than those seen.")
    return notes


def _root(result: Construction, power: int) -> Construction:
    return replace(
        result,
        estimate=result.estimate ** (1 / power),
        upper=combined(lambda mean: np.clip(mean, 0, 1) ** (1 / power), result.upper),
        # The root is steep at 0, where it would magnify a rounding error.
        lower=combined(
            lambda rest: 1 - np.clip(1 - rest - 1e-12, 0, 1) ** (1 / power), result.lower
        ),
    )


def _uncapped(evaluation: Evaluation, sample: Sample) -> float:
    """The metric on the sample if no error were capped. It may be infinite."""
    if not len(sample):
        return np.nan
    errors, power = evaluation.rows["uncapped"].to_numpy(), evaluation.metric.power
    with np.errstate(over="ignore", invalid="ignore"):
        mean = np.average(errors**power, weights=sample.at_stated_shares().weights)
    return float(mean ** (1 / power))
