"""How far, at least, the data has moved between two samples."""

from dataclasses import dataclass
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.means import clopper_pearson
from shiftcert.drift import designs
from shiftcert.drift.alignment import align, decisions, notes_on_kinds
from shiftcert.drift.witness import distance_at_least
from shiftcert.errors import InputError, check_choice
from shiftcert.radii import Radius, hellinger_of_shares
from shiftcert.sample.arrays import as_numbers, as_rows, column_names
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.settings import miss_rate
from shiftcert.sample.surplus import ColumnUse

_ONE_SIDED = "This is a lower bound: it can refute a smaller radius, but cannot confirm any radius."
_LOG_ODDS_LIMIT = 12.0
# Log-odds are rounded, so that float32 and float64 files of one model look alike.
_LOG_ODDS_DECIMALS = 1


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

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": 1,
            "radius_at_least": float(self.radius_at_least),
            "radius_scope": self.radius_scope,
            "confidence": self.confidence,
            "n_source": self.n_source,
            "n_target": self.n_target,
            "notes": list(self.notes),
        }


def measure_shift(
    source: Any, target: Any, *, confidence: float = 0.99, seed: int = 0, scope: str = "joint"
) -> MeasuredShift:
    """A lower confidence bound on the Hellinger distance between two independent samples' sources.

    Args:
        source: One model's `Predictions`, or a table of numeric features with a row per example.
        target: The same for the new data. Labels are used if both have them.
        seed: Chooses the rows that are learnt from. Fix it beforehand: the best of several seeds
            is not a valid bound.
        scope: The `Radius` to measure. "per-class", for the AUC, bounds the class that moved most
            and needs labels on both sides. "label" assumes that only the class shares moved.
    """
    miss = miss_rate(confidence)
    check_choice("scope", scope, ("joint", "per-class", "label"))
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    rng = np.random.default_rng(seed)
    if isinstance(source, Predictions) or isinstance(target, Predictions):
        radius, notes = _between_predictions(source, target, scope, miss, rng)
    elif scope == "per-class":
        raise InputError("a per-class radius needs predictions with labels", option="scope")
    else:
        radius = distance_at_least(
            *_feature_tables(source, target), designs.for_features, miss, rng
        )
        notes = []
    if scope == "label":
        notes.append("The radius is that of the class shares only if nothing else has moved.")
    sizes = len(source), len(target)
    return MeasuredShift(Radius(radius, scope), float(confidence), *sizes, (_ONE_SIDED, *notes))


def _between_predictions(
    source: Predictions, target: Predictions, scope: str, miss: float, rng: np.random.Generator
) -> tuple[float, list[str]]:
    alignment = align(source, target)
    labelled = source.labels is not None and target.labels is not None
    column_use = ColumnUse.joined([ColumnUse.of(source), ColumnUse.of(target)])
    notes = list(dict.fromkeys(source.notes + target.notes + column_use.notes))
    if scope == "per-class" and (not labelled or len(alignment.classes) > 2):
        raise InputError("a per-class radius needs two classes, and labels on both sides")
    if not labelled:
        notes.append("Without labels on both sides, only a change in the model's outputs can show.")

    view = _common_view(source, target)
    notes += notes_on_kinds(source, target)
    p = _table(source, alignment.source, view, labelled)
    q = _table(target, alignment.target, view, labelled)
    designer = partial(designs.for_outputs, len(alignment.classes), labelled)

    if scope == "per-class":
        distances = [
            distance_at_least(p[p[:, 1] == k], q[q[:, 1] == k], designer, miss / 2, rng)
            for k in (0, 1)
        ]
        return max(distances), notes
    if not labelled:
        return distance_at_least(p, q, designer, miss, rng), notes
    by_errors = _between_rates(p[:, 0] != p[:, 1], q[:, 0] != q[:, 1], miss / 2)
    return max(by_errors, distance_at_least(p, q, designer, miss / 2, rng)), notes


def _common_view(source: Predictions, target: Predictions) -> str:
    """The most that both sides tell of a row: "scores", "probabilities" or predicted "classes"."""
    if source.kind == target.kind == "scores":
        return "scores"
    return "classes" if "predictions" in (source.kind, target.kind) else "probabilities"


def _table(
    sample: Predictions, positions: NDArray[np.int64], view: str, labelled: bool
) -> NDArray[np.float64]:
    """Each row's predicted class, label and numbers, as far as the view has them."""
    columns: list[NDArray] = [positions[decisions(sample)]]
    labels = sample.labels if labelled else None
    if labels is not None:
        columns.append(positions[labels])
    if view == "scores":
        columns.append(np.arcsinh(np.nan_to_num(sample.outputs.astype(np.float64))))
    elif view == "probabilities":
        columns.extend(_confidences(sample, labels))
    return np.column_stack(columns).astype(np.float64)


def _confidences(sample: Predictions, labels: NDArray[np.integer] | None) -> NDArray[np.float64]:
    """Log-odds of the predicted class, of two draws agreeing, and of the true class."""

    def of_block(rows: slice, weights: NDArray, totals: NDArray) -> NDArray[np.float64]:
        found = [weights.max(axis=1) / totals, np.einsum("ij,ij->i", weights, weights) / totals**2]
        if labels is not None:
            found.append(weights[np.arange(len(totals)), labels[rows]] / totals)
        return np.array(found)

    chances = sample.map_weights(of_block)
    floor = np.exp(-_LOG_ODDS_LIMIT)
    return np.round(np.log((chances + floor) / (1 - chances + floor)), _LOG_ODDS_DECIMALS)


def _between_rates(first: NDArray[np.bool_], second: NDArray[np.bool_], miss: float) -> float:
    """The distance between the nearest ends of two rates' Clopper–Pearson intervals."""
    hits, n = np.array([first.sum(), second.sum()]), np.array([len(first), len(second)])
    p = clopper_pearson(hits, n, miss / 4).min()
    q = (1 - clopper_pearson(n - hits, n, miss / 4)).max()
    return float(hellinger_of_shares([p, 1 - p], [q, 1 - q])) if p < q else 0.0


def _feature_tables(source: Any, target: Any) -> tuple[NDArray, NDArray]:
    headers = column_names(source), column_names(target)
    if None not in headers and headers[0] != headers[1]:
        raise InputError("the source and the target must have the same columns, in the same order")
    tables = []
    for data, name in ((source, "source features"), (target, "target features")):
        table = as_numbers(as_rows(data, name), name)
        table = table.reshape(len(table), -1)
        if (bad := np.argwhere(~np.isfinite(table))).size:
            row, column = map(int, bad[0])
            reason = f"one of the {name} is missing or infinite"
            raise InputError(
                reason, row=row, column=str(headers[0][column] if headers[0] else column)
            )
        tables.append(table.view(np.uint8) if table.dtype == bool else table)
    p, q = tables
    if p.shape[1] != q.shape[1]:
        raise InputError(f"the source has {p.shape[1]} features but the target has {q.shape[1]}")
    return p, q
