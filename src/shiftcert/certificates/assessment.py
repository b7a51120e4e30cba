"""A sign-off: each metric's certificates, and the gate over all requirements."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.gate import Check
from shiftcert.certificates.groups import Grouped, Grouping


@dataclass(frozen=True, repr=False)
class Assessment:
    """The gate passes only if every requirement is certified in every group.

    A false pass needs a false requirement to be certified, so their number costs no confidence.

    Attributes:
        metrics: The certificates of each metric, the main one first.
        requirements: The check of each.
        radii: Those that are tabulated.
        radius: The one that is quoted and required. Bounds widen with the radius, so a
            requirement that holds at the largest one asked for holds at all of them.
        naive: The same metrics for the model that always predicts ``naive_answer``.
        roles: The columns that served as each thing, such as the "label".
    """

    metrics: Mapping[str, Grouped]
    requirements: Sequence[Check]
    radii: Sequence[float]
    radius: float
    radius_was_given: bool
    roles: Mapping[str, Sequence[str]]
    grouping: Grouping
    naive: Mapping[str, Grouped] = field(default_factory=dict)
    naive_answer: str | None = None

    @property
    def main(self) -> Grouped:
        return next(iter(self.metrics.values()))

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
        return _least([check.max_radius for check in self.requirements])

    @property
    def naive_passes(self) -> bool:
        """Whether the gate is so easy that a constant answer gets through."""
        return bool(self.requirements) and all(
            (naive := self.naive.get(check.metric)) is not None
            and all(cert.meets(check.value, self.radius) for cert in naive.groups.values())
            for check in self.requirements
        )

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.metrics.values() for note in each.notes))

    @property
    def naive_warning(self) -> str:
        return (
            f"Always predicting {self.naive_answer}, would meet these requirements too. "
            "Add one that a useful model alone can meet."
        )

    def checks_of(self, certificates: Grouped) -> list[Check]:
        return [check for check in self.requirements if check.certificates is certificates]

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        result = self.main.to_dict(self.radii)
        result |= {"notes": self.notes, "columns": {k: list(v) for k, v in self.roles.items()}}
        if not self.requirements:
            return result
        own = [check.value for check in self.checks_of(self.main)]
        for group in result.get("groups", ()):
            name = group["group"]
            group["passed"] = not any(name in check.failed for check in self.requirements)
            group["max_radius"] = _least(
                [c.certificates.groups[name].max_radius(c.value) for c in self.requirements]
            )
        return result | {
            "notes": [self.naive_warning] * self.naive_passes + self.notes,
            "require": own[0] if own else None,
            "require_radius": self.radius,
            "passed": self.passed,
            "max_radius": self.max_radius,
            "requirements": [check.to_dict() for check in self.requirements],
            "naive_passes": self.naive_passes,
        }


def _least(radii: Sequence[float | None]) -> float | None:
    known = [radius for radius in radii if radius is not None]
    return min(known) if known and len(known) == len(radii) else None
