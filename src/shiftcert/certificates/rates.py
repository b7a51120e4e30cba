"""Metrics that treat the classes apart. Their radius applies to each class on its own."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import auc
from shiftcert.bounds.means import chernoff, hoeffding
from shiftcert.bounds.worst_case import zero_one
from shiftcert.certificates.plan import Construction, Curves, Plan, combined
from shiftcert.certificates.sample import Sample
from shiftcert.certificates.shifts import (
    UNMEASURED,
    at_shares,
    of_mean,
    under_any_shift,
    unmeasured_notes,
)
from shiftcert.errors import InputError
from shiftcert.evaluation.evaluation import Evaluation
from shiftcert.evaluation.metrics import METRICS, Metric


def of_class(evaluation: Evaluation, sample: Sample, plan: Plan, *, positive: bool) -> Construction:
    """The mean over the positive class, or over the others."""
    own = sample.take(is_positive(evaluation) == positive)
    if not len(own):
        note = f"{'No' if positive else 'Every'} row has the positive class {evaluation.positive!r}"
        return replace(UNMEASURED, notes=(f"{note}, so nothing is known.",))
    lumped = len(evaluation.classes) > 2 and not positive
    if plan.shift == "label":
        if lumped:
            raise _no_proof(evaluation, "a label shift among more than two classes", "shift")
        return under_any_shift(own, plan).at_radius_zero()
    result = of_mean(own, plan)
    if not lumped:
        return result
    note = (
        f"The classes other than {evaluation.positive!r} count as one, so a change in their "
        "shares is drift too."
    )
    return replace(result, notes=(note, *result.notes))


def of_counts(evaluation: Evaluation, sample: Sample, plan: Plan) -> Construction:
    """Precision and F1, at the worst ends of recall, false-positive rate and prevalence."""
    if not len(sample):
        return UNMEASURED
    metric = evaluation.metric
    each = plan.split(2 if metric.prevalence else 3)
    recall = of_class(evaluation, sample, each, positive=True)
    fpr = of_class(evaluation, sample, each, positive=False)
    positives = sample.of_events(is_positive(evaluation))
    if metric.prevalence:
        low, high = metric.prevalence
        most, fewest = partial(zero_one, high), partial(zero_one, 1 - low)
        share = Construction(positives.mean, Curves(most, most), Curves(fewest, fewest))
        note = f"The measured {metric.noun} is at the sample's share of positives, not the stated."
    else:
        share = under_any_shift(positives, each)
        note = f"The {metric.noun} depends on the share of positives; `prevalence=` sets a range."
    if plan.shift != "label":
        share = share.at_radius_zero()

    notes = (note, *recall.notes, *fpr.notes)
    return replace(_at_worst_ends(metric, recall, fpr, share), notes=notes)


def _at_worst_ends(
    metric: Metric, recall: Construction, fpr: Construction, share: Construction
) -> Construction:
    value = partial(from_rates, metric)
    estimates = np.nan_to_num([recall.estimate, fpr.estimate, share.estimate])
    upper = combined(lambda r, f, s: value(r, 1 - f, s), recall.upper, fpr.lower, share.upper)
    lower = combined(
        lambda r, f, s: 1 - value(1 - r, f, 1 - s), recall.lower, fpr.upper, share.lower
    )
    return Construction(float(value(*estimates)), upper, lower)


def from_rates(metric: Metric, recall: Any, fpr: Any, prevalence: Any) -> Any:
    """The metric of a model with this recall and false-positive rate."""
    assert metric.of_counts is not None
    rest = 1 - prevalence
    return metric.of_counts(
        prevalence * recall, rest * fpr, prevalence * (1 - recall), rest * (1 - fpr)
    )


def macro_f1(evaluation: Evaluation, sample: Sample, plan: Plan) -> Construction:
    """The mean of the classes' F1 scores, each against the rest, which share the confidence."""
    if plan.shift != "any":
        raise _no_proof(evaluation, f"a {plan.shift} shift", "shift")
    if not len(sample):
        return UNMEASURED
    labels, predicted = evaluation.labels, evaluation.codes("predicted")
    assert labels is not None
    assert predicted is not None
    each = plan.split(3 * len(evaluation.classes))
    scores, estimates, absent = [], [], []
    for position, name in enumerate(evaluation.classes):
        own, flagged = labels == position, sample.of_events(predicted == position)
        recall, fpr = of_mean(flagged.take(own), each), of_mean(flagged.take(~own), each)
        share = of_mean(sample.of_events(own), each).at_radius_zero()
        scores.append(_at_worst_ends(METRICS["f1"], recall, fpr, share))
        if not own.any():
            absent.append(name)
        # As in scikit-learn, the estimate leaves out a class that neither occurs nor is predicted.
        if own.any() or flagged.values.any():
            estimates.append(scores[-1].estimate)

    def mean(*curves: NDArray) -> NDArray:
        return np.mean(curves, axis=0)

    upper = combined(mean, *(score.upper for score in scores))
    lower = combined(mean, *(score.lower for score in scores))
    return Construction(float(np.mean(estimates)), upper, lower, unmeasured_notes(absent))


def balanced(evaluation: Evaluation, sample: Sample, plan: Plan) -> Construction:
    """The stated mix with equal shares. The worst case is concave, so it serves the mean."""
    if plan.shift == "mix":
        raise _no_proof(evaluation, "a shift in a mix", "shift")
    if plan.method == "gramian":
        raise _no_proof(evaluation, "this method", "method")
    size = len(evaluation.classes)
    by_class = replace(
        sample, groups=evaluation.labels, names=evaluation.classes, shares=np.full(size, 1 / size)
    )
    result = at_shares(by_class, plan)
    return result.at_radius_zero() if plan.shift == "label" else result


def of_ranking(evaluation: Evaluation, sample: Sample, plan: Plan) -> Construction:
    if plan.approximate:
        raise _no_proof(evaluation, "this method", "method")
    if not sample.plain:
        raise _no_proof(evaluation, "weights or clusters", "metric")
    if plan.shift == "mix":
        raise _no_proof(evaluation, "a shift in a mix", "shift")
    ranked_first = is_positive(evaluation)
    positives = int(np.count_nonzero(ranked_first))
    # Pairs share rows, so only this many of them are independent.
    pairs = min(positives, len(sample) - positives) * plan.copies
    if pairs == 0:
        noun, only = evaluation.metric.noun, evaluation.rows["label"][0]
        raise InputError(f"the {noun} is undefined: there is only one class, {only!r}")
    estimate = auc.area(sample.values, ranked_first)

    def curves(rate: float) -> Curves:
        bound = (chernoff if plan.method == "sharp" else hoeffding)(rate, pairs, plan.delta)
        return Curves(*(partial(auc.under_class_drift, float(end)) for end in (bound, rate)))

    result = Construction(estimate, curves(estimate), curves(1 - estimate))
    return result.at_radius_zero() if plan.shift == "label" else result


def is_positive(evaluation: Evaluation) -> NDArray[np.bool_]:
    return np.asarray(evaluation.labels == evaluation.classes.index(str(evaluation.positive)))


def _no_proof(evaluation: Evaluation, case: str, option: str) -> InputError:
    reason = f"there is no proven bound on the {evaluation.metric.noun} with {case}"
    return InputError(f"{reason}; choose another `{option}=`", option=option)
