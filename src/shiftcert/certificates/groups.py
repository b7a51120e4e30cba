"""A certificate for each group of rows, such that all hold at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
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


def rows_by_group(evaluation: Evaluation) -> dict[str, Any]:
    """The positions of each group's rows. Without groups, one without a name has all rows."""
    names = evaluation.names("group")
    if not names:
        return {"": ALL_ROWS}
    members = positions_by_group(evaluation.codes("group"), len(names))
    return {name: rows for name, rows in zip(names, members, strict=True) if len(rows)}


class Grouped:
    """One metric's certificates.

    Attributes:
        by: The columns that make the groups, if there are any.
        pooled: The certificate for all rows together.
        groups: That of each group. Without ``by``, it holds just ``pooled``.
    """

    def __init__(
        self, certifier: Certifier, rows: Mapping[str, Any], by: Sequence[str], plan: Plan
    ) -> None:
        self._certifier, self._rows, self._plan = certifier, rows, plan.split(len(rows))
        self.by = " × ".join(by) or None
        self.pooled = certifier(ALL_ROWS, plan)
        check_measured(self.pooled)
        self.groups = {name: self.certify(name) if by else self.pooled for name in rows}

    def certify(self, group: str, copies: float = 1.0) -> Certificate:
        """A group's certificate, as if it had so many times its rows."""
        try:
            return self._certifier(self._rows[group], replace(self._plan, copies=copies))
        except InputError as error:
            reason = f"in the group {group!r} of {self.by!r}, {error.reason}"
            raise InputError(reason, option=error.option) from error

    def worst_group(self, radius: float) -> str:
        choose = min if self.pooled.metric.higher_is_better else max
        return choose(self.groups, key=lambda name: self.groups[name].worst(radius))

    def worst(self, radius: float) -> float:
        """How bad the metric can get in any group."""
        return self.groups[self.worst_group(radius)].worst(radius)

    def limit(self, radius: float) -> float:
        """How bad it could get without any sampling error."""
        choose = min if self.pooled.metric.higher_is_better else max
        return choose(each.limit(radius) for each in self.groups.values())

    def lower(self, radius: float) -> float:
        return min(each.lower(radius) for each in self.groups.values())

    def upper(self, radius: float) -> float:
        return max(each.upper(radius) for each in self.groups.values())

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
        if self.by is None:
            return result
        bounds = [{"radius": r, "lower": self.lower(r), "upper": self.upper(r)} for r in radii]
        groups = [{"group": name, **each.to_dict(radii)} for name, each in self.groups.items()]
        return result | {"bounds": bounds, "by": self.by, "groups": groups}


def least_radius(radii: Sequence[float | None]) -> float | None:
    """None, which says that something fails even without drift, is less than any radius."""
    known = [radius for radius in radii if radius is not None]
    return min(known) if known and len(known) == len(radii) else None
