"""The metrics. An entry of `METRICS` says all there is to say about one; nothing else names it.

The command's help lists them, so NumPy is imported only once one is computed.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from numbers import Real
from typing import TYPE_CHECKING, Any

from shiftcert.errors import InputError, check_choice

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from shiftcert.sample.predictions import Predictions

# Kinds of column, best first. A prediction is what the model decided, at its own threshold.
DECISIONS = ("predictions", "probabilities", "logits", "scores")
PROBABILITIES = ("probabilities", "logits", "scores", "predictions")
RANKINGS = ("scores", "probabilities", "logits", "predictions")
LOSSES, VALUES, ESTIMATES = ("losses",), ("values",), ("estimates",)

_SETTINGS = {
    "threshold": "",
    "prevalence": "",
    "bounds": "the least and the greatest value that can ever occur, not just in these rows",
    "tolerance": "the largest difference from the truth that counts as right",
    "cap": "the size at which an error stops counting for more; unbounded ones have no certificate",
}


class Form(Enum):
    """How the rows' values make up the metric, which decides how it is bounded."""

    MEAN = "the mean over all rows"
    POSITIVES = "the mean over the rows of the positive class"
    NEGATIVES = "the mean over the other rows"
    BALANCED = "the mean of the classes' means"
    COUNTS = "a function of the true and false positives and negatives; 1 is a predicted positive"
    RANKING = "the share of positive-negative pairs whose values are in the right order"


@dataclass(frozen=True)
class Metric:
    """A metric and, once `configured`, the user's settings for it.

    Attributes:
        noun: Its name in the middle of a sentence.
        reads: The kinds of column that it can be computed from, best first.
        per_row: Each row's value, from the metric and what it reads: `Predictions`, a column of
            losses or values, or an estimate's absolute errors.
        binary: Whether a row's value can only be one of the two bounds.
        percent: Whether it is written as a percentage.
        power: The metric is this root of the mean of the values to this power.
        of_counts: The metric from the shares of true positives, false positives, false negatives
            and true negatives. It must not fall with the first, or with the prevalence.
        needs: The settings that the user must give.
        takes: The settings that the user may give.
    """

    name: str
    noun: str
    reads: tuple[str, ...]
    per_row: Callable[[Metric, Any], NDArray]
    form: Form = Form.MEAN
    higher_is_better: bool = False
    binary: bool = False
    percent: bool = False
    power: int = 1
    of_counts: Callable[[Any, Any, Any, Any], Any] | None = None
    needs: tuple[str, ...] = ()
    takes: tuple[str, ...] = ()
    threshold: float | None = None
    prevalence: tuple[float, float] | None = None
    bounds: tuple[float, float] = (0.0, 1.0)
    tolerance: float | None = None
    cap: float | None = None

    @property
    def phrase(self) -> str:
        """The noun, with its tolerance or cap."""
        phrase = self.noun
        if self.tolerance is not None:
            phrase += f" {self.tolerance:.15g} of the truth"
        if self.cap is not None:
            phrase += f" (errors capped at {self.cap:.15g})"
        return phrase

    @property
    def title(self) -> str:
        return self.noun[0].upper() + self.noun[1:]

    @property
    def of_classifier(self) -> bool:
        """Whether `per_row` takes `Predictions`."""
        return "scores" in self.reads

    @property
    def by_class(self) -> bool:
        """Whether a bound needs each row's class. Its radius then applies to each class."""
        return self.form is not Form.MEAN

    @property
    def can_be_monitored(self) -> bool:
        """Whether it follows from means over groups of rows that are known without labels."""
        return not self.by_class or self.of_counts is not None

    @property
    def scope(self) -> str:
        """What the radius measures under any shift."""
        return "per-class" if self.by_class else "joint"

    @property
    def settings(self) -> dict[str, Any]:
        """Those that the user gave."""
        given = {name: getattr(self, name) for name in (*self.needs, *self.takes)}
        return {name: value for name, value in given.items() if value is not None}


