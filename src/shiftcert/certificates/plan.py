"""What is to be certified, and what a construction hands back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.worst_case import Curve
from shiftcert.errors import InputError, check_choice
from shiftcert.sample.settings import miss_rate

METHODS = ("sharp", "gramian")
SHIFTS = ("any", "label", "mix")


@dataclass(frozen=True)
class Plan:
    """The choices that must be made before the data is seen.

    Attributes:
        shares: The mix that a shift is measured from, if not the population's.
        at_shares: Whether the question is about that very mix, so that no confidence need be
            spent on moving away from it.
        copies: Pretend that there are this many times the rows, to see whether more would help.
    """

    confidence: float = 0.99
    method: str = "sharp"
    shift: str = "any"
    shares: Any = None
    at_shares: bool = False
    copies: float = 1.0

    def __post_init__(self) -> None:
        miss_rate(self.confidence)
        check_choice("method", self.method, METHODS)
        check_choice("shift", self.shift, SHIFTS)
        if self.shares is not None and self.shift == "any":
            raise InputError("shares apply to a mix or label shift only", option="shift")

    @property
    def miss(self) -> float:
        return 1 - float(self.confidence)

    def split(self, parts: int) -> "Plan":
        """The plan for each of several bounds that must hold at once."""
        if parts == 1:
            return self
        return replace(self, confidence=float(np.nextafter(1 - self.miss / parts, 1)))


class Curves(NamedTuple):
    """One side's certificate and limit, as upper bounds on a loss in [0, 1]."""

    bound: Curve
    limit: Curve


@dataclass(frozen=True)
class Construction:
    """A metric rescaled to [0, 1]. ``lower`` bounds one minus it from above."""

    estimate: float
    upper: Curves
    lower: Curves
    notes: tuple[str, ...] = ()

    def at_radius_zero(self) -> "Construction":
        """For a kind of shift that cannot move the metric."""

        def flat(curves: Curves) -> Curves:
            return Curves(*(constant(float(curve(np.zeros(1))[0])) for curve in curves))

        return replace(self, upper=flat(self.upper), lower=flat(self.lower))


def constant(value: float) -> Curve:
    return lambda radii: np.full_like(radii, value)


def combined(function: Callable[..., NDArray[np.float64]], *parts: Curves) -> Curves:
    """A function of several bounds, and the same function of their limits."""

    def of(curves: tuple[Curve, ...]) -> Curve:
        return lambda radii: function(*(curve(radii) for curve in curves))

    return Curves(*map(of, zip(*parts, strict=True)))
