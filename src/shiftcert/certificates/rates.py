"""Metrics that treat the classes apart. Their radius applies to each class on its own."""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import auc
from shiftcert.bounds.means import chernoff, hoeffding
from shiftcert.bounds.worst_case import zero_one
from shiftcert.certificates.plan import Construction, Curves, Plan, combined
from shiftcert.certificates.rows import Rows
from shiftcert.certificates.shifts import UNMEASURED, at_shares, of_mean, under_any_shift
from shiftcert.errors import InputError
from shiftcert.sample.classes import find_classes
from shiftcert.sample.evaluation import Evaluation
from shiftcert.sample.settings import stated_shares


def of_class(evaluation: Evaluation, rows: Rows, plan: Plan, *, positive: bool) -> Construction:
    """The mean over the positive class, or over the others."""
    own = rows.take(_is_positive(evaluation) == positive)
    if not len(own):
        note = f"{'No' if positive else 'Every'} row has the positive class {evaluation.focus!r}"
        return replace(UNMEASURED, notes=(f"{note}, so nothing is known.",))
    lumped = len(evaluation.classes) > 2 and not positive
    if plan.shift != "label":
        result = of_mean(own, plan)
        note = (
            f"The classes other than {evaluation.focus!r} count as one, so a change in their "
            "shares is drift too."
        )
        return replace(result, notes=(note,) * lumped + result.notes)
    if lumped:
        raise _no_proof(evaluation, "a label shift among more than two classes", "shift")
    return under_any_shift(own, plan).at_radius_zero()


def of_counts(evaluation: Evaluation, rows: Rows, plan: Plan) -> Construction:
    """Precision and its kind, at the worst ends of recall, false-positive rate and prevalence."""
    if not len(rows):
        return UNMEASURED
    metric, is_positive = evaluation.definition, _is_positive(evaluation)
    each = plan.split(2 if metric.prevalence else 3)
    recall, false = (of_class(evaluation, rows, each, positive=side) for side in (True, False))
    share = under_any_shift(replace(rows, values=is_positive.view(np.uint8)), each)
    if metric.prevalence:
        low, high = metric.prevalence
        most, fewest = partial(zero_one, high), partial(zero_one, 1 - low)
        share = replace(share, upper=Curves(most, most), lower=Curves(fewest, fewest))
    if plan.shift != "label":
        share = share.at_radius_zero()

    def value(recall: NDArray, false: NDArray, share: NDArray) -> NDArray:
        assert metric.of_counts is not None
        rest = 1 - share
        return metric.of_counts(
            share * recall, rest * false, share * (1 - recall), rest * (1 - false)
        )

    estimates = np.nan_to_num([recall.estimate, false.estimate, share.estimate])
    upper = combined(lambda r, f, s: value(r, 1 - f, s), recall.upper, false.lower, share.upper)
    lower = combined(
        lambda r, f, s: 1 - value(1 - r, f, 1 - s), recall.lower, false.upper, share.lower
    )
    high, not_low = (float(side.bound(np.zeros(1))[0]) for side in (share.upper, share.lower))
    origin = "like the sample's; `prevalence=` sets a range"
    if metric.prevalence:
        origin = f"as stated; the measured value is for the sample's {share.estimate:.2%}"
    note = (
        f"The {metric.noun} is for data with {_percent(1 - not_low, np.ceil)} to "
        f"{_percent(high, np.floor)} positives, {origin}."
    )
    notes = (note, *recall.notes, *false.notes)
    return Construction(float(value(*estimates)), upper, lower, notes)


def balanced(evaluation: Evaluation, rows: Rows, plan: Plan) -> Construction:
    """The stated mix with equal shares. The worst case is concave, so it serves the mean."""
    if plan.shift == "mix" or plan.method != "sharp":
        raise _no_proof(evaluation, *_unusual(plan))
    size = len(evaluation.classes)
    by_class = replace(rows, groups=evaluation.labels, names=evaluation.classes)
    result = at_shares(by_class, np.full(size, 1 / size), plan)
    return result.at_radius_zero() if plan.shift == "label" else result


def of_ranking(evaluation: Evaluation, rows: Rows, plan: Plan) -> Construction:
    if not rows.plain:
        raise _no_proof(evaluation, "weights or clusters", "metric")
    if plan.shift == "mix":
        raise _no_proof(evaluation, *_unusual(plan))
    if plan.shares is not None:
        stated_shares(plan.shares, rows.names)  # They must be sound, but cannot move a ranking.
    is_positive = np.asarray(evaluation.labels == 1)
    positives = int(np.count_nonzero(is_positive))
    # Pairs share rows, so only this many of them are independent.
    pairs = min(positives, len(rows) - positives) * plan.copies
    if pairs == 0:
        noun, only = evaluation.definition.noun, evaluation.classes[positives > 0]
        raise InputError(f"the {noun} is undefined: there is only one class, {only!r}")
    estimate = auc.area(rows.values, is_positive)

    def curves(rate: float) -> Curves:
        bound = (chernoff if plan.method == "sharp" else hoeffding)(rate, pairs, plan.miss)
        return Curves(*(partial(auc.under_class_drift, float(end)) for end in (bound, rate)))

    result = Construction(estimate, curves(estimate), curves(1 - estimate))
    return result.at_radius_zero() if plan.shift == "label" else result


def _is_positive(evaluation: Evaluation) -> NDArray[np.bool_]:
    [position] = find_classes([str(evaluation.focus)], evaluation.classes)
    return np.asarray(evaluation.labels == position)


def _percent(share: float, inwards: np.ufunc) -> str:
    steps = 1e6 if share < 0.01 else 1e4
    return f"{100 * inwards(round(share * steps, 6)) / steps:g}%"


def _unusual(plan: Plan) -> tuple[str, str]:
    return ("a shift in a mix", "shift") if plan.shift == "mix" else ("this method", "method")


def _no_proof(evaluation: Evaluation, case: str, option: str) -> InputError:
    reason = f"there is no proven bound on the {evaluation.definition.noun} with {case}"
    return InputError(f"{reason}; choose another `{option}=`", option=option)
