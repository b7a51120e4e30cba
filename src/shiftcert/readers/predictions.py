"""Read a table of a model's outputs into `Predictions`, in one pass."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation import design
from shiftcert.evaluation.checks import check_no_totals
from shiftcert.evaluation.classes import MOST_CLASSES, names_in
from shiftcert.evaluation.metrics import DEFAULT, Metric, Reads
from shiftcert.evaluation.outputs import Batch
from shiftcert.evaluation.predictions import Layout, Predictions
from shiftcert.readers import dates
from shiftcert.readers.columns import (
    choose_columns,
    header_test,
    is_named_as_id,
    is_named_as_weight,
)
from shiftcert.readers.formats import open_table
from shiftcert.readers.options import ReadOptions
from shiftcert.readers.reduction import Reducer, Request
from shiftcert.readers.source import open_source
from shiftcert.readers.table import Table

Names = str | Sequence[str] | None
# Repeats are sought among this many ids at most, to bound the memory.
_MOST_IDS = 5_000_000
# What pandas and R call the column of row numbers that they write first.
_INDEX_NAME = re.compile(r"@1|Unnamed: 0|\.\.\.1|__index_level_0__")


def read_predictions(
    data: Any,
    options: ReadOptions | None = None,
    *,
    metrics: Sequence[Metric] = (),
    all_outputs: bool = False,
    needs_labels: bool = False,
    by: Names = (),
    segment: Names = (),
    id: Names = (),
    cluster: str | Literal[False] | None = None,
    weight: str | Literal[False] | None = None,
    window: str | None = None,
    dated: bool = False,
    sampled: str | None = None,
    like: Predictions | None = None,
    defer_questions: bool = False,
    keep_outputs: bool = False,
) -> Predictions:
    """Read a file or data frame of model outputs, and its labels if it has any.

    docs/input-files.md says which columns are used.

    Args:
        metrics: Only what these need is read. The default is every output of a classifier.
        all_outputs: Whether to read scores, probabilities and labels that no metric needs.
        needs_labels: Whether a missing label is an error, and ``skip_label`` drops its rows.
        by: The columns of groups. ``segment`` to ``sampled`` name columns likewise.
        cluster: A column, or False to state that the rows are independent. Likewise ``weight``.
        dated: Whether the ``window`` must hold dates.
        like: The source, if this is its target. A target may lack outcomes, clusters and weights.
        defer_questions: Whether to leave those about unused columns in the result's ``questions``.
        keep_outputs: Whether to keep the probabilities or logits whole, in the column "outputs".

    >>> import polars as pl
    >>> read_predictions(pl.DataFrame({"y": [0, 1], "score": [0.2, 0.9]}), ReadOptions(label="y"))
    <Predictions: 2 rows, 2 classes>
    """
    options = options or ReadOptions()
    request = Request(
        metrics or [DEFAULT],
        all_outputs or not metrics,
        needs_labels,
        keep_outputs,
        like,
        exact=not metrics or any(metric.reads is Reads.PROBABILITIES for metric in metrics),
    )
    keywords = {"by": by, "segment": segment, "id": id, "cluster": cluster, "weight": weight}
    keywords |= {"window": window, "sampled": sampled}
    given = {option: _names(names) for option, names in keywords.items()}
    stated = {name for name, value in vars(options).items() if value is not None}
    stated |= {option for option, names in keywords.items() if given[option] or names is False}
    is_name = header_test(options, [name for names in given.values() for name in names])

    with open_source(data) as source, open_table(source, is_name, options.sheet) as table:
        beside = _columns_beside(table, given, is_target=like is not None)
        columns = choose_columns(
            table,
            options,
            request.metrics,
            beside=[column for named in beside.values() for column in named.values()],
            all_outputs=request.all_outputs,
            needs_label=needs_labels and request.needs_truth,
            outcomes_to_come=like is not None,
        )
        reducer = Reducer(table, columns, beside, options, request)
        roles = reducer.roles | {role: tuple(named.values()) for role, named in beside.items()}
        used = [name for names in roles.values() for name in names]
        unused = _unused(table, {*used, *columns.spare})
        ids = [] if "cluster" in stated else [name for name in unused if is_named_as_id(name)]

        batches, repeated = _read(table, reducer, used, ids)
        layout = Layout(roles, frozenset(stated), source.origin, unused, table.place)
        result = Predictions.from_batches(batches, layout, reducer.coding, like=like)
        result.rows = _finished(result.rows, beside, dated=dated)
        _check_some_pass(result, request)
        result.notes = (*table.notes, *result.notes, *_note_on_decisions(result, columns.hidden))
        result.questions = _questions(result, repeated)
        if result.questions and not defer_questions:
            raise result.questions[0]
        return result


def _names(given: Any) -> list[str]:
    if given is None or given is False:
        return []
    names = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return list(dict.fromkeys(map(str, names)))


def _columns_beside(
    table: Table, given: Mapping[str, Sequence[str]], *, is_target: bool
) -> dict[str, dict[str, str]]:
    beside = {}
    for option, names in given.items():
        if len(names) > 1 and option not in ("by", "segment", "id"):
            raise InputError(f"`{option}=` takes one column, not {len(names)}", option=option)
        if is_target and option in ("cluster", "weight"):
            names = [name for name in names if table.matches(name)]
        if names:
            role = "group" if option == "by" else option
            beside[role] = {name: table.require(name, option) for name in names}
    return beside


def _unused(table: Table, known: set[str]) -> tuple[str, ...]:
    index = filter(_INDEX_NAME.fullmatch, table.columns) if any(table.header) else ()
    known = known.union(index)
    return tuple(name for name in table.columns if name not in known)


def _read(
    table: Table, reducer: Reducer, used: Sequence[str], ids: Sequence[str]
) -> tuple[list[Batch], list[str]]:
    """The reduced batches, and those of the ``ids`` in which a value repeats."""
    batches, total, kept = [], 0, 0
    classes: set[str] = set()
    hashes: dict[str, list[pl.Series]] = {name: [] for name in ids}
    first = [] if table.typed or table.columns[0] in used else table.columns[:1]
    for frame in table.batches([*used, *ids, *first]):
        batch = reducer.reduce(frame)
        if batch is not None:
            batches.append(batch)
            kept += len(batch.columns["row"])
            _count_classes(batch, classes)
        if total * len(ids) < _MOST_IDS:
            for name in ids:
                hashes[name].append(_filled(frame[name]).hash())
        total += len(frame)
    if not batches:
        raise InputError("no row has a label" if total else "there are no rows")
    if first:
        check_no_totals(frame[first[0]])
    if kept < total:
        table.notes.append(reducer.coding.note_on_skipped(total - kept, total))
    return batches, [name for name in ids if _repeats(pl.concat(hashes[name]))]


def _filled(cells: pl.Series) -> pl.Series:
    return cells.filter(cells != "") if cells.dtype == pl.String else cells.drop_nulls()


def _count_classes(batch: Batch, classes: set[str]) -> None:
    """Stop early where ids or free text stand in place of classes."""
    for name in batch.columns.keys() & {"label", "predicted"}:
        classes.update(names_in(pl.Series(batch.columns[name])))
    if len(classes) > MOST_CLASSES:
        raise InputError(f"there are more classes than the limit of {MOST_CLASSES:,}")


def _repeats(hashes: pl.Series) -> bool:
    """One value throughout, such as a run's id, says nothing about the rows."""
    ordered = np.sort(hashes.to_numpy())
    same = ordered[1:] == ordered[:-1]
    return bool(same.any() and not same.all())


