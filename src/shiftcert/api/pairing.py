"""Read two models' outputs, and put them row against row."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import polars as pl

from shiftcert.api.question import Question
from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.design import as_text
from shiftcert.evaluation.predictions import Predictions, align
from shiftcert.readers import ReadOptions, open_source
from shiftcert.readers.columns import OUTPUTS, USUAL_NAMES
from shiftcert.readers.formats import open_table
from shiftcert.readers.source import Source
from shiftcert.readers.table import Table, column_key

_DESIGN = ("group", "segment", "cluster", "weight")
_ADVICE = "If the rows are in another order, name the column that pairs them with `id=`"
# With so few values, two models' own columns can have equal counts by chance.
_FEW_VALUES = 3


def read_paired(
    question: Question, baseline: Any, candidate: Any, ids: Sequence[str], column: str | None
) -> tuple[Predictions, Predictions]:
    """Both on the same rows and classes, with the baseline's groups, weights and clusters."""
    if candidate is None and column is None:
        reason = "give the candidate's table, or its column here with `candidate_column=`"
        raise InputError(reason, option="candidate_column")
    # Whatever the baseline's table says of clusters and weights settles the candidate's too.
    settled = {name: False for name in ("cluster", "weight") if getattr(question, name) is not None}
    options = _for_candidate(question.reading, column)

    with ExitStack() as stack:
        first = stack.enter_context(open_source(baseline))
        second = first if candidate is None else stack.enter_context(open_source(candidate))
        old = question.read(first, id=ids)
        new = question.read(
            second, options=options, id=ids, by=(), segment=(), all_outputs=False, **settled
        )
        if len(old) != len(new):
            raise InputError(
                f"the baseline has {len(old):,} rows and the candidate {len(new):,}; "
                "both must be evaluated on the same rows"
            )
        if candidate is not None and not ids:
            _check_order(first, second, old, question.reading.sheet)

    if question.metrics[0].of_classifier:
        old, new = align(old, new)
    new = new.take(_positions(old, new) if ids else slice(None))
    _check_truth(old, new, paired_by_id=bool(ids))
    new.rows = new.rows.with_columns(old.rows[name] for name in _DESIGN if name in old.rows)
    return old, new


def _for_candidate(reading: ReadOptions, column: str | None) -> ReadOptions:
    if column is None:
        return reading
    named = [option for option in OUTPUTS if getattr(reading, option) is not None]
    if len(named) != 1:
        raise InputError(
            "`candidate_column=` stands in for one column of the baseline; name that with "
            "`prediction=`, `score=` or `value=`, say",
            option="candidate_column",
        )
    changed: dict[str, Any] = {named[0]: column}
    return replace(reading, **changed)


def _positions(old: Predictions, new: Predictions) -> pl.Series:
    """For each of the baseline's rows, the candidate's row with the same ids."""
    ours, theirs = (table.rows.select("^id:.*$") for table in (old, new))
    for table, ids in ((old, ours), (new, theirs)):
        if (repeated := ids.is_duplicated()).any():
            reason = "other rows have the same id; add an `id=` that tells them apart"
            row = table.rows["row"][first_row(repeated)]
            raise table.error(reason, row=row, role="id", option="id")
    paired = ours.join(
        theirs.with_row_index("position"), on=ours.columns, how="left", maintain_order="left"
    )
    if (missing := paired["position"].is_null()).any():
        reason = (
            f"the candidate lacks this id, and {missing.sum():,} in all; "
            "both must be evaluated on the same rows"
        )
        raise old.error(reason, row=old.rows["row"][first_row(missing)], role="id")
    return paired["position"]


def _check_truth(old: Predictions, new: Predictions, *, paired_by_id: bool) -> None:
    for name in ("label", "truth"):
        if name not in old.rows or name not in new.rows:
            continue
        # One file may keep single precision, and the other double.
        dtype = pl.String if name == "label" else pl.Float32
        differs = old.rows[name].cast(dtype).ne_missing(new.rows[name].cast(dtype))
        if differs.any():
            reason = f"the candidate's label is another, here and in {differs.sum():,} rows in all"
            row = old.rows["row"][first_row(differs)]
            if paired_by_id:
                raise old.error(reason, row=row, role="label")
            raise old.error(f"{reason}. {_ADVICE}", row=row, role="label", option="id")


def _check_order(first: Source, second: Source, old: Predictions, sheet: str | None) -> None:
    """Labels that happen to agree, or none at all, would not show that the order differs."""
    known = {*old.unused, *(name for names in old.roles.values() for name in names)}
    compared = {name for role in ("label", *OUTPUTS) for name in old.roles.get(role, ())}
    fixed = {name for role in ("group", "segment", "cluster") for name in old.roles.get(role, ())}
    with (
        open_table(first, known.__contains__, sheet) as ours,
        open_table(second, known.__contains__, sheet) as theirs,
    ):
        shared = [name for name in ours.columns if name in theirs.columns and name not in compared]
        before, after = _hashes(ours, shared), _hashes(theirs, shared)
    for name in (name for name in before if name in after):
        if before[name].equals(after[name]):
            continue
        describes_rows = name in fixed or column_key(name) in ("id", *USUAL_NAMES["label"])
        telling = name in old.roles.get("weight", ()) or before[name].n_unique() > _FEW_VALUES
        if describes_rows or (telling and before[name].sort().equals(after[name].sort())):
            reason = f"the rows of the two tables differ in {name!r}. {_ADVICE}"
            raise InputError(reason, column=name, option="id")


def _hashes(table: Table, columns: Collection[str]) -> dict[str, pl.Series]:
    """Of each cell's text, in those columns that hold plain text, numbers or dates."""
    parts: dict[str, list[pl.Series]] = {}
    for batch in table.batches(columns) if columns else ():
        for name in columns:
            dtype = batch.schema[name]
            if not (dtype.is_nested() or dtype in (pl.Object, pl.Duration)):
                parts.setdefault(name, []).append(as_text(batch[name]).hash())
    return {name: pl.concat(hashes) for name, hashes in parts.items()}
