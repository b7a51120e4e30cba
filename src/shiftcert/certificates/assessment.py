"""What ``certify`` finds: a certificate for each group, and whether a requirement is met."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from shiftcert.certificates.certificate import DEFAULT_RADII, Certificate
from shiftcert.certificates.certification import certify_evaluation
from shiftcert.errors import InputError
from shiftcert.sample.classes import list_names
from shiftcert.sample.evaluation import Evaluation

# Quoted, and required, where the user names no radius. docs/choosing-a-radius.md says why.
USUAL_RADIUS = 0.1


@dataclass(frozen=True)
class Assessment:
    """Without groups, ``certificates`` holds just ``pooled``. With them, only theirs are quoted.

    Attributes:
        radius: The one that is quoted and required. Bounds widen with the radius, so a
            requirement that holds at the largest one asked for holds at all of them.
    """

    pooled: Certificate
    by: str | None
    certificates: dict[str, Certificate]
    radii: Sequence[float]
    radius: float
    radius_was_given: bool
    required: float | None

    def bound(self, certificate: Certificate, radius: float) -> float:
        """How bad the metric can get."""
        return float(getattr(certificate, certificate.worse_side)(radius))

    def worst_group(self, radius: float) -> str:
        """The name of the group with the worst bound."""
        choose = min if self.pooled.higher_is_better else max
        return choose(self.certificates, key=lambda n: self.bound(self.certificates[n], radius))

    def meets(self, certificate: Certificate) -> bool:
        """Whether one certificate meets the requirement."""
        assert self.required is not None
        bound = self.bound(certificate, self.radius)
        return bound >= self.required if certificate.higher_is_better else bound <= self.required

    @property
    def passed(self) -> bool | None:
        """Whether every group meets the requirement; None if there is none."""
        return None if self.required is None else all(map(self.meets, self.certificates.values()))

    @cached_property
    def max_radii(self) -> dict[str, float | None]:
        """How far each group meets the requirement; None if it fails without any drift."""
        assert self.required is not None
        return {name: cert.max_radius(self.required) for name, cert in self.certificates.items()}

    @property
    def max_radius(self) -> float | None:
        """How far all groups meet the requirement."""
        radii = [radius for radius in self.max_radii.values() if radius is not None]
        return min(radii) if len(radii) == len(self.certificates) else None

    @property
    def notes(self) -> list[str]:
        """Each note once; one that is about some groups only names them."""
        groups_of: dict[str, list[str]] = {}
        for name, certificate in self.certificates.items():
            for note in certificate.notes:
                groups_of.setdefault(note, []).append(name)
        return [
            note if len(names) == len(self.certificates) else f"{list_names(names)}: {note}"
            for note, names in groups_of.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        """The JSON of ``certify``. With groups, the top level's bounds are the worst of theirs."""
        groups = {name: cert.to_dict(self.radii) for name, cert in self.certificates.items()}
        result = self.pooled.to_dict(self.radii)
        result["notes"] = self.notes
        for index, row in enumerate(result["bounds"]):
            row["lower"] = min(group["bounds"][index]["lower"] for group in groups.values())
            row["upper"] = max(group["bounds"][index]["upper"] for group in groups.values())
        if self.required is not None:
            result |= {"require": self.required, "require_radius": self.radius}
            result |= {"passed": self.passed, "max_radius": self.max_radius}
            for name, group in groups.items():
                group["passed"] = self.meets(self.certificates[name])
                group["max_radius"] = self.max_radii[name]
        if self.by is not None:
            result["by"] = self.by
            result["groups"] = [{"group": name, **group} for name, group in groups.items()]
        return result


def assess(
    evaluation: Evaluation,
    *,
    by: str | None,
    groups: Iterable[tuple[str, Any]],
    radii: Sequence[float] | None,
    required: float | None,
    confidence: float,
    method: str,
    shift: str,
) -> Assessment:
    """Certify the rows, or each of the named sets of rows, so that all hold at once."""
    low, high = evaluation.bounds
    if required is not None and not low <= required <= high:
        hint = "; write 15% as 0.15" if high == 1 < required else ""
        raise InputError(f"--require {required:g} is not between {low:g} and {high:g}{hint}")
    certify = partial(certify_evaluation, method=method, shift=shift)
    pooled = certify(evaluation, confidence=confidence)
    parts = {name: evaluation.take(rows) for name, rows in groups}
    certificates = {} if parts else {"": pooled}
    for name, part in parts.items():
        # By the union bound, the groups' chances of a miss add up to at most 1 - confidence.
        shared = math.nextafter(1 - (1 - confidence) / len(parts), 1)
        try:
            certificates[name] = certify(part, confidence=shared)
        except InputError as error:
            raise InputError(f"in the group {name!r} of {by!r}, {error.reason}") from error
    radius = max(radii) if radii else USUAL_RADIUS
    return Assessment(
        pooled, by, certificates, radii or DEFAULT_RADII, radius, bool(radii), required
    )
