"""The result of certifying: bounds on a metric at every radius."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shiftcert.bounds.worst_case import Curve
from shiftcert.certificates.plan import ROUNDING_MARGIN, Curves
from shiftcert.errors import InputError
from shiftcert.evaluation.metrics import Metric
from shiftcert.radii import Radius, checked

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Side = Literal["lower", "upper"]

DEFAULT_RADII = (0.0, 0.02, 0.05, 0.1, 0.2, 0.3)


@dataclass(frozen=True)
class Breakdown:
    """How far the bound on the worse side lies from the estimate, in two parts.

    Attributes:
        shift_cost: From the estimate to the limit. More data does not reduce it.
        sampling_cost: From the limit to the bound. More data reduces it.
    """

    shift_cost: float
    sampling_cost: float


@dataclass(frozen=True, eq=False)
class Certificate:
    """Bounds on a metric under every distribution within a Hellinger radius of the sample's source.

    Each side holds at ``confidence`` for all radii at once, if the rows or clusters were drawn
    independently and played no part in training or choosing the model.

    Attributes:
        metric: What is bounded, with its settings and its range.
        method: With "normal", the bounds are an approximation and no certificate.
        estimate: The metric on the sample.
        notes: What was assumed or mended, in sentences for the reader of the result.
        clusters: How many clusters the rows came in, if they did.
        capped: How many rows reach the cap, if there is one.
        uncapped: The metric on the sample without that cap.
        positive: The class that a rate counts as positive.
    """

    metric: Metric = field(repr=False)
    method: str
    shift: str
    confidence: float
    n: int
    estimate: float
    notes: tuple[str, ...]
    curves: Mapping[Side, Curves] = field(repr=False)
    clusters: int | None = None
    capped: int | None = None
    uncapped: float | None = None
    positive: str | None = None

    def __bool__(self) -> bool:
        raise TypeError("a certificate is neither true nor false; use meets(value, radius)")

    @property
    def radius_scope(self) -> str:
        """What the radius measures; see `Radius`."""
        in_each_class = self.shift == "mix" and self.metric.by_class
        return self.metric.scope if self.shift == "any" or in_each_class else self.shift

    @property
    def worse_side(self) -> Side:
        """The side that says how bad the metric can get."""
        return "lower" if self.metric.higher_is_better else "upper"

    @overload
    def upper(self, radius: float) -> float: ...
    @overload
    def upper(self, radius: ArrayLike) -> NDArray[np.float64]: ...
    def upper(self, radius: Any) -> Any:
        """The most that the metric can be, at one radius or at each of several."""
        return self._bound("upper", radius)

    @overload
    def lower(self, radius: float) -> float: ...
    @overload
    def lower(self, radius: ArrayLike) -> NDArray[np.float64]: ...
    def lower(self, radius: Any) -> Any:
        """The least that the metric can be, at one radius or at each of several."""
        return self._bound("lower", radius)

    def worst(self, radius: float) -> float:
        """How bad the metric can get: the bound on its worse side."""
        return self._bound(self.worse_side, radius)

    def meets(self, value: float, radius: float) -> bool:
        """Whether the metric is certified no worse than ``value`` at this radius.

        A capped error must meet the value on the sample without its cap, too.
        """
        if self.metric.higher_is_better:
            return self.worst(radius) >= value
        return self.worst(radius) <= value and not self.breaks_uncapped(value)

    def breaks_uncapped(self, value: float) -> bool:
        """Whether the sample's error without the cap is above ``value``, or is no number."""
        return self.uncapped is not None and not self.uncapped <= value

    def limit(self, radius: ArrayLike, side: Side | None = None) -> Any:
        """The exact worst case if the sample were the population. It certifies nothing."""
        side = side or self.worse_side
        return self._evaluate(self.curves[side].limit, side, radius, margin=0)

    def breakdown(self, radius: float) -> Breakdown:
        """Split the worse bound, to show whether more data would help."""
        limit, sign = self.limit(radius), -1 if self.metric.higher_is_better else 1
        return Breakdown(sign * (limit - self.estimate), sign * (self.worst(radius) - limit))

    def max_radius(self, value: float) -> Radius | None:
        """The largest radius at which the metric is certified no worse than ``value``.

        None if that is not certified even without a shift.
        """
        low, high = self.metric.bounds
        if not isinstance(value, Real) or not low <= value <= high:
            raise InputError(f"the requirement must be between {low:g} and {high:g}, not {value!r}")

        if not self.meets(value, 0.0):
            return None
        good, bad = (1.0, 1.0) if self.meets(value, 1.0) else (0.0, 1.0)
        while bad - good > 1e-12:
            middle = (good + bad) / 2
            good, bad = (middle, bad) if self.meets(value, middle) else (good, middle)
        return Radius(good, self.radius_scope)

    def plot(self, ax: "Axes | None" = None, *, up_to: float = 0.5, title: str = "") -> "Axes":
        """Draw the bounds for radii from 0 to ``up_to``, and return the axes."""
        from shiftcert.certificates.band import draw_band

        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.figure(figsize=(6, 4), layout="constrained").add_subplot()
        sample = f"n = {self.n:,}, {100 * self.confidence:.10g}% confidence"
        title = title or f"{self.metric.title} under {self.shift} shift ({sample})"
        draw_band(ax, self, float(checked(up_to, self.radius_scope)), title)
        ax.legend(loc="best", edgecolor="none", framealpha=0.9, fontsize="small")
        return ax

    def to_dict(self, radii: ArrayLike = DEFAULT_RADII) -> dict[str, Any]:
        """The certificate at some radii, ready for `json.dumps`."""
        points = checked(radii, self.radius_scope).ravel()
        rows = np.column_stack([points, self.lower(points), self.upper(points)]).tolist()
        extras = {name: getattr(self, name) for name in ("positive", "clusters", "capped")}
        extras |= {name: value for name, value in self.metric.settings.items() if name != "bounds"}
        result = {
            "schema": 1,
            "metric": self.metric.name,
            "method": self.method,
            "shift": self.shift,
            "confidence": self.confidence,
            "n": self.n,
            "estimate": None if np.isnan(self.estimate) else self.estimate,
            "radius_scope": self.radius_scope,
            "bounds": [{"radius": r, "lower": lower, "upper": upper} for r, lower, upper in rows],
            "notes": list(self.notes),
            **{name: value for name, value in extras.items() if value is not None},
        }
        if self.uncapped is not None:
            result["uncapped"] = self.uncapped if np.isfinite(self.uncapped) else None
        return result

    def _bound(self, side: Side, radius: Any) -> Any:
        return self._evaluate(self.curves[side].bound, side, radius, ROUNDING_MARGIN)

    def _evaluate(self, curve: Curve, side: Side, radius: Any, margin: float) -> Any:
        radii = checked(radius, self.radius_scope)
        share = np.clip(curve(radii.ravel()) + margin, 0, 1).reshape(radii.shape)
        best, worst = self.metric.bounds if side == "upper" else self.metric.bounds[::-1]
        # A share that is no number also gives the worst value.
        values = np.where(share < 1, best + share * (worst - best), worst)
        return values if radii.ndim else float(values)
