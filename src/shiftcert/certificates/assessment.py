"""Each metric's certificates, and the gate over all requirements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.gate import Check
from shiftcert.certificates.groups import Grouped, least_radius
from shiftcert.certificates.plan import Plan
from shiftcert.evaluation.metrics import Metric


@dataclass(frozen=True)
class Setting:
    """What an answer rests on: the table's columns, and what the user stated or left open.

    Attributes:
        positive: The class that a rate counts.
        score_of: The class that the scores speak for.
        roles: The columns that served as each thing, such as the "label".
        unused: The other columns.
        radii: Those that are tabulated.
        radius: The one that is quoted and required.
        may_hide_clusters: Whether columns are unused, and nobody said which rows are related.
    """

    n: int
    clusters: int | None
    positive: str | None
    score_of: str | None
    roles: Mapping[str, Sequence[str]]
    unused: Sequence[str]
    plan: Plan
    radii: Sequence[float]
    radius: float
    may_hide_clusters: bool

    @property
    def columns(self) -> dict[str, list[str]]:
        return {role: list(names) for role, names in self.roles.items()}


@dataclass(frozen=True, repr=False, kw_only=True)
class Assessment:
    """The gate passes only if every requirement is certified in every group.

    A false pass needs a false requirement to be certified, so their number costs no confidence.

    Attributes:
        metric: The main one: that which was asked for, or else the first that is required.
        certificates: Those of each metric, by its name.
        requirements: The check of each.
        naive_answer: A constant prediction that would meet the requirements too, if there is one.
    """

    metric: Metric
    setting: Setting
    certificates: Mapping[str, Grouped]
    requirements: Sequence[Check]
    naive_answer: str | None = None

    @property
    def main(self) -> Grouped:
        return self.certificates[self.metric.name]

    @property
    def certificate(self) -> Certificate:
        """The main metric's, for all rows together."""
        return self.main.pooled

    @property
    def groups(self) -> Mapping[str, Certificate]:
        """The main metric's certificate for each group, if there are groups."""
        return {} if self.main.by is None else self.main.groups

    @property
    def passed(self) -> bool | None:
        """None if nothing is required."""
        return all(check.passed for check in self.requirements) if self.requirements else None

    @property
    def max_radius(self) -> float | None:
        """How far all requirements are certified; None if one is not, even without drift."""
        return least_radius([check.max_radius for check in self.requirements])

    @property
    def notes(self) -> list[str]:
        notes = (note for each in self.certificates.values() for note in each.notes)
        return list(dict.fromkeys(notes))

    def checks_of(self, certificates: Grouped) -> list[Check]:
        return [check for check in self.requirements if check.certificates is certificates]

    def to_frame(self) -> pl.DataFrame:
        """A row for each metric, group and radius. Without groups, ``group`` is null."""
        rows = [
            {
                "metric": name,
                "group": None if grouped.by is None else group,
                "n": certificate.n,
                "estimate": certificate.estimate,
                "radius": radius,
                "lower": certificate.lower(radius),
                "upper": certificate.upper(radius),
            }
            for name, grouped in self.certificates.items()
            for group, certificate in grouped.groups.items()
            for radius in self.setting.radii
        ]
        return pl.DataFrame(rows, schema_overrides={"group": pl.String}).fill_nan(None)

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        result = self.main.to_dict(self.setting.radii)
        result |= {"notes": self.notes, "columns": self.setting.columns}
        if not self.requirements:
            return result
        for group in result.get("groups", ()):
            name = group["group"]
            group["passed"] = not any(name in check.failed for check in self.requirements)
            group["max_radius"] = least_radius(
                [c.certificates.groups[name].max_radius(c.value) for c in self.requirements]
            )
        own = self.checks_of(self.main)
        return result | {
            "require": own[0].value if own else None,
            "require_radius": self.setting.radius,
            "passed": self.passed,
            "max_radius": self.max_radius,
            "requirements": [check.to_dict() for check in self.requirements],
            "naive_passes": self.naive_answer is not None,
        }
