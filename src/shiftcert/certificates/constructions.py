"""Which bound serves which metric and kind of shift.

A lower bound is the upper bound of the flipped loss, so each construction is applied twice.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import auc, gramian, label_shift, sharp
from shiftcert.bounds.means import chernoff, clopper_pearson, hoeffding
from shiftcert.bounds.tally import Tally, tally, variance
from shiftcert.bounds.worst_case import Curve, WorstCase, zero_one
from shiftcert.certificates.certificate import DEFAULT_RADII, Curves
from shiftcert.errors import InputError
from shiftcert.sample.classes import list_names
from shiftcert.sample.evaluation import Evaluation


@dataclass(frozen=True)
class Construction:
    estimate: float
    scope: str
    upper: Curves
    lower: Curves
    notes: tuple[str, ...] = ()


def for_any_shift(evaluation: Evaluation, miss: float, method: str) -> Construction:
    n = len(evaluation)
    losses = tally(evaluation.values, evaluation.bounds)
    low, high = evaluation.bounds
    estimate = float(np.clip(evaluation.values.mean(dtype=np.float64), low, high))
    mean = (estimate - low) / (high - low)
    spread = variance(evaluation.values, evaluation.bounds, mean) if method == "gramian" else 0.0

    def curves(losses: Tally, mean: float) -> Curves:
        bound: Curve
        if method == "gramian":
            bound = gramian.from_sample(mean, spread, n, miss)
        elif evaluation.binary:
            bound = partial(zero_one, float(clopper_pearson(losses.high @ losses.counts, n, miss)))
        else:
            bound = sharp.from_sample(losses.high, losses.counts, miss)
        return Curves(bound, WorstCase(losses.high, losses.counts, top=1.0))

    upper, lower = curves(losses, mean), curves(losses.flipped(), 1 - mean)
    return Construction(estimate, "joint", upper, lower)


def for_label_shift(
    evaluation: Evaluation, miss: float, method: str, stated: NDArray[np.float64] | None
) -> Construction:
    n_classes = len(evaluation.classes)
    losses = tally(evaluation.values, evaluation.bounds, evaluation.labels, n_classes)
    rows = np.bincount(losses.groups, losses.counts, n_classes)
    shares = rows / len(evaluation) if stated is None else stated

    def curves(losses: Tally) -> Curves:
        bounds = label_shift.class_bounds(
            losses, n_classes, miss, sharp=method == "sharp", binary=evaluation.binary
        )
        means = label_shift.class_means(losses, n_classes)
        return Curves(*(label_shift.worst_mixture(each, shares) for each in (bounds, means)))

    upper, lower = curves(losses), curves(losses.flipped())
    origin = "the sample's" if stated is None else "the stated"
    notes = [
        f"Only the class shares may move, measured from {origin} shares; no new class may appear."
    ]
    if absent := [name for name, count in zip(evaluation.classes, rows, strict=True) if not count]:
        notes.append(
            f"Classes without rows are unmeasured, so count as the worst: {list_names(absent)}."
        )
    general = for_any_shift(evaluation, miss, method)
    if stated is None:  # From other shares, the two radii have different centres.
        pair = (lower, general.lower) if evaluation.higher_is_better else (upper, general.upper)
        notes += _weakness_note(*pair)
    return Construction(general.estimate, "label", upper, lower, tuple(notes))


def for_auc(evaluation: Evaluation, miss: float, method: str, shift: str) -> Construction:
    is_positive = np.asarray(evaluation.labels == 1)
    positives = int(np.count_nonzero(is_positive))
    # Pairs share rows, so only this many of them are independent.
    pairs = min(positives, len(evaluation) - positives)
    if pairs == 0:
        only = evaluation.classes[positives > 0]
        raise InputError(f"the AUC is undefined: there is only one class, {only!r}")
    estimate = auc.area(evaluation.values, is_positive)

    if shift == "label":
        worst, scope = auc.under_label_shift, "label"
        note = "The AUC does not depend on the class shares, so the radius has no effect."
    else:
        worst, scope = auc.under_class_drift, "per-class"
        note = "The radius applies to each class on its own, not to the data as a whole."

    def curves(rate: float) -> Curves:
        bound = chernoff(rate, pairs, miss) if method == "sharp" else hoeffding(rate, pairs, miss)
        return Curves(partial(worst, float(bound)), partial(worst, rate))

    return Construction(estimate, scope, curves(estimate), curves(1 - estimate), (note,))


def _weakness_note(label: Curves, general: Curves) -> list[str]:
    radii = np.array(DEFAULT_RADII)
    weaker = radii[label.bound(radii) > general.bound(radii) + 1e-9]
    if not weaker.size:
        return []
    where = f"{'radius' if weaker.size == 1 else 'radii'} {', '.join(f'{r:g}' for r in weaker)}"
    return [
        f"At {where} this is weaker than the certificate for any shift, "
        "because each class is measured from its own rows only."
    ]
