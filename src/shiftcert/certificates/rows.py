"""Values as they were sampled: one by one, with weights, or in clusters."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import sharp, weighted
from shiftcert.bounds.means import one_clopper_pearson
from shiftcert.bounds.tally import rescaled
from shiftcert.bounds.worst_case import Curve
from shiftcert.certificates.plan import Plan

# Each anchor costs a pass over the units, and beyond this size more of them gain little.
_ANCHORS_AS_FOR = 256

Units = tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]


@dataclass(frozen=True, eq=False)
class Rows:
    """``groups`` holds each row's position in ``names``: its class or its segment."""

    values: NDArray
    bounds: tuple[float, float]
    binary: bool
    weights: NDArray[np.float64] | None = None
    clusters: NDArray[np.integer] | None = None
    groups: NDArray[np.integer] | None = None
    names: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.values)

    @property
    def plain(self) -> bool:
        """Whether the rows are independent and count the same."""
        return self.weights is None and self.clusters is None

    @cached_property
    def mean(self) -> float:
        """The weighted mean, as a share of the range."""
        low, high = self.bounds
        if self.weights is None:
            mean = self.values.mean(dtype=np.float64)
        else:
            mean = self.weights @ self.values / self.weights.sum()
        return float(np.clip((mean - low) / (high - low), 0, 1))

    @cached_property
    def unit_weights(self) -> NDArray[np.float64]:
        """The weight of each independent unit."""
        if self.clusters is not None:
            return np.bincount(self.clusters, self.weights).astype(np.float64, copy=False)
        return np.ones(len(self)) if self.weights is None else self.weights

    @property
    def effective_size(self) -> float:
        """How many equal, independent units would tell as much."""
        return float(self.unit_weights.sum() ** 2 / (self.unit_weights @ self.unit_weights))

    def take(self, chosen: Any) -> "Rows":
        arrays = {name: getattr(self, name) for name in ("values", "weights", "clusters", "groups")}
        taken: dict[str, Any] = {k: a[chosen] for k, a in arrays.items() if a is not None}
        if self.clusters is not None and 10 * len(taken["values"]) < len(self):
            taken["clusters"] = np.unique(taken["clusters"], return_inverse=True)[1]
        return replace(self, **taken)

    def reweighted(self, shares: NDArray[np.float64]) -> "Rows":
        """With weights that give each group that has rows its share."""
        assert self.groups is not None
        sizes = np.bincount(self.groups, self.weights, len(shares))
        factors = (shares / np.where(sizes > 0, sizes, 1))[self.groups]
        return replace(self, weights=factors if self.weights is None else factors * self.weights)

    def mean_bound(self, plan: Plan, *, flip: bool, anchor: float = 0, part: float = 1) -> float:
        """An upper bound on the mean of the value, or of one minus it, bent at an anchor."""
        miss = plan.miss * part
        if self.plain and self.binary:
            n = round(len(self) * plan.copies)
            return one_clopper_pearson(round(n * (1 - self.mean if flip else self.mean)), n, miss)
        values, weights, counts = self._entries
        values = 1 - values if flip else values
        values = sharp.bent(values, anchor) if anchor else values
        if self.clusters is None:
            form = weighted.chernoff if self.binary else weighted.betting
            return form(values, weights, miss, counts * plan.copies)
        sizes = self.unit_weights
        means = np.bincount(self.clusters, values * weights) / np.where(sizes > 0, sizes, 1)
        return weighted.betting(np.minimum(means, 1), sizes, miss, np.full(len(sizes), plan.copies))

    def anchored_bound(self, plan: Plan, *, flip: bool) -> Curve:
        """The sharp certificate, with a weighted mean at each anchor."""
        t, parts = sharp.anchors(int(min(self.effective_size, _ANCHORS_AS_FOR)))
        means = [
            self.mean_bound(plan, flip=flip, anchor=anchor, part=part)
            for anchor, part in zip(t, parts, strict=True)
        ]
        return sharp.from_anchors(t, np.array(means))

    @cached_property
    def _entries(self) -> Units:
        """Values in [0, 1], weights and counts. Many soft rows are merged once, for all anchors."""
        values, ones = rescaled(self.values, self.bounds), np.ones(len(self))
        weights = ones if self.weights is None else self.weights
        if self.binary or self.clusters is not None:
            return values, weights, ones
        return weighted.merged(values, weights / weights.max(), ones)
