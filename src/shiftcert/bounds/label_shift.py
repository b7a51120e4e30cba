"""Certificates for a shift in the shares of classes, or of any other groups of rows."""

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
    losses: Tally, n_classes: int, miss: float, *, sharp: bool, binary: bool
) -> NDArray[np.float64]:
    """Upper bounds on all classes' mean losses at once; the classes with rows share ``miss``."""
    present, groups = np.unique(losses.groups, return_inverse=True)
    rows = np.bincount(groups, losses.counts)
    totals = np.bincount(groups, losses.counts * losses.high)
    each = miss / len(present)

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
    class_losses: NDArray[np.float64], rows: NDArray, miss: float, squares: float | None = None
) -> NDArray[np.float64]:
    """Shares that give the j worst classes, for each j, at least their share of the population.

    ``rows`` counts independent rows or, with ``squares``, weighs units whose shares of the whole
    weight have that sum of squares.
    """
    order = np.argsort(-class_losses, kind="stable")
    worst, n, size = np.cumsum(rows[order])[:-1], rows.sum(), len(rows)
    if squares is None:
        most = clopper_pearson(worst, n, miss / max(size - 1, 1))
    else:
        most = np.minimum(1, worst / n + np.sqrt(squares * (size * np.log(2) - np.log(miss)) / 2))
    shares = np.empty(size)
    shares[order] = np.diff(most, prepend=0, append=1)
    return shares


def pooled(
    means: NDArray[np.float64], shares: NDArray[np.float64], miss: float, n: float | None = None
) -> Curve:
    """The certificate from many small classes, whose ``means`` count as independent units.

    With ``n``, the shares are those of that many rows, and the bound is around the population's.
    """
    t, levels = anchored.anchors(len(means))
    levels = levels * (miss if n is None else miss / 2)
    bounds = []
    for anchor, level in zip(t, levels, strict=True):
        bound = betting(anchored.bent(means, anchor), shares, level)
        bounds.append(bound if n is None else chernoff(bound, n, level))
    return anchored.from_anchors(t, np.array(bounds))
