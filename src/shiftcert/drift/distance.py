"""How far, at least, the data has moved between two samples."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.bounds.means import clopper_pearson
from shiftcert.drift import designs
from shiftcert.drift.alignment import Alignment, align, notes_on_kinds
from shiftcert.drift.digest import Digest, common_view
from shiftcert.drift.witness import Counted, distance_at_least
from shiftcert.errors import InputError, check_choice
from shiftcert.radii import Radius, hellinger_of_shares
from shiftcert.sample.arrays import as_numbers, as_rows, column_names
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.settings import check_seed, miss_rate
from shiftcert.sample.surplus import ColumnUse

_ONE_SIDED = "This is a lower bound: it can refute a smaller radius, but cannot confirm any radius."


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

    The method is under "Measuring a shift" in docs/guarantees.md.

    >>> before, after = np.random.default_rng(0).normal([[0], [1]], size=(2, 5000))
    >>> 0.25 < measure_shift(before, after).radius_at_least < 0.343  # the true distance
    True
    """
    miss = miss_rate(confidence)
    check_choice("scope", scope, ("joint", "per-class", "label"))
    check_seed(seed)
    if isinstance(source, Predictions) or isinstance(target, Predictions):
        alignment, view = align(source, target), common_view([source.kind, target.kind])
        digests = Digest.of(source, view), Digest.of(target, view)
        return measure_digests(*digests, alignment, confidence, seed, scope)
    if scope == "per-class":
        raise InputError("a per-class radius needs predictions with labels", option="scope")
    tables = map(_in_order, _feature_tables(source, target))
    radius = distance_at_least(next(tables), next(tables), designs.for_features, miss, seed)
    return _measured(Radius(radius, scope), confidence, (len(source), len(target)), [])


def measure_digests(
    source: Digest, target: Digest, alignment: Alignment, confidence: float, seed: int, scope: str
) -> MeasuredShift:
    """`measure_shift`, for outputs that were read in batches."""
    miss, labelled = miss_rate(confidence), source.labelled and target.labelled
    column_use = ColumnUse.joined([source.column_use, target.column_use])
    notes = [*(source.notes | target.notes), *column_use.notes]
    if scope == "per-class" and (not labelled or len(alignment.classes) > 2):
        raise InputError("a per-class radius needs two classes, and labels on both sides")
    if not labelled:
        notes.append("Without labels on both sides, only a change in the model's outputs can show.")
    notes += notes_on_kinds(source.last, target.last)

    p = source.table(alignment.source, labelled=labelled)
    q = target.table(alignment.target, labelled=labelled)
    designer = partial(designs.for_outputs, len(alignment.classes), labelled)
    if scope == "per-class":
        radius = max(
            distance_at_least(_of_class(p, k), _of_class(q, k), designer, miss / 2, seed)
            for k in (0, 1)
        )
    elif labelled:
        by_errors = _between_error_rates(p, q, miss / 2)
        radius = max(by_errors, distance_at_least(p, q, designer, miss / 2, seed))
    else:
        radius = distance_at_least(p, q, designer, miss, seed)
    return _measured(Radius(radius, scope), confidence, (source.n, target.n), notes)


def _measured(
    radius: Radius, confidence: float, sizes: tuple[int, int], notes: list[str]
) -> MeasuredShift:
    if radius.scope == "label":
        notes.append("The radius is that of the class shares only if nothing else has moved.")
    return MeasuredShift(radius, float(confidence), *sizes, (_ONE_SIDED, *notes))


def _of_class(table: Counted, label: int) -> Counted:
    chosen = table.rows[:, 1] == label
    return Counted(table.rows[chosen], table.counts[chosen])


def _in_order(rows: NDArray) -> Counted:
    """Sorted by their bytes, which is quicker than column by column."""
    cells = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")
    return Counted(np.sort(cells, axis=0).view(rows.dtype), np.ones(len(rows), np.int64))


def _between_error_rates(source: Counted, target: Counted, miss: float) -> float:
    """The distance between the nearest ends of two rates' Clopper–Pearson intervals."""
    hits = np.array([counts @ (rows[:, 0] != rows[:, 1]) for rows, counts in (source, target)])
    n = np.array([source.counts.sum(), target.counts.sum()])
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
