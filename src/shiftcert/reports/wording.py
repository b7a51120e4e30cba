"""Numbers and metrics in words. A printed bound is rounded outwards, so that it still holds."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Decimal

from shiftcert.evaluation.classes import list_names
from shiftcert.evaluation.metrics import Metric

_ROUNDING = {"upper": ROUND_CEILING, "lower": ROUND_FLOOR, None: ROUND_HALF_EVEN}
RELATION = {"upper": "at most", "lower": "at least"}


def rounded(value: float, places: int, side: str | None = None, *, percent: bool = False) -> str:
    """Rounded up for an "upper" bound, down for a "lower" one, and otherwise to the nearest."""
    scaled = Decimal(repr(float(value))).scaleb(places + 2 if percent else places)
    result = scaled.to_integral_value(_ROUNDING[side]).scaleb(-places) + 0
    return f"{result:.{max(places, 0)}f}{'%' if percent else ''}"


def exact_percent(share: float) -> str:
    """A share that the user gave, such as a confidence, with all of its digits."""
    return f"{Decimal(repr(float(share))).scaleb(2).normalize():f}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"


def columns_used(roles: Mapping[str, Sequence[str]]) -> str:
    """Which column served as what."""
    return "; ".join(f"{role} {list_names(names, 3)}" for role, names in roles.items())


def threshold_facts(
    metrics: Iterable[Metric], predicted: str = "the score's class"
) -> list[tuple[str, str]]:
    """A line for a document's facts, if the scores are cut where the user says."""
    cuts = {metric.threshold for metric in metrics if metric.threshold is not None}
    rule = f"{predicted} is predicted where its score is at least"
    return [("Threshold", f"{rule} {cut:.15g}") for cut in cuts]


@dataclass(frozen=True)
class MetricWords:
    """How one metric, or the ``difference`` that a candidate makes to it, is named and written."""

    metric: Metric
    difference: bool = False

    @property
    def noun(self) -> str:
        """For the middle of a sentence."""
        return f"change in {self.metric.phrase}" if self.difference else self.metric.phrase

    @property
    def title(self) -> str:
        """For a heading."""
        return self.noun[0].upper() + self.noun[1:]

    def value(self, value: float, side: str | None = None) -> str:
        """To a ten-thousandth of the metric's range."""
        if math.isnan(value):
            return "unknown"
        if math.isinf(value):
            return "infinite" if value > 0 else "minus infinite"
        low, high = self.metric.bounds
        places = 2 if self.metric.percent else 4 - math.floor(math.log10(high - low))
        return self._sign(value) + rounded(value, places, side, percent=self.metric.percent)

    def given(self, value: float) -> str:
        """A value that the user gave, with all of its digits."""
        return self._sign(value) + (
            exact_percent(value) if self.metric.percent else f"{value:.15g}"
        )

    def claim(self, value: float) -> str:
        """A requirement without its metric, such as "at least 60%"."""
        return (
            f"{RELATION['lower' if self.metric.higher_is_better else 'upper']} {self.given(value)}"
        )

    def _sign(self, value: float) -> str:
        return "+" if self.difference and value > 0 else ""