def configured(names: Sequence[str], **settings: Any) -> list[Metric]:
    """These metrics, each with the settings that it takes. One that none takes is refused."""
    for name in names:
        check_choice("metric", name, list(METRICS))
    metrics = [METRICS[name] for name in names]
    given = {key: _checked(key, value) for key, value in settings.items() if value is not None}
    for key in given:
        users = [name for name, metric in METRICS.items() if key in metric.needs + metric.takes]
        if not set(users) & set(names):
            reason = f"`{key}=` serves {', '.join(users)}, but not {' or '.join(names)}"
            raise InputError(reason, option="metric")
    return [_with_settings(metric, given) for metric in metrics]


def as_metric(metric: str | Metric, **settings: Any) -> Metric:
    """A metric by name, or one that is configured already."""
    return metric if isinstance(metric, Metric) else configured([metric], **settings)[0]


def restored(name: str, settings: Mapping[str, Any], bounds: tuple[float, float]) -> Metric:
    """The metric that a result names. One that is not listed is a user's own loss."""
    return replace(METRICS.get(name, OWN_LOSS), **{**settings, "bounds": bounds})


def _with_settings(metric: Metric, given: dict[str, Any]) -> Metric:
    for key in metric.needs:
        if key not in given:
            raise InputError(f"the metric {metric.name!r} needs {_SETTINGS[key]}", option=key)
    metric = replace(metric, **{k: v for k, v in given.items() if k in metric.needs + metric.takes})
    if metric.threshold is not None:
        metric = replace(metric, reads=RANKINGS)
    return metric if metric.cap is None else replace(metric, bounds=(0.0, metric.cap))


def _checked(key: str, value: Any) -> Any:
    if key in ("bounds", "prevalence"):
        try:
            low, high = map(float, value)
        except (TypeError, ValueError):
            low = high = math.nan
        if key == "bounds" and not 0 < high - low < math.inf:
            reason = f"the bounds must be two finite numbers, the lower first, not {value!r}"
            raise InputError(reason)
        if key == "prevalence" and not 0 < low <= high < 1:
            reason = f"the prevalence must be two shares in (0, 1), the lower first, not {value!r}"
            raise InputError(reason)
        return low, high
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"the {key} must be a finite number, not {value!r}")
    if (key == "cap" and value <= 0) or (key == "tolerance" and value < 0):
        raise InputError(f"the {key} must be positive, not {value!r}")
    return float(value)


def jensen_shannon(true_class_probability: ArrayLike) -> NDArray[np.float64]:
    """The divergence in bits between a prediction and its one-hot label (Eq. 22).

    With p the probability of the true class:  1 + ½·(p·log₂ p - (1 + p)·log₂(1 + p)).
    """
    import numpy as np

    p = np.asarray(true_class_probability, dtype=np.float64)
    entropy_terms = p * np.log2(np.where(p > 0, p, 1)) - (1 + p) * np.log2(1 + p)
    return np.clip(1 + entropy_terms / 2, 0, 1)


def _wrong(metric: Metric, rows: Predictions) -> NDArray[np.uint8]:
    return (rows.predicted(metric.threshold) != rows.labels).view("uint8")


def _right(metric: Metric, rows: Predictions) -> NDArray[np.uint8]:
    return (rows.predicted(metric.threshold) == rows.labels).view("uint8")


def _flagged(metric: Metric, rows: Predictions) -> NDArray[np.uint8]:
    return (rows.predicted(metric.threshold) == rows.positive_position()).view("uint8")


def _cleared(metric: Metric, rows: Predictions) -> NDArray[np.uint8]:
    return 1 - _flagged(metric, rows)


def _jsd(_: Metric, rows: Any) -> NDArray[np.float64]:
    import numpy as np

    def losses(block: slice, weights: NDArray, totals: NDArray) -> NDArray[np.float64]:
        return jensen_shannon(weights[np.arange(len(totals)), rows.labels[block]] / totals)

    return rows.map_weights(losses)


