"""Values as they were sampled: one by one, with weights, or in clusters."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds import ratio, sharp
from shiftcert.bounds.means import clopper_pearson
from shiftcert.bounds.tally import rescaled
from shiftcert.bounds.worst_case import Curve
from shiftcert.certificates.plan import Plan
from shiftcert.errors import InputError

FEWEST_FOR_NORMAL = 20
# Each anchor costs a pass over the rows, and beyond this many clusters more anchors gain little.
_ANCHORS_AS_FOR = 256


@dataclass(frozen=True, eq=False)
class Sample:
    """A row with a weight and no cluster is a cluster of one.

    Attributes:
        binary: Whether a value can only be one of the two ``bounds``.
        weights: All above 0.
        groups: Each row's position in ``names``: its class or its segment.
        shares: The shares of those groups, if the user stated them.
    """

    values: NDArray
    bounds: tuple[float, float]
    binary: bool
    weights: NDArray[np.float64] | None = None
    clusters: NDArray[np.integer] | None = None
    groups: NDArray[np.integer] | None = None
    names: tuple[str, ...] = ()
    shares: NDArray[np.float64] | None = None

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
    def cluster_sizes(self) -> NDArray[np.float64]:
        """The rows, or the weight, of each cluster that has any."""
        return self._all_sizes[self._all_sizes > 0]

    @cached_property
    def group_sizes(self) -> NDArray:
        """The rows, or the weight, of each group."""
        assert self.groups is not None
        return np.bincount(self.groups, self.weights, len(self.names))

    def take(self, chosen: Any) -> "Sample":
        """The rows chosen by a mask or by positions."""
        arrays = {name: getattr(self, name) for name in ("values", "weights", "clusters", "groups")}
        taken: dict[str, Any] = {k: a[chosen] for k, a in arrays.items() if a is not None}
        if self.weights is not None:
            # These rows may all be so light that sums of their weights would lose digits.
            taken["weights"] = taken["weights"] / taken["weights"].max(initial=0)
        return replace(self, **taken)

    def of_events(self, happened: NDArray[np.bool_]) -> "Sample":
        """The same rows, with the value 1 where something happened and 0 elsewhere."""
        return replace(self, values=happened.view(np.uint8), bounds=(0.0, 1.0), binary=True)

    def at_stated_shares(self) -> "Sample":
        """With weights that give each group that has rows its stated share, if there is one."""
        if self.shares is None or not self.shares @ self.group_sizes:
            return self
        own = 1.0 if self.weights is None else self.weights
        return replace(self, weights=own / self.group_sizes[self.groups] * self.shares[self.groups])

    def mean_bound(self, plan: Plan, *, flip: bool = False) -> float:
        """An upper bound on the mean of the value, or of one minus it.

        Plain rows must be binary: `sharp.from_sample` serves the others.
        """
        if not len(self):
            return 1.0
        if self.plain:
            n = round(len(self) * plan.copies)
            hits = round(n * (1 - self.mean if flip else self.mean))
            return float(clopper_pearson(hits, n, plan.delta))
        return self._ratio_bound(self._losses(flip), plan, plan.delta)

    def anchored_bound(self, plan: Plan, *, flip: bool) -> Curve:
        """The sharp certificate, with a bound on a ratio at each anchor."""
        # The sizes may depend on the values, so only their number may choose the anchors.
        t, parts = sharp.anchors(min(len(self.cluster_sizes), _ANCHORS_AS_FOR))
        if plan.approximate:
            # An approximation speaks of one radius at a time, and so of the anchors around it.
            parts = np.ones(len(t))
        losses = self._losses(flip)
        means = [
            self._ratio_bound(sharp.bent(losses, anchor), plan, plan.delta * part)
            for anchor, part in zip(t, parts, strict=True)
        ]
        return sharp.from_anchors(t, np.array(means))

    def _losses(self, flip: bool) -> NDArray[np.float64]:
        losses = rescaled(self.values, self.bounds)
        return 1 - losses if flip else losses

    def _ratio_bound(self, losses: NDArray[np.float64], plan: Plan, delta: float) -> float:
        sizes = self.cluster_sizes
        means = np.minimum(1, self._by_cluster(losses)[self._all_sizes > 0] / sizes)
        if not plan.approximate:
            return ratio.betting(means, sizes, delta, plan.copies)
        units = "rows" if self.clusters is None else "clusters"
        if len(sizes) < FEWEST_FOR_NORMAL:
            cause = f"needs {FEWEST_FOR_NORMAL} {units} that bear on the metric, not {len(sizes)}"
        elif np.ptp(means) < 1e-12:
            cause = f"cannot tell the sampling error, as all {units} have the same value"
        else:
            return ratio.normal(means, sizes, delta, plan.copies)
        raise InputError(f"the normal approximation {cause}; use `method=sharp`", option="method")

    @cached_property
    def _all_sizes(self) -> NDArray[np.float64]:
        """Also of the clusters that have none of these rows."""
        return self._by_cluster(np.ones(len(self)))

    def _by_cluster(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        weighted = values if self.weights is None else values * self.weights
        if self.clusters is None:
            return weighted
        return np.bincount(self.clusters, weighted).astype(np.float64, copy=False)


def positions_by_group(codes: NDArray[np.integer] | None, size: int) -> list[NDArray[np.intp]]:
    assert codes is not None
    ends = np.cumsum(np.bincount(codes, minlength=size))
    return np.split(np.argsort(codes, kind="stable"), ends[:-1])
