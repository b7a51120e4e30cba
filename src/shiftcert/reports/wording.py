"""Numbers and radii in words. A printed bound is rounded outwards, so that it still holds."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal

from shiftcert.sample.metrics import METRICS

_ROUNDING = {"upper": ROUND_CEILING, "lower": ROUND_FLOOR, None: ROUND_HALF_EVEN}
RELATION = {"upper": "at most", "lower": "at least"}


def rounded(value: float, places: int, side: str | None = None, *, percent: bool = False) -> str:
    """Rounded up for an "upper" bound, down for a "lower" one, and otherwise to the nearest."""
    scaled = Decimal(repr(float(value))).scaleb(places + 2 * percent)
    result = scaled.to_integral_value(_ROUNDING[side]).scaleb(-places) + 0
    return f"{result:.{max(places, 0)}f}" + "%" * percent


def exact_percent(share: float) -> str:
    """A share that the user gave, such as a confidence, with all of its digits."""
    return f"{Decimal(repr(share)).scaleb(2):f}%"


@dataclass(frozen=True)
class MetricWords:
    """How one metric is named, and its values written."""

    metric: str
    bounds: tuple[float, float] = (0.0, 1.0)

    @property
    def title(self) -> str:
        """For a heading."""
        return METRICS[self.metric].title if self.metric in METRICS else "Mean loss"

    @property
    def noun(self) -> str:
        """For the middle of a sentence."""
        return self.title if self.metric in ("jsd", "brier", "auc") else self.title.lower()

    @property
    def is_rate(self) -> bool:
        """Whether it is written as a percentage."""
        return self.metric in ("error", "accuracy")

    def value(self, value: float, side: str | None = None) -> str:
        """To a ten-thousandth of the metric's range."""
        if self.is_rate:
            return rounded(value, 2, side, percent=True)
        return rounded(value, 4 - math.floor(math.log10(self.bounds[1] - self.bounds[0])), side)

    def step(self, start: str, end: str) -> str:
        """The signed difference of two written values, so that a table's parts add up."""
        difference = Decimal(end.removesuffix("%")) - Decimal(start.removesuffix("%"))
        return f"{difference:+f}" + "%" * self.is_rate

    def given(self, value: float) -> str:
        """A value that the user gave, with all of its digits."""
        return exact_percent(value) if self.is_rate else f"{value:.15g}"
