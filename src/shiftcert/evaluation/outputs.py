"""Reduce a batch of probabilities or logits to a few numbers for each row."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.classes import (
    MOST_CLASSES,
    Coding,
    are_usual_pair,
    find_classes,
    list_names,
    match_classes,
    names_in,
    renamed,
    stated_classes,
)

# Rows rounded to two decimals, or computed in half precision, miss 1 by up to about this much.
_SUM_TOLERANCE = 0.02 + 1e-9
# Single precision misses 1 by less than this, which is not worth a note.
_SUM_NOISE = 1e-5


@dataclass
class Batch:
    """Columns of the frame, and what the outputs of this batch have shown.

    Attributes:
        classes: The class of each column, if there is a column for each.
        unnamed: Whether those are only taken to be 0, 1, 2 and so on.
        score_of: The class of "score", if a name says so.
    """

    columns: dict[str, pl.Series | NDArray] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    unnamed: bool = False
    score_of: str | None = None
    notes: list[str] = field(default_factory=list)


def reduce(
    values: NDArray[np.floating],
    kind: str,
    names: Sequence[str],
    labels: pl.Series | None,
    coding: Coding,
    *,
    soft: bool,
) -> Batch:
    """``kind`` is "probabilities" or "logits". With ``soft``, probabilities are summarised too."""
    if values.shape[1] == 1:
        score_of = next(iter(stated_classes(names)), None)
        return Batch(_of_one_column(values[:, 0], kind), score_of=score_of)
    classes = _classes_of(values.shape[1], names, coding)
    batch = Batch(classes=classes, unnamed=not names and not coding.classes)
    best = values.argmax(axis=1)
    largest = values[np.arange(len(values)), best]
    batch.notes = _check_logits(values, largest) if kind == "logits" else _check_sums(values)
    batch.columns["predicted"] = pl.Series(classes, dtype=pl.Categorical).gather(best)
    if len(classes) == 2:
        positive = coding.positive or ("1" if are_usual_pair(classes) else classes[1])
        at = find_classes([positive], classes)[0] or 0
        batch.score_of = classes[at]
        batch.columns |= _of_two_columns(values[:, at], values[:, 1 - at], kind)
    if soft:
        if kind == "logits":
            values = np.subtract(values, largest[:, None], dtype=np.float64)
            np.exp(values, out=values)
        batch.columns |= _summaries(values, best, _positions(labels, classes, coding))
    return batch


def _classes_of(width: int, names: Sequence[str], coding: Coding) -> tuple[str, ...]:
    """The class of each column. Its own name wins where the user lists the same classes."""
    if width > MOST_CLASSES:
        raise InputError(f"there are more classes than the limit of {MOST_CLASSES:,}")
    classes = coding.classes or stated_classes(names or range(width))
    if len(classes) != width:
        reason = f"there are {width:,} columns of outputs, but {len(classes):,} classes"
        raise InputError(f"{reason}: {list_names(classes)}", option="classes")
    if coding.classes and names:
        positions = find_classes(stated_classes(names), classes)
        if set(positions) == set(range(width)):
            return tuple(classes[at] for at in positions if at is not None)
    return classes


def _of_one_column(values: NDArray, kind: str) -> dict:
    if kind == "logits":
        log_odds = values.astype(np.float64)
        with np.errstate(over="ignore"):
            return {"score": 1 / (1 + np.exp(-log_odds)), "log_odds": log_odds}
    outside = (values < 0) | (values > 1 + _SUM_TOLERANCE)
    if outside.any():
        reason = (
            f"{values[outside][0]:g} is not a probability. Give log-odds as `logits=`, and any "
            "other score as `score=`"
        )
        raise InputError(reason, row=first_row(outside), option="logits")
    return {"score": np.minimum(values, 1)}


def _of_two_columns(own: NDArray, other: NDArray, kind: str) -> dict:
    if kind == "logits":
        return _of_one_column(np.subtract(own, other, dtype=np.float64), kind)
    with np.errstate(divide="ignore"):
        log_odds = np.log(np.divide(own, other, dtype=np.float64))
    return {"score": np.minimum(own, 1), "log_odds": log_odds}


def _check_sums(values: NDArray) -> list[str]:
    advice = "If they are logits, give them as `logits=`"
    if values.min() < 0:
        reason = f"a probability is negative. {advice}"
        raise InputError(reason, row=first_row(values < 0), option="logits")
    totals = np.einsum("ij->i", values, dtype=np.float64)
    gaps = np.abs(totals - 1)
    if gaps.max() > _SUM_TOLERANCE:
        row = first_row(gaps > _SUM_TOLERANCE)
        reason = (
            f"the {values.shape[1]:,} probabilities sum to {totals[row]:.6g}, not 1. {advice}; "
            "if other columns hold the probabilities, list those with `probabilities=`"
        )
        raise InputError(reason, row=row, option="logits")
    if gaps.max() > _SUM_NOISE:
        return ["Some rows of probabilities do not sum to exactly 1; they were renormalised."]
    return []


def _check_logits(values: NDArray, largest: NDArray) -> list[str]:
    """A logit of -inf is a probability of 0, but each row needs a finite largest logit."""
    if np.isinf(largest).any():
        raise InputError("the largest logit is not finite", row=first_row(np.isinf(largest)))
    if largest.max() <= 1 + _SUM_TOLERANCE and look_like_probabilities(values):
        return ["The logits look like probabilities. If they are, give them as `probabilities=`."]
    return []


def look_like_probabilities(values: NDArray) -> bool:
    return bool(values.min() >= 0 and np.allclose(values.sum(axis=1), 1, atol=_SUM_TOLERANCE))


def _positions(
    labels: pl.Series | None, classes: tuple[str, ...], coding: Coding
) -> pl.Series | None:
    """Each label's column. One that has none is null here, and is refused once all are read."""
    if labels is None:
        return None
    names = names_in(labels)
    matched = dict.fromkeys(names) | match_classes(names, classes, bool(coding.classes))
    return renamed(labels, matched, pl.Enum(classes)).to_physical()


def _summaries(weights: NDArray, best: NDArray, labels: pl.Series | None) -> dict:
    """The largest probability, the sum of their squares, and the true class's."""
    rows = np.arange(len(weights))
    totals = np.einsum("ij->i", weights, dtype=np.float64)
    columns = {
        "p_max": weights[rows, best] / totals,
        "p_sq": np.einsum("ij,ij->i", weights, weights, dtype=np.float64) / totals**2,
    }
    if labels is None:
        return columns | {"p_true": pl.repeat(None, len(rows), dtype=pl.Float64, eager=True)}
    p_true = pl.Series(weights[rows, labels.fill_null(0).to_numpy()] / totals)
    return columns | {"p_true": p_true.set(labels.is_null(), None)}