def _finished(
    rows: pl.DataFrame, beside: Mapping[str, Mapping[str, str]], *, dated: bool
) -> pl.DataFrame:
    """With the columns that depend on all rows, such as the names of the groups."""
    finished = {}
    for role, named in beside.items():
        keys, column = [f"{role}:{given}" for given in named], next(iter(named.values()))
        if role == "group":
            finished[role] = design.crossed([rows[key] for key in keys], "by")
            rows = rows.drop(keys)
        elif role == "segment":
            finished |= {key: design.crossed([rows[key]], role) for key in keys}
            alone = len(keys) == 1
            finished[role] = (
                finished[keys[0]] if alone else design.crossed([rows[k] for k in keys], role)
            )
        elif role == "cluster":
            finished[role] = design.cluster_codes(rows[role])
        elif role == "weight":
            finished[role] = design.rescaled(rows[role], column)
        elif role == "window":
            try:
                finished[role] = dates.windows(rows[role].alias(column), dated=dated)
            except InputError as error:
                error.row = None if error.row is None else rows["row"][error.row]
                raise
    return rows.with_columns(**finished)


def _check_some_pass(table: Predictions, request: Request) -> None:
    """A misspelt value would make every row a failure."""
    positive = table.coding.positive
    if positive is None or request.like or not (request.reads(Reads.VALUES) and request.passes):
        return
    if not table.rows["value"].sum():
        reason = f"no row has the value `positive={positive}`"
        raise table.error(reason, role="value", option="positive")


def _note_on_decisions(table: Predictions, hidden: Sequence[str]) -> list[str]:
    if table.decides or not hidden:
        return []
    return [f"The model's own decisions are not used; `prediction={hidden[0]}` would use them."]


def _questions(table: Predictions, repeated: Sequence[str]) -> tuple[InputError, ...]:
    """About unused columns whose names say that the rows are not a plain sample."""
    questions = []
    weights = [name for name in table.unused if is_named_as_weight(name)]
    if weights and "weight" not in table.stated:
        reason = (
            f"the column {weights[0]!r} is not used, but its name says that rows may count "
            f"unequally. Give `weight={weights[0]}` if they do, or else `weight=False`"
        )
        questions.append(InputError(reason, column=weights[0], option="weight"))
    if repeated:
        reason = (
            f"the values of {repeated[0]!r} repeat, so rows may depend on each other. Give "
            f"`cluster={repeated[0]}` if they do, or else `cluster=False`"
        )
        questions.append(InputError(reason, column=repeated[0], option="cluster"))
    for question in questions:
        question.source = table.origin.name
    return tuple(questions)
