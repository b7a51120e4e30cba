"""A mean under each kind of shift: any, or one of the mix of classes or segments.

A lower bound is the upper bound of the flipped value, so each construction is applied twice.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import gramian, label_shift, sharp
from shiftcert.bounds.tally import Tally, tally, variance
from shiftcert.bounds.worst_case import Curve, WorstCase, least, zero_one
from shiftcert.certificates.plan import Construction, Curves, Plan, constant
from shiftcert.certificates.rows import Rows
from shiftcert.sample.classes import list_names
from shiftcert.sample.settings import stated_shares

# More groups than this are pooled. With few rows each and unknown shares, bounding each group as
# well would cost more confidence than it could gain.
_FEW_GROUPS, _FEW_ROWS_EACH = 20, 64
_ANYTHING = Curves(constant(1.0), constant(1.0))
UNMEASURED = Construction(np.nan, _ANYTHING, _ANYTHING)


def of_mean(rows: Rows, plan: Plan) -> Construction:
    if not len(rows):
        return UNMEASURED
    if plan.shift == "any":
        return under_any_shift(rows, plan)
    of = "segments" if plan.shift == "mix" else "classes"
    shares = None if plan.shares is None else stated_shares(plan.shares, rows.names, of)
    if shares is not None and plan.at_shares and plan.method == "sharp":
        return at_shares(rows, shares, plan)
    return under_mix_shift(rows, shares, plan)


def under_any_shift(rows: Rows, plan: Plan) -> Construction:
    losses = None if rows.binary else tally(rows.values, rows.bounds, weights=rows.weights)
    spread = variance(rows.values, rows.bounds, rows.mean) if plan.method == "gramian" else 0.0

    def curves(flip: bool) -> Curves:
        mean = 1 - rows.mean if flip else rows.mean
        side = losses and (losses.flipped() if flip else losses)
        limit = WorstCase(side.high, side.counts, top=1.0) if side else partial(zero_one, mean)
        bound: Curve
        if plan.method == "gramian":
            bound = gramian.from_sample(mean, spread, len(rows) * plan.copies, plan.miss)
        elif side is None:
            bound = partial(zero_one, rows.mean_bound(plan, flip=flip))
        elif rows.plain:
            bound = sharp.from_sample(side.high, side.counts * plan.copies, plan.miss)
        else:
            bound = rows.anchored_bound(plan, flip=flip)
        return Curves(bound, limit)

    return Construction(rows.mean, curves(False), curves(True))


def at_shares(rows: Rows, shares: NDArray[np.float64], plan: Plan) -> Construction:
    """The rows reweighted to stated shares, and then moved in any way."""
    assert rows.groups is not None
    sizes = np.bincount(rows.groups, rows.weights, len(shares))
    measured = min(1.0, float(shares[sizes > 0].sum()))
    notes = _unmeasured_note(rows, (sizes == 0) & (shares > 0))
    if measured == 0:
        return replace(UNMEASURED, notes=notes)
    mixed = rows.reweighted(shares)

    def curves(flip: bool) -> Curves:
        means = mixed.mean_bound(plan, flip=flip), 1 - mixed.mean if flip else mixed.mean
        return Curves(*(partial(zero_one, 1 - measured * (1 - mean)) for mean in means))

    return Construction(mixed.mean, curves(False), curves(True), notes)


def under_mix_shift(rows: Rows, stated: NDArray[np.float64] | None, plan: Plan) -> Construction:
    """The least of up to three bounds. Only the numbers of rows and groups decide which."""
    size = len(rows.names)
    losses = tally(rows.values, rows.bounds, rows.groups, size, rows.weights).times(plan.copies)
    sizes = np.bincount(losses.groups, losses.counts, size)
    many = size > _FEW_GROUPS and plan.method == "sharp"
    pools, widest = many and rows.plain, many or stated is None
    apart = not pools or stated is not None or len(rows) * plan.copies > _FEW_ROWS_EACH * size
    each = plan.split(apart + pools + widest)
    shares = sizes / sizes.sum() if stated is None else stated
    general = None
    if widest:
        general = under_any_shift(rows, each) if stated is None else at_shares(rows, stated, each)

    def curves(flip: bool) -> Curves:
        side = losses.flipped() if flip else losses
        means = label_shift.class_means(side, size)
        bounds = [_group_by_group(rows, side, sizes, stated, each, flip)] if apart else []
        if pools:
            n = sizes.sum() if stated is None else None
            bounds.append(label_shift.pooled(means, shares, each.miss, n))
        if general is not None:
            bounds.append((general.lower if flip else general.upper).bound)
        return Curves(least(*bounds), label_shift.worst_mixture(means, shares))

    estimate = rows.mean if stated is None or not stated @ sizes else rows.reweighted(stated).mean
    return Construction(estimate, curves(False), curves(True), _unmeasured_note(rows, sizes == 0))


def _group_by_group(
    rows: Rows,
    losses: Tally,
    sizes: NDArray,
    stated: NDArray[np.float64] | None,
    plan: Plan,
    flip: bool,
) -> Curve:
    """Bound each group's mean and, unless they are stated, the groups' shares."""
    plan = plan.split(2 if stated is None else 1)
    if rows.plain:
        bounds = label_shift.class_bounds(
            losses, len(sizes), plan.miss, sharp=plan.method == "sharp", binary=rows.binary
        )
    else:
        members = positions_by_group(rows.groups, len(sizes))
        each = plan.split(int(np.count_nonzero(sizes)))
        bounds = np.array(
            [rows.take(at).mean_bound(each, flip=flip) if len(at) else 1.0 for at in members]
        )
    if stated is None:
        squares = None if rows.plain else 1 / (rows.effective_size * plan.copies)
        stated = label_shift.worst_shares(bounds, sizes, plan.miss, squares)
    return label_shift.worst_mixture(bounds, stated)


def positions_by_group(codes: NDArray[np.integer] | None, size: int) -> list[NDArray[np.intp]]:
    assert codes is not None
    ends = np.cumsum(np.bincount(codes, minlength=size))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])


def _unmeasured_note(rows: Rows, absent: NDArray[np.bool_]) -> tuple[str, ...]:
    names = list_names([rows.names[at] for at in np.flatnonzero(absent)])
    return (f"These have no rows and are unmeasured, so count as the worst: {names}.",) * bool(
        names
    )
