"""Certificates for a shift in the shares of classes, or of any other groups of rows."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import sharp as anchored
from shiftcert.bounds.means import best_bet, chernoff, clopper_pearson, hoeffding
from shiftcert.bounds.tally import Tally
from shiftcert.bounds.weighted import betting
from shiftcert.bounds.worst_case import Curve, WorstCase


def class_means(losses: Tally, n_classes: int) -> NDArray[np.float64]:
    """Each class's mean loss in the sample. A class without rows gets the worst loss."""
    rows = np.bincount(losses.groups, losses.counts, n_classes)
    totals = np.bincount(losses.groups, losses.counts * losses.high, n_classes)
    return np.divide(totals, rows, out=np.ones(n_classes), where=rows > 0)


def class_bounds(
    losses: Tally, n_classes: int, delta: float, *, sharp: bool, binary: bool
) -> NDArray[np.float64]:
    """Upper bounds on all classes' mean losses at once; the classes with rows share ``delta``."""
    present, groups = np.unique(losses.groups, return_inverse=True)
    rows = np.bincount(groups, losses.counts)
    totals = np.bincount(groups, losses.counts * losses.high)
    each = delta / len(present)

    bounds = np.ones(n_classes)
    if not sharp:
        bounds[present] = hoeffding(totals / rows, rows, each)
    elif binary:
        bounds[present] = clopper_pearson(totals, rows, each)
    else:
        bounds[present] = best_bet(losses.high, losses.counts, groups, each)
    return bounds


def worst_mixture(class_losses: NDArray[np.float64], shares: NDArray[np.float64]) -> WorstCase:
    """The largest Σ q_k·L_k over the class shares q within each radius of ``shares``."""
    return WorstCase(class_losses, shares, top=float(class_losses.max()))


def worst_shares(
    class_losses: NDArray[np.float64],
    share_bound: Callable[[NDArray[np.intp]], NDArray[np.float64]],
) -> NDArray[np.float64]:
    """Shares that give the j worst classes, for each j, at least their share of the population.

    For the classes in some order, ``share_bound`` bounds the share of the first, of the first two,
    and so on up to all but the last.
    """
    order = np.argsort(-class_losses, kind="stable")
    shares = np.empty(len(order))
    shares[order] = np.diff(np.maximum.accumulate(share_bound(order)), prepend=0, append=1)
    return shares


def pooled(
    means: NDArray[np.float64], shares: NDArray[np.float64], delta: float, n: float | None = None
) -> Curve:
    """The certificate from many small classes, whose ``means`` count as independent units.

    With ``n``, the shares are those of that many rows, and the bound is around the population's.
    """
    t, levels = anchored.anchors(len(means))
    levels = levels * (delta if n is None else delta / 2)
    bounds = []
    for anchor, level in zip(t, levels, strict=True):
        bound = betting(anchored.bent(means, anchor), shares, level)
        bounds.append(bound if n is None else chernoff(bound, n, level))
    return anchored.from_anchors(t, np.array(bounds))
