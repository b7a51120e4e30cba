"""The options that `certify_table` and `versus` share, checked before any data is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shiftcert.certificates.assessment import Assessment
from shiftcert.certificates.certificate import DEFAULT_RADII
from shiftcert.certificates.gate import Requirement, check
from shiftcert.certificates.groups import Certifier, Grouping
from shiftcert.certificates.plan import Plan
from shiftcert.errors import InputError
from shiftcert.radii import checked
from shiftcert.sample.evaluation import Evaluation
from shiftcert.sample.loading import ReadOptions, Sample
from shiftcert.sample.metrics import DEFAULT, Metric, configured


@dataclass(frozen=True)
class Question:
    """``metrics`` holds the main one first. Without ``radii``, the usual ones are tabulated."""

    metrics: Sequence[Metric]
    requirements: Sequence[Requirement]
    radii: Sequence[float]
    plan: Plan
    columns: Mapping[str, Any]
    reading: ReadOptions

    @classmethod
    def of(
        cls,
        *,
        metric: str | None = None,
        radius: Any = None,
        require: Any = None,
        confidence: float = 0.99,
        method: str = "sharp",
        shift: str = "any",
        shares: Any = None,
        by: str | Sequence[str] | None = None,
        segment: str | Sequence[str] | None = None,
        cluster: str | None = None,
        weight: str | None = None,
        threshold: float | None = None,
        prevalence: Sequence[float] | None = None,
        bounds: Sequence[float] | None = None,
        tolerance: float | None = None,
        cap: float | None = None,
        **reading: Any,
    ) -> "Question":
        requirements = [Requirement.parse(written) for written in listed(require)]
        named = [name for name in (metric, *(r.metric for r in requirements)) if name is not None]
        if metric is None and any(r.metric is None for r in requirements):
            named.insert(0, DEFAULT.name)
        metrics = configured(
            list(dict.fromkeys(named or [DEFAULT.name])),
            threshold=threshold,
            prevalence=prevalence,
            bounds=bounds,
            tolerance=tolerance,
            cap=cap,
        )
        if (shift == "mix") != bool(segment):
            raise InputError("`shift=mix` and `segment=` go together", option="segment")
        radii = listed(radius) or ([] if shares is None else [0.0])
        at_shares = not checked(radii).any()
        return cls(
            metrics,
            [Requirement(r.metric or metrics[0].name, r.value) for r in requirements],
            radii,
            Plan(confidence, method, shift, shares, at_shares),
            {
                "group": listed(by),
                "segment": listed(segment),
                "cluster": cluster,
                "weight": weight,
            },
            ReadOptions(**reading),
        )

    def evaluations(self, sample: Sample, *, labelled: bool, **more: Any) -> dict[str, Evaluation]:
        """Labels cost memory, so they are kept only where something needs them."""
        return {
            metric.name: sample.evaluation(
                metric,
                keep_labels=metric.by_class
                or self.plan.shift == "label"
                or (labelled and metric.of_classifier),
                **self.columns,
                **more,
            )
            for metric in self.metrics
        }

    def answer(
        self,
        evaluations: Sequence[Evaluation],
        certifiers: Mapping[str, Certifier],
        usual_radius: float,
    ) -> Assessment:
        """Certify each metric in each group, and check each requirement."""
        grouping = Grouping(evaluations[0].columns.get("group"), self.plan)
        metrics = {name: grouping.certify(certifier) for name, certifier in certifiers.items()}
        for each in metrics.values():
            checked(self.radii, each.pooled.radius_scope)
        radius = float(max(self.radii, default=usual_radius))
        checks = []
        for requirement in self.requirements:
            name = str(requirement.metric)
            requirement.check_range(metrics[name].pooled.bounds)
            checks.append(
                check(metrics[name], requirement.value, radius, certifiers[name], grouping)
            )
        roles: dict[str, dict[str, None]] = {}
        for role, columns in (item for each in evaluations for item in each.roles.items()):
            roles.setdefault(role, {}).update(dict.fromkeys(columns))
        return Assessment(
            metrics,
            checks,
            [float(each) for each in self.radii] or DEFAULT_RADII,
            radius,
            bool(self.radii),
            {role: tuple(columns) for role, columns in roles.items()},
            grouping,
        )


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return [value] if isinstance(value, str) or not hasattr(value, "__iter__") else list(value)
