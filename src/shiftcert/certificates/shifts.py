"""A mean under each kind of shift: any, or one of the mix of classes or segments.

A lower bound is the upper bound of the flipped value, so each construction is applied twice.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import gramian, label_shift, sharp, weighted
from shiftcert.bounds.means import clopper_pearson
from shiftcert.bounds.tally import Tally, rescaled, tally, variance
from shiftcert.bounds.worst_case import Curve, WorstCase, least, zero_one
from shiftcert.certificates.plan import Construction, Curves, Plan, constant
from shiftcert.certificates.sample import Sample, positions_by_group
from shiftcert.evaluation.classes import list_names

# More groups than this are pooled. With few rows each and unknown shares, bounding each group as
# well would cost more confidence than it could gain.
_FEW_GROUPS, _FEW_ROWS_EACH = 20, 64
# With weights or clusters, each group's share costs a pass over all rows.
_MOST_RATIOS = 100
_ANYTHING = Curves(constant(1.0), constant(1.0))
UNMEASURED = Construction(np.nan, _ANYTHING, _ANYTHING)


def of_mean(sample: Sample, plan: Plan) -> Construction:
    if not len(sample):
        return UNMEASURED
    if plan.shift == "any":
        return under_any_shift(sample, plan)
    if sample.shares is not None and sample.plain and plan.without_drift and plan.method == "sharp":
        return at_shares(sample, plan)
    return under_mix_shift(sample, plan)


def under_any_shift(sample: Sample, plan: Plan) -> Construction:
    losses = None if sample.binary else tally(sample.values, sample.bounds, weights=sample.weights)

    def curves(flip: bool) -> Curves:
        mean = 1 - sample.mean if flip else sample.mean
        side = losses.flipped() if losses and flip else losses
        limit = WorstCase(side.high, side.counts, top=1.0) if side else partial(zero_one, mean)
        bound: Curve
        if plan.method == "gramian":
            spread = variance(sample.values, sample.bounds, sample.mean)
            bound = gramian.from_sample(mean, spread, len(sample) * plan.copies, plan.delta)
        elif side and sample.plain:
            bound = sharp.from_sample(side.high, side.counts * plan.copies, plan.delta)
        elif side and (plan.approximate or not plan.without_drift):
            bound = sample.anchored_bound(plan, flip=flip)
        else:
            bound = partial(zero_one, sample.mean_bound(plan, flip=flip))
        return Curves(bound, limit)

    return Construction(sample.mean, curves(False), curves(True))


def at_shares(sample: Sample, plan: Plan) -> Construction:
    """The rows reweighted to their stated shares, and then moved in any way."""
    shares, sizes = sample.shares, sample.group_sizes
    assert shares is not None
    measured = min(1.0, float(shares[sizes > 0].sum()))
    notes = unmeasured_notes(list(compress(sample.names, (sizes == 0) & (shares > 0))))
    if measured == 0:
        return replace(UNMEASURED, notes=notes)
    mixed = sample.at_stated_shares()

    def with_the_unmeasured(mean: float) -> float:
        return 1 - measured * (1 - mean)

    def curves(flip: bool) -> Curves:
        if sample.plain:
            bound = with_the_unmeasured(_with_fixed_weights(mixed, plan, flip))
        else:
            bound = min(1.0, float(shares @ _ratio_bounds(sample, plan, flip)))
        limit = with_the_unmeasured(1 - mixed.mean if flip else mixed.mean)
        return Curves(partial(zero_one, bound), partial(zero_one, limit))

    return Construction(mixed.mean, curves(False), curves(True), notes)


def under_mix_shift(sample: Sample, plan: Plan) -> Construction:
    """The least of up to three bounds. Only the numbers of rows and groups decide which."""
    size, stated = len(sample.names), sample.shares is not None
    losses = tally(sample.values, sample.bounds, sample.groups, size, sample.weights)
    losses = losses.times(plan.copies)
    n = len(sample) * plan.copies
    pools = sample.plain and size > _FEW_GROUPS and plan.method == "sharp"
    widest = pools or not stated
    if pools:
        apart = stated or n > _FEW_ROWS_EACH * size
    else:
        apart = stated or sample.plain or size <= _MOST_RATIOS
    each = plan.split(apart + pools + widest)
    sizes = sample.group_sizes
    shares = sizes / sizes.sum() if sample.shares is None else sample.shares
    general = None
    if widest:
        general = at_shares(sample, each) if stated else under_any_shift(sample, each)

    def curves(flip: bool) -> Curves:
        side = losses.flipped() if flip else losses
        means = label_shift.class_means(side, size)
        bounds = []
        if apart:
            bounds.append(_group_by_group(sample, side, each, flip))
        if pools:
            bounds.append(label_shift.pooled(means, shares, each.delta, None if stated else n))
        if general is not None:
            bounds.append((general.lower if flip else general.upper).bound)
        return Curves(least(*bounds), label_shift.worst_mixture(means, shares))

    notes = unmeasured_notes(list(compress(sample.names, sizes == 0)))
    return Construction(sample.at_stated_shares().mean, curves(False), curves(True), notes)


def _with_fixed_weights(mixed: Sample, plan: Plan, flip: bool) -> float:
    """Given each row's group, the weights of a stated mix say nothing about the values."""
    assert mixed.weights is not None
    losses = rescaled(mixed.values, mixed.bounds)
    form = weighted.chernoff if mixed.binary else weighted.betting
    counts = np.full(len(mixed), plan.copies)
    return form(1 - losses if flip else losses, mixed.weights, plan.delta, counts)


def _group_by_group(sample: Sample, losses: Tally, plan: Plan, flip: bool) -> Curve:
    """Bound each group's mean and, unless they are stated, the groups' shares."""
    shares = sample.shares
    plan = plan.split(2 if shares is None else 1)
    if sample.plain:
        bounds = label_shift.class_bounds(
            losses,
            len(sample.names),
            plan.delta,
            sharp=plan.method == "sharp",
            binary=sample.binary,
        )
    else:
        bounds = _ratio_bounds(sample, plan, flip)
    if shares is None:
        shares = label_shift.worst_shares(bounds, partial(_leading_shares, sample, plan))
    return label_shift.worst_mixture(bounds, shares)


def _ratio_bounds(sample: Sample, plan: Plan, flip: bool) -> NDArray[np.float64]:
    """Bounds on all groups' means at once, for weights or clusters."""
    each = plan.split(len(sample.names))
    members = positions_by_group(sample.groups, len(sample.names))
    return np.array([sample.take(rows).mean_bound(each, flip=flip) for rows in members])


def _leading_shares(sample: Sample, plan: Plan, order: NDArray[np.intp]) -> NDArray[np.float64]:
    """Bounds on the share of the first j groups in this order, for each j but the last, at once."""
    each = plan.split(max(len(order) - 1, 1))
    if sample.plain:
        rows = np.cumsum(sample.group_sizes[order]) * plan.copies
        return clopper_pearson(rows[:-1], rows[-1], each.delta)
    # Equal shares in every cluster would leave the approximation without a spread.
    each = replace(each, method="sharp")
    ranks = np.argsort(order)[sample.groups]
    return np.array([sample.of_events(ranks < j).mean_bound(each) for j in range(1, len(order))])


def unmeasured_notes(names: Sequence[str]) -> tuple[str, ...]:
    if not names:
        return ()
    return (f"These have no rows and are unmeasured, so count as the worst: {list_names(names)}.",)
