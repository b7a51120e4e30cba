"""What is to be certified, and what a construction hands back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.worst_case import Curve
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.settings import delta_for

METHODS = ("sharp", "gramian", "normal")
SHIFTS = ("any", "label", "mix")
# Added to every bound, as a share of the metric's range, to outweigh floating-point error.
ROUNDING_MARGIN = 1e-12


@dataclass(frozen=True)
class Plan:
    """The choices that must be made before the data is seen.

    Attributes:
        shares: The mix that a shift is measured from, if not the population's.
        without_drift: Whether the question is about radius 0 alone, so that no confidence need be
            spent on making other radii tight.
        copies: Pretend that there are this many times the rows, to see whether more would help.
    """

    confidence: float = 0.99
    method: str = "sharp"
    shift: str = "any"
    shares: Any = None
    without_drift: bool = False
    copies: float = 1.0

    def __post_init__(self) -> None:
        delta_for(self.confidence)
        check_choice("method", self.method, METHODS)
        check_choice("shift", self.shift, SHIFTS)
        if self.shares is not None and self.shift == "any":
            raise InputError("shares apply to a mix or label shift only", option="shift")

    @property
    def delta(self) -> float:
        """The chance that a bound may fail."""
        return 1 - float(self.confidence)

    @property
    def approximate(self) -> bool:
        return self.method == "normal"

    def split(self, parts: int) -> "Plan":
        """The plan for each of several bounds that must hold at once."""
        if parts == 1:
            return self
        return replace(self, confidence=float(np.nextafter(1 - self.delta / parts, 1)))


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
