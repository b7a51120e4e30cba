"""Requirements, whether certificates meet them, and whether more rows would."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import Any

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.groups import Certifier, Grouped, Grouping
from shiftcert.certificates.plan import Plan
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.metrics import METRICS, Metric

_WRITTEN = re.compile(
    r"(?:(?P<metric>[a-z][\w -]*?)\s*(?P<relation>[<>]=?|[≤≥])\s*)?"
    r"(?P<value>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)\s*(?P<percent>%?)"
)
_MOST_DOUBLINGS, _BISECTIONS = 20, 8


@dataclass(frozen=True)
class Requirement:
    """The metric must be certified no worse than ``value``. Without a name, it is the main one."""

    metric: str | None
    value: float

    @classmethod
    def parse(cls, written: Any) -> "Requirement":
        """A number, or text such as "0.1", "recall>=0.6" or "fpr <= 10%"."""
        if isinstance(written, Real) and not isinstance(written, bool) and math.isfinite(written):
            return cls(None, float(written))
        match = _WRITTEN.fullmatch(str(written).strip().lower())
        if match is None or not math.isfinite(float(match["value"])):
            raise InputError(
                f"`require=` takes a finite number, or a metric, >= or <= and a number, not "
                f"{written!r}; a shell needs quotes around that",
                option="require",
            )
        value = float(Decimal(match["value"]).scaleb(-2 if match["percent"] else 0))
        if match["metric"] is None:
            return cls(None, value)
        name = re.sub("[ _]", "-", match["metric"])
        check_choice("metric", name, list(METRICS))
        if (match["relation"][0] in ">≥") != METRICS[name].higher_is_better:
            better = "higher" if METRICS[name].higher_is_better else "lower"
            wanted = f"{name}{relation(METRICS[name])}{value:g}"
            reason = f"a {better} {name} is better, so write `require={wanted}`"
            raise InputError(reason, option="require")
        return cls(name, value)

    def check_range(self, bounds: tuple[float, float]) -> None:
        low, high = bounds
        if not low <= self.value <= high:
            hint = "; write 15% as 0.15" if high == 1 < self.value else ""
            reason = f"`require={self.value:g}` is not between {low:g} and {high:g}{hint}"
            raise InputError(reason, option="require")

    def check_can_fail(self, metric: Metric) -> None:
        if metric.cap is not None and self.value >= metric.cap:
            raise InputError(
                f"errors that are capped at {metric.cap:g} meet a requirement of {self.value:g} "
                "whatever the model does; set `cap=` well above it",
                option="cap",
            )


def relation(metric: Metric) -> str:
    return ">=" if metric.higher_is_better else "<="


@dataclass(frozen=True)
class Check:
    """One requirement, held against every group at one radius.

    Attributes:
        failed: The groups in which it is not certified.
        growth: After a failure, about how many times these rows would pass if they looked the
            same; None if no number would.
    """

    certificates: Grouped
    value: float
    radius: float
    failed: tuple[str, ...]
    max_radius: float | None
    growth: float | None

    @property
    def metric(self) -> Metric:
        return self.certificates.pooled.metric

    @property
    def bound(self) -> float:
        """How bad the metric can get, in the worst group."""
        return self.certificates.worst(self.radius)

    @property
    def passed(self) -> bool:
        return not self.failed

    @property
    def limit(self) -> float:
        """How bad the metric could get without any sampling error, in the worst group."""
        choose = min if self.metric.higher_is_better else max
        return choose(each.limit(self.radius) for each in self.certificates.groups.values())

    @property
    def broken_uncapped(self) -> float | None:
        """A group's error without its cap, if that breaks the requirement."""
        groups = self.certificates.groups.values()
        return next((each.uncapped for each in groups if each.breaks_uncapped(self.value)), None)

    @property
    def fails_for_sampling_alone(self) -> bool:
        if self.passed or self.broken_uncapped is not None:
            return False
        return self.limit > self.value if self.metric.higher_is_better else self.limit < self.value

    @property
    def rows_needed(self) -> int | None:
        return (
            None if self.growth is None else _two_digits(self.growth * self.certificates.pooled.n)
        )

    @property
    def clusters_needed(self) -> int | None:
        clusters = self.certificates.pooled.clusters
        return None if self.growth is None or not clusters else _two_digits(self.growth * clusters)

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
            "rows_needed": self.rows_needed,
            **({} if self.certificates.by is None else {"failed_groups": list(self.failed)}),
        }


def check(
    certificates: Grouped,
    value: float,
    radius: float,
    certifier: Certifier,
    grouping: Grouping,
    plan: Plan,
) -> Check:
    """Hold the certificates against a value. The rest is how they were made."""
    failed = {n: cert for n, cert in certificates.groups.items() if not cert.meets(value, radius)}
    result = Check(certificates, value, radius, tuple(failed), certificates.max_radius(value), None)
    if not result.fails_for_sampling_alone:
        return result
    neediest = max(failed, key=lambda name: _rough_growth(failed[name], value, radius))
    rows, each = grouping.rows[neediest], grouping.plan_for_each(plan)

    low, high = 0.0, float(_MOST_DOUBLINGS)
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        larger = certifier(rows, replace(each, copies=2**middle))
        low, high = (low, middle) if larger.meets(value, radius) else (middle, high)
    return replace(result, growth=2**high if high < _MOST_DOUBLINGS else None)


def _rough_growth(certificate: Certificate, value: float, radius: float) -> float:
    """The sampling cost falls about as 1/√n, and the limit not at all."""
    parts = certificate.breakdown(radius)
    room = parts.limit - value if certificate.metric.higher_is_better else value - parts.limit
    return (parts.sampling_cost / room) ** 2 if room > 0 else math.inf


def _two_digits(count: float) -> int:
    step = 10 ** max(0, math.floor(math.log10(count)) - 1)
    return math.ceil(count / step) * step
