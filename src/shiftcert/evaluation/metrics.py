"""The metrics. An entry of `METRICS` says all there is to say about one; nothing else names it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from numbers import Real
from typing import Any

import polars as pl

from shiftcert.errors import InputError, check_choice

ABSOLUTE_ERROR = (pl.col("estimate") - pl.col("truth")).abs()

_SETTINGS = {
    "threshold": "",
    "prevalence": "",
    "bounds": "the least and the greatest value that can ever occur, not just in these rows",
    "tolerance": "the largest difference from the truth that counts as right",
    "cap": "the size at which an error stops counting for more; unbounded ones have no certificate",
}


class Reads(Enum):
    """What a metric is computed from."""

    DECISIONS = "predicted classes"
    RANKING = "scores"
    PROBABILITIES = "probabilities"
    LOSSES = "losses"
    VALUES = "passes or scores"
    ESTIMATES = "predicted values"


class Form(Enum):
    """How the rows' values make up the metric, which decides how it is bounded."""

    MEAN = "the mean over all rows"
    POSITIVES = "the mean over the rows of the positive class"
    NEGATIVES = "the mean over the other rows"
    BALANCED = "the mean of the classes' means"
    MACRO = "the mean of the classes' F1 scores"
    COUNTS = "a function of the true and false positives and negatives; 1 is a predicted positive"
    RANKING = "the share of positive-negative pairs whose values are in the right order"


@dataclass(frozen=True)
class Metric:
    """A metric and, once `configured`, the user's settings for it.

    Attributes:
        noun: Its name in the middle of a sentence.
        per_row: Each row's value in the frame of `Predictions`, given the positive class.
        binary: Whether a row's value can only be one of the two bounds.
        percent: Whether it is written as a percentage.
        power: The metric is this root of the mean of the values to this power.
        of_counts: The metric from the shares of true positives, false positives, false negatives
            and true negatives. It must not fall with the first, or with the prevalence.
        of_predicted_positives: Whether ``of_counts`` depends on the predicted positives alone.
        needs: The settings that the user must give.
        takes: The settings that the user may give.
    """

    name: str
    noun: str
    reads: Reads
    per_row: Callable[["Metric", str | None], pl.Expr]
    form: Form = Form.MEAN
    higher_is_better: bool = False
    binary: bool = False
    percent: bool = False
    power: int = 1
    of_counts: Callable[[Any, Any, Any, Any], Any] | None = None
    of_predicted_positives: bool = False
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
        return self.reads in (Reads.DECISIONS, Reads.RANKING, Reads.PROBABILITIES)

    @property
    def needs_truth(self) -> bool:
        """Whether it compares outputs with labels, and is not given row by row."""
        return self.of_classifier or self.reads is Reads.ESTIMATES

    @property
    def counts_positive(self) -> bool:
        """Whether it needs to know which class is the positive one."""
        return self.of_counts is not None

    @property
    def depends_on_prevalence(self) -> bool:
        """Whether it changes with the share of positives, though each class stays as it is."""
        return self.form is Form.COUNTS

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


def _with_settings(metric: Metric, given: dict[str, Any]) -> Metric:
    for key in metric.needs:
        if key not in given:
            raise InputError(f"the metric {metric.name!r} needs {_SETTINGS[key]}", option=key)
    metric = replace(metric, **{k: v for k, v in given.items() if k in metric.needs + metric.takes})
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


def _wrong(metric: Metric, positive: str | None) -> pl.Expr:
    return pl.col("predicted") != pl.col("label")


def _right(metric: Metric, positive: str | None) -> pl.Expr:
    return pl.col("predicted") == pl.col("label")


def _flagged(metric: Metric, positive: str | None) -> pl.Expr:
    return pl.col("predicted") == positive


def _cleared(metric: Metric, positive: str | None) -> pl.Expr:
    return pl.col("predicted") != positive


def _jensen_shannon(metric: Metric, positive: str | None) -> pl.Expr:
    """The divergence in bits between a prediction and its one-hot label (Eq. 22).

    With p the probability of the true class:  1 + ½·(p·log₂ p - (1 + p)·log₂(1 + p)).
    """
    p = pl.col("p_true")
    entropy_terms = (p * p.log(2)).fill_nan(0) - (1 + p) * (1 + p).log(2)
    return (1 + entropy_terms / 2).clip(0, 1)


def _brier(metric: Metric, positive: str | None) -> pl.Expr:
    """½·Σ(p_k - 1[k = y])², which lies in [0, 1]."""
    return ((pl.col("p_sq") - 2 * pl.col("p_true") + 1) / 2).clip(0, 1)


def _ranking(metric: Metric, positive: str | None) -> pl.Expr:
    """The log-odds where there are any: as probabilities, large ones would tie at 1."""
    return pl.coalesce(pl.col("^log_odds$"), pl.col("score"))


def _own_loss(metric: Metric, positive: str | None) -> pl.Expr:
    return pl.col("loss")


def _own_value(metric: Metric, positive: str | None) -> pl.Expr:
    return pl.col("value")


def _within(metric: Metric, positive: str | None) -> pl.Expr:
    # 1.1 - 1.0 is a little over 0.1 in binary floating point.
    return (metric.tolerance or 0) * (1 + 1e-9) >= ABSOLUTE_ERROR


def _capped(metric: Metric, positive: str | None) -> pl.Expr:
    return ABSOLUTE_ERROR.clip(upper_bound=metric.cap)


def _ratio(part: Any, whole: Any) -> Any:
    """0 for 0/0, as in scikit-learn."""
    return part / (whole + (whole == 0))


_SHARE: dict[str, Any] = {"binary": True, "percent": True, "higher_is_better": True}
_RATE: dict[str, Any] = _SHARE | {"reads": Reads.DECISIONS, "takes": ("threshold",)}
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
            of_predicted_positives=True,
            **_OF_COUNTS,
        ),
        Metric(
            "f1",
            "F1 score",
            per_row=_flagged,
            of_counts=lambda tp, fp, fn, tn: _ratio(2 * tp, 2 * tp + fp + fn),
            **_OF_COUNTS,
        ),
        Metric("macro-f1", "macro-averaged F1 score", per_row=_right, form=Form.MACRO, **_RATE),
        Metric("auc", "AUC", Reads.RANKING, _ranking, Form.RANKING, higher_is_better=True),
        Metric("jsd", "Jensen–Shannon loss", Reads.PROBABILITIES, _jensen_shannon),
        Metric("brier", "Brier loss", Reads.PROBABILITIES, _brier),
        Metric("loss", "mean loss", Reads.LOSSES, _own_loss, needs=("bounds",)),
        Metric("pass-rate", "pass rate", Reads.VALUES, _own_value, **_SHARE),
        Metric(
            "score",
            "mean score",
            Reads.VALUES,
            _own_value,
            higher_is_better=True,
            needs=("bounds",),
        ),
        Metric("within", "share within", Reads.ESTIMATES, _within, needs=("tolerance",), **_SHARE),
        Metric("mae", "MAE", Reads.ESTIMATES, _capped, needs=("cap",)),
        Metric("rmse", "RMSE", Reads.ESTIMATES, _capped, power=2, needs=("cap",)),
    )
}
DEFAULT = METRICS["error"]
OWN_LOSS = METRICS["loss"]
