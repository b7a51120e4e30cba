"""A certificate for each group of rows, such that all hold at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.certification import certificate_of, measured
from shiftcert.certificates.plan import Plan
from shiftcert.certificates.shifts import positions_by_group
from shiftcert.errors import InputError
from shiftcert.sample.classes import Coded, list_names
from shiftcert.sample.evaluation import Evaluation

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
        choose = min if self.pooled.higher_is_better else max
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
        radii = [certificate.max_radius(value) for certificate in self.groups.values()]
        return None if None in radii else min(radius or 0.0 for radius in radii)

    @property
    def notes(self) -> list[str]:
        """Each note once; one that is about some groups only names them."""
        groups_of: dict[str, list[str]] = {}
        for name, certificate in self.groups.items():
            for note in certificate.notes:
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


class Grouping:
    """The rows of each group, and the confidence at which each is certified."""

    def __init__(self, column: Coded | None, plan: Plan) -> None:
        self._whole = plan
        self.by = None if column is None else column.column
        self.rows: dict[str, Any] = {"": ALL_ROWS}
        if column is not None:
            members = positions_by_group(column.codes, len(column.names))
            self.rows = {
                name: at for name, at in zip(column.names, members, strict=True) if len(at)
            }
        self.plan = plan.split(len(self.rows))

    def certify(self, certifier: Certifier) -> Grouped:
        pooled = measured(certifier(ALL_ROWS, self._whole))
        if self.by is None:
            return Grouped(pooled, None, {"": pooled})
        groups = {}
        for name, rows in self.rows.items():
            try:
                groups[name] = certifier(rows, self.plan)
            except InputError as error:
                reason = f"in the group {name!r} of {self.by!r}, {error.reason}"
                raise InputError(reason, option=error.option) from error
        return Grouped(pooled, self.by, groups)
