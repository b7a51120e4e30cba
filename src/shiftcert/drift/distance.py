"""How far, at least, the data has moved between two samples."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.bounds.means import clopper_pearson
from shiftcert.drift import designs
from shiftcert.drift.outputs import notes_on_outputs, shared_decisions, shared_score
from shiftcert.drift.witness import Counted, distance_at_least
from shiftcert.errors import InputError, check_choice
from shiftcert.evaluation.arrays import as_numbers, column_names
from shiftcert.evaluation.predictions import Predictions, align
from shiftcert.evaluation.settings import check_seed, delta_for
from shiftcert.radii import Radius, hellinger_of_shares

_LEAST_CHANCE = math.exp(-12)
_LARGEST_SCORE = 1e300


@dataclass(frozen=True)
class MeasuredShift:
    """At ``confidence``, the two samples' sources are at least ``radius_at_least`` apart."""

    radius_at_least: Radius
    confidence: float
    n_source: int
    n_target: int
    notes: tuple[str, ...]

    @property
    def radius_scope(self) -> str:
        return self.radius_at_least.scope


def measure_shift(
    source: Any, target: Any, *, confidence: float = 0.99, seed: int = 0, scope: str = "joint"
) -> MeasuredShift:
    """A lower confidence bound on the Hellinger distance between two independent samples' sources.

    Args:
        source: One model's `Predictions`, or a table of numeric features with a row per example.
        target: The same for the new data. Labels are used if every row of both has one.
        seed: Chooses the rows that are learnt from. Fix it beforehand: the best of several seeds
            is not a valid bound.
        scope: The `Radius` to measure. "per-class", for the AUC, bounds the class that moved most
            and needs labels on both sides. "label" assumes that only the class shares moved.

    The method is under "Measuring a shift" in docs/guarantees.md.

    >>> before, after = np.random.default_rng(0).normal([[0], [1]], size=(2, 5000))
    >>> 0.25 < measure_shift(before, after).radius_at_least < 0.343  # the true distance
    True
    """
    delta = delta_for(confidence)
    check_choice("scope", scope, ("joint", "per-class", "label"))
    check_seed(seed)
    notes = []
    if isinstance(source, Predictions) or isinstance(target, Predictions):
        source, target = align(source, target)
        radius = _between_predictions(source, target, scope, delta, seed)
        notes += [*source.notes, *target.notes, *notes_on_outputs(source, target)]
        if not (has_all_labels(source) and has_all_labels(target)):
            notes.append("Without every label of both, only a change in the model's outputs shows.")
    elif scope == "per-class":
        raise InputError("a per-class radius needs predictions with labels", option="scope")
    else:
        radius = distance_at_least(*_features(source, target), designs.for_features, delta, seed)
    sizes = len(source), len(target)
    return MeasuredShift(Radius(radius, scope), float(confidence), *sizes, (*dict.fromkeys(notes),))


def has_all_labels(sample: Predictions) -> bool:
    return not sample.rows["label"].has_nulls()


def _between_predictions(
    source: Predictions, target: Predictions, scope: str, delta: float, seed: int
) -> float:
    labelled = has_all_labels(source) and has_all_labels(target)
    if scope == "per-class" and (not labelled or len(source.classes) > 2):
        reason = "a per-class radius needs two classes, and labels on both sides"
        raise InputError(reason, option="scope")

    columns = [pl.col("label").to_physical()] if labelled else []
    columns += _confidences(source, target, labelled)
    p, q = (
        _counted(side.rows.lazy().with_columns(predicted=decisions).select("predicted", *columns))
        for side, decisions in zip((source, target), shared_decisions(source, target), strict=True)
    )
    designer = partial(designs.for_outputs, len(source.classes), labelled)
    if scope == "per-class":
        return max(
            distance_at_least(_of_class(p, k), _of_class(q, k), designer, delta / 2, seed)
            for k in (0, 1)
        )
    if not labelled:
        return distance_at_least(p, q, designer, delta, seed)
    by_errors = _between_error_rates(p, q, delta / 2)
    return max(by_errors, distance_at_least(p, q, designer, delta / 2, seed))


def _confidences(source: Predictions, target: Predictions, labelled: bool) -> list[pl.Expr]:
    """How sure the model is of a row. Rounding makes single and double precision look alike."""
    names = ["p_max", "p_sq", "p_true"] if labelled else ["p_max", "p_sq"]
    if shared_score(source, target) == "score":
        if not all(side.rows["score"].is_between(0, 1).all() for side in (source, target)):
            scores = pl.col("score").cast(pl.Float64).clip(-_LARGEST_SCORE, _LARGEST_SCORE)
            return [scores.arcsinh().round_sig_figs(4)]
        names = ["score"]
    chances = [pl.col(name) for name in names if name in source.rows and name in target.rows]
    return [((p + _LEAST_CHANCE) / (1 - p + _LEAST_CHANCE)).log().round(1) for p in chances]


def _counted(rows: pl.LazyFrame) -> Counted:
    """The distinct rows, in order, and how often each occurs."""
    names = rows.collect_schema().names()
    distinct = rows.cast(pl.Float32).group_by(names).len().sort(names).collect(engine="streaming")
    # Adding 0 turns -0 into 0, so that the checksum does not depend on which came first.
    values = distinct.select(names).to_numpy(order="c") + 0
    return Counted(np.ascontiguousarray(values), distinct["len"].to_numpy().astype(np.int64))


def _of_class(table: Counted, label: int) -> Counted:
    chosen = table.rows[:, 1] == label
    return Counted(table.rows[chosen], table.counts[chosen])


def _between_error_rates(source: Counted, target: Counted, delta: float) -> float:
    """The distance between the nearest ends of two rates' Clopper–Pearson intervals."""
    wrong = np.array([counts @ (rows[:, 0] != rows[:, 1]) for rows, counts in (source, target)])
    n = np.array([source.counts.sum(), target.counts.sum()])
    p = clopper_pearson(wrong, n, delta / 4).min()
    q = (1 - clopper_pearson(n - wrong, n, delta / 4)).max()
    return float(hellinger_of_shares([p, 1 - p], [q, 1 - q])) if p < q else 0.0


def _features(source: Any, target: Any) -> tuple[Counted, Counted]:
    headers = column_names(source), column_names(target)
    if None not in headers and headers[0] != headers[1]:
        raise InputError("the source and the target must have the same columns, in the same order")
    p, q = _finite_rows(source, "source features"), _finite_rows(target, "target features")
    if p.shape[1] != q.shape[1]:
        raise InputError(f"the source has {p.shape[1]} features but the target has {q.shape[1]}")
    return _in_order(p), _in_order(q)


def _finite_rows(data: Any, name: str) -> NDArray:
    table = as_numbers(data, name)
    table = table.reshape(len(table), -1)
    rows = np.flatnonzero(~np.isfinite(table).all(axis=1))
    if len(rows):
        raise InputError(f"one of the {name} is infinite", row=int(rows[0]), column=name)
    return table


def _in_order(rows: NDArray) -> Counted:
    """Sorted by their bytes, which is quicker than column by column."""
    cells = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")
    return Counted(np.sort(cells, axis=0).view(rows.dtype), np.ones(len(rows), np.int64))
