"""A certificate for each group of rows, such that all hold at once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.constructions import certificate_of, check_measured
from shiftcert.certificates.plan import Plan
from shiftcert.certificates.sample import positions_by_group
from shiftcert.errors import InputError
from shiftcert.evaluation.classes import list_names
from shiftcert.evaluation.evaluation import Evaluation

# Certifies the rows at some positions, or all of them.
Certifier = Callable[[Any, Plan], Certificate]
ALL_ROWS = slice(None)


def certifier_of(evaluation: Evaluation) -> Certifier:
    return lambda rows, plan: certificate_of(evaluation.take(rows), plan)


@dataclass(frozen=True)
class Grouped:
    """One metric's certificates. Without a column ``by``, ``groups`` holds just ``pooled``."""

    pooled: Certificate
    by: str | None
    groups: Mapping[str, Certificate]

    def worst_group(self, radius: float) -> str:
        choose = min if self.pooled.metric.higher_is_better else max
        return choose(self.groups, key=lambda name: self.groups[name].worst(radius))

    def worst(self, radius: float) -> float:
        """How bad the metric can get in any group."""
        return self.groups[self.worst_group(radius)].worst(radius)

    def lower(self, radius: float) -> float:
        return min(certificate.lower(radius) for certificate in self.groups.values())

    def upper(self, radius: float) -> float:
        return max(certificate.upper(radius) for certificate in self.groups.values())

    def max_radius(self, value: float) -> float | None:
        """How far every group is certified no worse than ``value``; None if one is not at all."""
        return least_radius([each.max_radius(value) for each in self.groups.values()])

    @property
    def notes(self) -> list[str]:
        """Each note once; one that is about some groups only names them."""
        groups_of: dict[str, list[str]] = {}
        for name, certificate in self.groups.items():
            for note in dict.fromkeys(certificate.notes):
                groups_of.setdefault(note, []).append(name)
        return [
            note if len(names) == len(self.groups) else f"{list_names(names)}: {note}"
            for note, names in groups_of.items()
        ]

    def to_dict(self, radii: Sequence[float]) -> dict[str, Any]:
        """With groups, the top level's bounds are the widest of theirs."""
        result = self.pooled.to_dict(radii)
        if self.by is not None:
            groups = [{"group": name, **cert.to_dict(radii)} for name, cert in self.groups.items()]
            for index, row in enumerate(result["bounds"]):
                row["lower"] = min(group["bounds"][index]["lower"] for group in groups)
                row["upper"] = max(group["bounds"][index]["upper"] for group in groups)
            result |= {"by": self.by, "groups": groups}
        return result


@dataclass(frozen=True)
class Grouping:
    """The positions of each group's rows. Without a column ``by``, one group has all rows."""

    by: str | None
    rows: Mapping[str, Any]

    @classmethod
    def of(cls, evaluation: Evaluation, columns: Sequence[str]) -> "Grouping":
        if not columns:
            return cls(None, {"": ALL_ROWS})
        names = evaluation.names("group")
        members = positions_by_group(evaluation.codes("group"), len(names))
        rows = {name: at for name, at in zip(names, members, strict=True) if len(at)}
        return cls(" × ".join(columns), rows)

    def plan_for_each(self, plan: Plan) -> Plan:
        return plan.split(len(self.rows))

    def certify(self, certifier: Certifier, plan: Plan) -> Grouped:
        pooled = certifier(ALL_ROWS, plan)
        check_measured(pooled)
        if self.by is None:
            return Grouped(pooled, None, {"": pooled})
        groups = {}
        for name, rows in self.rows.items():
            with self.naming(name):
                groups[name] = certifier(rows, self.plan_for_each(plan))
        return Grouped(pooled, self.by, groups)

    @contextmanager
    def naming(self, group: str) -> Iterator[None]:
        """Say which group an error is about."""
        try:
            yield
        except InputError as error:
            if self.by is None:
                raise
            reason = f"in the group {group!r} of {self.by!r}, {error.reason}"
            raise InputError(reason, option=error.option) from error


def least_radius(radii: Sequence[float | None]) -> float | None:
    """None, which says that something fails even without drift, is less than any radius."""
    known = [radius for radius in radii if radius is not None]
    return min(known) if known and len(known) == len(radii) else None