def _brier(_: Metric, rows: Any) -> NDArray[np.float64]:
    """½·Σ(p_k - 1[k = y])², which lies in [0, 1]."""
    import numpy as np

    def losses(block: slice, weights: NDArray, totals: NDArray) -> NDArray[np.float64]:
        weights[np.arange(len(totals)), rows.labels[block]] -= totals
        return np.minimum(1, np.einsum("ij,ij->i", weights, weights) / (2 * totals**2))

    return rows.map_weights(losses)


def _ranking(_: Metric, rows: Predictions) -> NDArray:
    return rows.ranking()


def _as_given(_: Metric, values: NDArray) -> NDArray:
    return values


def _within(metric: Any, errors: NDArray) -> NDArray[np.uint8]:
    # 1.1 - 1.0 is a little over 0.1 in binary floating point.
    return (errors <= metric.tolerance * (1 + 1e-9)).view("uint8")


def _capped(metric: Any, errors: NDArray) -> NDArray[np.float64]:
    return errors.clip(max=metric.cap)


def _ratio(part: Any, whole: Any) -> Any:
    """0 for 0/0, as in scikit-learn."""
    return part / (whole + (whole == 0))


_SHARE: dict[str, Any] = {"binary": True, "percent": True, "higher_is_better": True}
_RATE: dict[str, Any] = _SHARE | {"reads": DECISIONS, "takes": ("threshold",)}
_COST: dict[str, Any] = _RATE | {"higher_is_better": False}
_OF_COUNTS: dict[str, Any] = _RATE | {"form": Form.COUNTS, "takes": ("threshold", "prevalence")}

METRICS = {
    metric.name: metric
    for metric in (
        Metric("error", "error", per_row=_wrong, **_COST),
        Metric("accuracy", "accuracy", per_row=_right, **_RATE),
        Metric(
            "balanced-accuracy", "balanced accuracy", per_row=_right, form=Form.BALANCED, **_RATE
        ),
        Metric(
            "recall",
            "recall",
            per_row=_flagged,
            form=Form.POSITIVES,
            of_counts=lambda tp, fp, fn, tn: _ratio(tp, tp + fn),
            **_RATE,
        ),
        Metric(
            "specificity",
            "specificity",
            per_row=_cleared,
            form=Form.NEGATIVES,
            of_counts=lambda tp, fp, fn, tn: _ratio(tn, tn + fp),
            **_RATE,
        ),
        Metric(
            "fpr",
            "false-positive rate",
            per_row=_flagged,
            form=Form.NEGATIVES,
            of_counts=lambda tp, fp, fn, tn: _ratio(fp, tn + fp),
            **_COST,
        ),
        Metric(
            "precision",
            "precision",
            per_row=_flagged,
            of_counts=lambda tp, fp, fn, tn: _ratio(tp, tp + fp),
            **_OF_COUNTS,
        ),
        Metric(
            "f1",
            "F1 score",
            per_row=_flagged,
            of_counts=lambda tp, fp, fn, tn: _ratio(2 * tp, 2 * tp + fp + fn),
            **_OF_COUNTS,
        ),
        Metric("auc", "AUC", RANKINGS, _ranking, Form.RANKING, higher_is_better=True),
        Metric("jsd", "Jensen–Shannon loss", PROBABILITIES, _jsd),
        Metric("brier", "Brier loss", PROBABILITIES, _brier),
        Metric("loss", "mean loss", LOSSES, _as_given, needs=("bounds",)),
        Metric("pass-rate", "pass rate", VALUES, _as_given, **_SHARE),
        Metric("score", "mean score", VALUES, _as_given, higher_is_better=True, needs=("bounds",)),
        Metric("within", "share within", ESTIMATES, _within, needs=("tolerance",), **_SHARE),
        Metric("mae", "MAE", ESTIMATES, _capped, needs=("cap",)),
        Metric("rmse", "RMSE", ESTIMATES, _capped, power=2, needs=("cap",)),
    )
}
DEFAULT = METRICS["error"]
OWN_LOSS = METRICS["loss"]
