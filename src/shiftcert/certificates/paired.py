"""Two models on the same rows: the candidate's metric minus the baseline's."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.certificates.certificate import Certificate
from shiftcert.certificates.certification import certificate_of
from shiftcert.certificates.groups import Certifier, certifier_of
from shiftcert.certificates.plan import Plan, combined
from shiftcert.errors import InputError
from shiftcert.sample.arrays import first_row
from shiftcert.sample.classes import Coded, find_classes, merge_classes, recode
from shiftcert.sample.evaluation import Evaluation
from shiftcert.sample.metrics import Form


def difference(baseline: Evaluation, candidate: Evaluation) -> Certifier:
    """The baseline's weights, clusters and segments serve both models."""
    candidate = _on_the_same_rows(baseline, candidate)
    certifier, cap = _of_difference(baseline, candidate), baseline.definition.cap
    if cap is None:
        return certifier
    capped = np.maximum(baseline.values, candidate.values) >= cap
    return lambda rows, plan: replace(certifier(rows, plan), capped=int(capped[rows].sum()))


def _of_difference(baseline: Evaluation, candidate: Evaluation) -> Certifier:
    metric, width = baseline.definition, baseline.bounds[1] - baseline.bounds[0]
    notes = tuple(dict.fromkeys(baseline.notes + candidate.notes))
    if metric.form not in (Form.COUNTS, Form.RANKING) and metric.power == 1:
        # Rows on which the models agree add no variance.
        values = np.subtract(candidate.values, baseline.values, dtype=np.float64)
        return certifier_of(
            replace(baseline, values=values, bounds=(-width, width), binary=False, notes=notes)
        )

    def apart(rows: Any, plan: Plan) -> Certificate:
        old, new = (certificate_of(e.take(rows), plan.split(2)) for e in (baseline, candidate))
        note = f"The {metric.noun} is no mean over rows, so each model is bounded on its own."
        return replace(
            new,
            confidence=plan.confidence,
            estimate=new.estimate - old.estimate,
            bounds=(-width, width),
            notes=tuple(dict.fromkeys([*old.notes, *new.notes, note])),
            _curves={
                "upper": combined(_halfway, new._curves["upper"], old._curves["lower"]),
                "lower": combined(_halfway, new._curves["lower"], old._curves["upper"]),
            },
        )

    return apart


def _halfway(first: NDArray, second: NDArray) -> NDArray:
    return (first + second) / 2


def _on_the_same_rows(baseline: Evaluation, candidate: Evaluation) -> Evaluation:
    if len(baseline) != len(candidate):
        raise InputError(
            f"the baseline has {len(baseline):,} rows and the candidate {len(candidate):,}; "
            "both must be evaluated on the same rows"
        )
    advice = ""
    if "id" in baseline.columns:
        candidate = candidate.take(_order(baseline.columns["id"], candidate.columns["id"]))
    else:
        advice = "; if the rows are in another order, name the column that tells them apart: `id=`"
    mismatches = {"label": np.not_equal(*_truths(baseline, candidate))}
    if "id" not in baseline.columns:
        # Without labels, or among rows that are sorted by them, only these show another order.
        for role, column in candidate.columns.items():
            mismatches[role] = _differences(baseline.columns[role], column)
        if baseline.weights is not None and candidate.weights is not None:
            mismatches["weight"] = ~np.isclose(baseline.weights, candidate.weights, 1e-3, 0)
    for role, differs in mismatches.items():
        if differs.any():
            raise InputError(
                f"the {role}s of the baseline and the candidate differ in {differs.sum():,} rows, "
                f"first in the baseline's row {first_row(differs) + 1:,}{advice}"
            )
    if baseline.focus and find_classes([baseline.focus], [str(candidate.focus)]) == [None]:
        raise InputError("the two models have different positive classes", option="positive")
    return replace(candidate, weights=baseline.weights, columns=baseline.columns)


def _truths(*both: Evaluation) -> list[NDArray]:
    if both[0].truth is not None:
        # One file may keep single precision, and the other double.
        return [np.asarray(each.truth, np.float32) for each in both]
    classes = merge_classes(*(each.classes for each in both))
    labels = [
        recode(each.labels, find_classes(each.classes, classes))
        for each in both
        if each.labels is not None
    ]
    return labels if len(labels) == 2 else [np.zeros(1)] * 2


def _differences(old: Coded, new: Coded) -> NDArray[np.bool_]:
    if old.names:
        return np.asarray(old.names)[old.codes] != np.asarray(new.names)[new.codes]
    # Clusters keep no names, but each must start at the same row in both.
    starts = [np.unique(c.codes, return_index=True)[1][c.codes] for c in (old, new)]
    return starts[0] != starts[1]


def _order(baseline: Coded, candidate: Coded) -> NDArray[np.intp]:
    """For each of the baseline's rows, the candidate's row with that id."""
    ids = [np.asarray(column.names).astype(str)[column.codes] for column in (baseline, candidate)]
    orders = [np.argsort(each, kind="stable") for each in ids]
    old, new = (each[order] for each, order in zip(ids, orders, strict=True))
    for whose, each in (("baseline", old), ("candidate", new)):
        if (repeated := each[1:] == each[:-1]).any():
            reason = f"the id {str(each[1:][repeated][0])!r} is on several of the {whose}'s rows"
            raise InputError(f"{reason}, so `id=` cannot pair them", option="id")
    if (old != new).any():
        missing = np.setdiff1d(old, new)
        raise InputError(
            f"the candidate lacks {len(missing):,} of the baseline's ids, such as "
            f"{str(missing[0])!r}; both must be evaluated on the same rows"
        )
    order = np.empty(len(old), np.intp)
    order[orders[0]] = orders[1]
    return order
