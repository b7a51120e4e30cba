"""Requirements, whether certificates meet them, and whether more rows would."""

import math
import re
from bisect import bisect_left
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from shiftcert.certificates.groups import Grouped
from shiftcert.certificates.paired import of_difference
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.metrics import METRICS, Metric

_WRITTEN = re.compile(
    r"(?:(?P<metric>[a-z][\w -]*?)\s*(?P<relation>[<>]=?|[≤≥])\s*)?"
    r"(?P<value>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)\s*(?P<percent>%?)"
)
# The multiples of the sample that are tried after a failure: up to a million, about 5% apart.
_GROWTHS = [2 ** (20 * step / 256) for step in range(1, 256)]


class Requirement(NamedTuple):
    """The metric must be certified no worse than ``value``."""

    metric: Metric
    value: float

    def check(self, *, on_difference: bool) -> None:
        """Refuse a value that is out of range, or that every model would meet."""
        metric, value = self
        if metric.cap is not None and value >= metric.cap:
            raise InputError(
                f"errors that are capped at {metric.cap:g} meet a requirement of {value:g} "
                "whatever the model does; set `cap=` well above it",
                option="cap",
            )
        low, high = of_difference(metric).bounds if on_difference else metric.bounds
        if not low <= value <= high:
            hint = "; write 15% as 0.15" if high == 1 < value else ""
            reason = f"`require={value:g}` is not between {low:g} and {high:g}{hint}"
            raise InputError(reason, option="require")


def parse_requirement(written: Any) -> tuple[str | None, float]:
    """The metric's name, if any, and the value in "0.1", "recall>=0.6" or "fpr <= 10%"."""
    match = _WRITTEN.fullmatch(str(written).strip().lower())
    if match is None:
        raise InputError(
            f"`require=` takes a finite number, or a metric, >= or <= and a number, not "
            f"{written!r}; a shell needs quotes around that",
            option="require",
        )
    value = float(Decimal(match["value"]).scaleb(-2 if match["percent"] else 0))
    if match["metric"] is None:
        return None, value
    name = re.sub("[ _]", "-", match["metric"])
    check_choice("metric", name, list(METRICS))
    if (match["relation"][0] in ">≥") != METRICS[name].higher_is_better:
        better = "higher" if METRICS[name].higher_is_better else "lower"
        wanted = f"{name}{relation(METRICS[name])}{value:g}"
        reason = f"a {better} {name} is better, so write `require={wanted}`"
        raise InputError(reason, option="require")
    return name, value


def relation(metric: Metric) -> str:
    return ">=" if metric.higher_is_better else "<="


@dataclass(frozen=True)
class Check:
    """One requirement, held against every group at one radius. It is true only if it passed."""

    certificates: Grouped
    value: float
    radius: float

    def __bool__(self) -> bool:
        return self.passed

    @property
    def metric(self) -> Metric:
        return self.certificates.pooled.metric

    @property
    def bound(self) -> float:
        """How bad the metric can get, in the worst group."""
        return self.certificates.worst(self.radius)

    @cached_property
    def failed(self) -> tuple[str, ...]:
        """The groups in which it is not certified."""
        groups = self.certificates.groups
        return tuple(name for name in groups if not groups[name].meets(self.value, self.radius))

    @property
    def passed(self) -> bool:
        return not self.failed

    @cached_property
    def max_radius(self) -> float | None:
        return self.certificates.max_radius(self.value)

    @property
    def broken_uncapped(self) -> float | None:
        """A group's error without its cap, if that breaks the requirement."""
        groups = self.certificates.groups.values()
        return next((each.uncapped for each in groups if each.breaks_uncapped(self.value)), None)

    @property
    def fails_for_sampling_alone(self) -> bool:
        if self.passed or self.broken_uncapped is not None:
            return False
        limit = self.certificates.limit(self.radius)
        return limit > self.value if self.metric.higher_is_better else limit < self.value

    def needed(self, count: int) -> int | None:
        """About how many rows or clusters, like these ``count``, would pass.

        None if no more are needed, or if no practical number would do.
        """
        if self._growth is None:
            return None
        step = 10 ** max(0, math.floor(math.log10(self._growth * count)) - 1)
        return math.ceil(self._growth * count / step) * step

    @cached_property
    def _growth(self) -> float | None:
        def passes(copies: float) -> bool:
            larger = (self.certificates.certify(group, copies) for group in self.failed)
            return all(each.meets(self.value, self.radius) for each in larger)

        if not self.fails_for_sampling_alone:
            return None
        first = bisect_left(_GROWTHS, True, key=passes)
        return _GROWTHS[first] if first < len(_GROWTHS) else None

    def to_dict(self) -> dict[str, Any]:
        pooled = self.certificates.pooled
        return {
            "metric": self.metric.name,
            "relation": relation(self.metric),
            "require": self.value,
            "radius": self.radius,
            "radius_scope": pooled.radius_scope,
            "estimate": pooled.estimate,
            "bound": self.bound,
            "passed": self.passed,
            "max_radius": self.max_radius,
            "rows_needed": self.needed(pooled.n),
            **({} if self.certificates.by is None else {"failed_groups": list(self.failed)}),
        }
