"""The options that `certify_table` and `versus` share, checked before any data is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from shiftcert.api.assumptions import check_stated
from shiftcert.certificates.assessment import Setting
from shiftcert.certificates.certificate import DEFAULT_RADII
from shiftcert.certificates.gate import Check, Requirement, parse_requirement
from shiftcert.certificates.groups import Grouped
from shiftcert.certificates.plan import Plan
from shiftcert.errors import InputError
from shiftcert.evaluation.metrics import DEFAULT, Metric, configured
from shiftcert.evaluation.predictions import Predictions
from shiftcert.radii import checked
from shiftcert.readers import ReadKeywords, ReadOptions, read_predictions

AUTO = "auto"
_SETTINGS = ("threshold", "prevalence", "bounds", "tolerance", "cap")


class QuestionKeywords(ReadKeywords, total=False):
    """The options of ``shiftcert certify``, without their dashes. docs/reference.md lists them."""

    metric: str | None
    radius: float | Sequence[float] | None
    require: float | str | Sequence[float | str] | None
    confidence: float
    method: str
    shift: str
    shares: Mapping[Any, float] | Sequence[float] | None
    by: str | Sequence[str] | None
    segment: str | Sequence[str] | None
    cluster: str | Literal[False] | None
    weight: str | Literal[False] | None
    threshold: float | Literal["auto"] | None
    prevalence: Sequence[float] | None
    bounds: Sequence[float] | None
    tolerance: float | None
    cap: float | None


@dataclass(frozen=True)
class Question:
    """``metrics`` holds the main one first, and ``radii`` those that the user gave."""

    metrics: Sequence[Metric]
    requirements: Sequence[Requirement]
    radii: Sequence[float]
    plan: Plan
    searches_threshold: bool
    by: Sequence[str]
    segment: Sequence[str]
    cluster: str | Literal[False] | None
    weight: str | Literal[False] | None
    reading: ReadOptions

    @classmethod
    def of(cls, keywords: QuestionKeywords, *, on_difference: bool = False) -> "Question":
        if unknown := keywords.keys() - QuestionKeywords.__optional_keys__:
            raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
        given: dict[str, Any] = dict(keywords)
        settings = {name: given.get(name) for name in _SETTINGS}
        check_one_decision(settings["threshold"], given)
        searches = isinstance(settings["threshold"], str) and settings["threshold"] == AUTO
        if searches:
            settings["threshold"] = None
        metrics, requirements = metrics_and_requirements(
            given.get("metric"), given.get("require"), on_difference=on_difference, **settings
        )
        radii = listed(given.get("radius"))
        only_zero = not checked(radii).any() and (bool(radii) or given.get("shares") is not None)
        chosen = {k: given[k] for k in ("confidence", "method", "shift", "shares") if k in given}
        plan = Plan(**chosen, without_drift=only_zero)
        reading = {name: given[name] for name in given.keys() & ReadKeywords.__optional_keys__}
        return cls(
            metrics,
            requirements,
            radii,
            plan,
            searches,
            listed(given.get("by")),
            listed(given.get("segment")),
            _column(given.get("cluster")),
            _column(given.get("weight")),
            ReadOptions(**reading),
        )

    @property
    def radius(self) -> float:
        """A gate's. Bounds widen with the radius, so what holds at the largest holds at all."""
        return max(map(float, self.radii))

    def read(self, data: Any, **changes: Any) -> Predictions:
        """Read the table once, for all metrics. ``changes`` are keywords of `read_predictions`."""
        arguments: dict[str, Any] = {
            "options": self.reading,
            "metrics": self.metrics,
            "needs_labels": True,
            "all_outputs": self.plan.shift == "label" and not self.metrics[0].of_classifier,
            "by": self.by,
            "segment": self.segment,
            "cluster": self.cluster,
            "weight": self.weight,
            # A gate asks these together with all else that it needs.
            "defer_questions": bool(self.requirements),
        }
        return read_predictions(data, **arguments | changes)

    def check_stated(self, tables: Sequence[Predictions], unused: Sequence[str]) -> None:
        """Refuse a gate that would take an assumption from a default."""
        if self.requirements:
            # A search takes no threshold from a default.
            required = [] if self.searches_threshold else [r.metric for r in self.requirements]
            radius, cluster = bool(self.radii), self.cluster is not None
            check_stated(tables, required, radius=radius, cluster=cluster, unused=unused)

    def setting(
        self,
        table: Predictions,
        roles: Mapping[str, Sequence[str]],
        unused: Sequence[str],
        usual_radius: float,
    ) -> Setting:
        """``usual_radius`` is quoted where the user gave none, and so nothing is required."""
        radii = [0.0] if self.plan.without_drift else [float(radius) for radius in self.radii]
        counts_positive = any(metric.counts_positive for metric in self.metrics)
        return Setting(
            n=len(table),
            clusters=table.rows["cluster"].n_unique() if "cluster" in table.rows else None,
            positive=table.positive if counts_positive else None,
            score_of=table.score_of,
            roles=roles,
            unused=unused,
            plan=self.plan,
            radii=radii or DEFAULT_RADII,
            radius=max(radii, default=usual_radius),
            may_hide_clusters=bool(unused) and self.cluster is None,
        )

    def checks(self, certificates: Mapping[str, Grouped]) -> list[Check]:
        """Hold each requirement against the certificates of its metric."""
        for each in certificates.values():
            checked(self.radii, each.pooled.radius_scope)
        return [
            Check(certificates[metric.name], value, self.radius)
            for metric, value in self.requirements
        ]


def check_one_decision(threshold: float | str | None, reading: Mapping[str, Any]) -> None:
    """A top score needs its predictions, whatever the threshold."""
    if threshold is not None and reading.get("prediction") and not reading.get("top_score"):
        reason = "`threshold=` would overrule the decisions in `prediction=`; give only one"
        raise InputError(reason, option="threshold")


def metrics_and_requirements(
    metric: str | None, require: Any, *, on_difference: bool = False, **settings: Any
) -> tuple[list[Metric], list[Requirement]]:
    """The metrics that are asked for, the main one first, and the requirements on them."""
    written = [parse_requirement(each) for each in listed(require)]
    named = [name for name, _ in written if name is not None]
    if metric is None:
        metric = named[0] if named and len(named) == len(written) else DEFAULT.name
    metrics = configured(list(dict.fromkeys([metric, *named])), **settings)
    by_name = {each.name: each for each in metrics}
    requirements = [Requirement(by_name[name or metric], value) for name, value in written]
    for requirement in requirements:
        requirement.check(on_difference=on_difference)
    return metrics, requirements


def _column(given: Any) -> Any:
    """An empty list, as from a blank configuration, does not state that there is no column."""
    return given if listed(given) else None


def listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return [value] if isinstance(value, str) or not hasattr(value, "__iter__") else list(value)
