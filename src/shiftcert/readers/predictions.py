"""Read a table of a model's outputs into `Predictions`, in one pass."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation import design
from shiftcert.evaluation.cells import NumberFormat, as_flags
from shiftcert.evaluation.classes import CLASS_PREFIXES, Coding, stated_classes
from shiftcert.evaluation.metrics import DEFAULT, Metric, Reads
from shiftcert.evaluation.predictions import Predictions
from shiftcert.evaluation.reduction import Request, naming_rows
from shiftcert.readers import columns, dates
from shiftcert.readers.formats import open_table
from shiftcert.readers.options import ReadOptions
from shiftcert.readers.source import open_source
from shiftcert.readers.table import Table

Names = str | Sequence[str] | None
# For each role beside the outputs, such as "group", its columns by the names that were given.
Beside = Mapping[str, Mapping[str, str]]
# Repeats are sought among this many ids at most, to bound the memory.
_MOST_IDS = 5_000_000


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
    keywords = {"by": by, "segment": segment, "id": id, "cluster": cluster, "weight": weight}
    keywords |= {"window": window, "sampled": sampled}
    given = {option: _names(names) for option, names in keywords.items()}
    stated = {name for name, value in vars(options).items() if value is not None}
    stated |= {option for option, names in keywords.items() if given[option] or names is False}
    is_name = columns.header_test(options, [name for names in given.values() for name in names])

    with open_source(data) as source, open_table(source, is_name, options.sheet) as table:
        beside = _columns_beside(table, given, is_target=like is not None)
        request = Request(
            metrics=metrics or [DEFAULT],
            all_outputs=all_outputs or not metrics,
            exact=not metrics or any(metric.reads is Reads.PROBABILITIES for metric in metrics),
            needs_labels=needs_labels,
            keep_outputs=keep_outputs,
            stated=frozenset(stated),
        )
        request = _with_columns(request, table, options, beside, like)
        used = [name for names in request.roles.values() for name in names]
        unused = columns.unused_columns(table, used)
        ids = [] if "cluster" in stated else filter(columns.is_named_as_id, unused)
        hashes: dict[str, list[pl.Series]] = {name: [] for name in ids}

        classes = [*request.roles.get("label", ()), *request.roles.get("prediction", ())]
        batches = _hashing(table.batches([*used, *hashes], classes), hashes)
        result = Predictions.from_batches(batches, request, like=like, unused=unused)
        # The same table without its cells, which may be large.
        result.origin, result.place = source.origin, replace(table, cells=pl.LazyFrame()).place
        result.rows = _finished(result.rows, beside, dated=dated)
        result.notes = (*table.notes, *result.notes)
        result.questions = _questions(result, hashes)
        if result.questions and not defer_questions:
            raise result.questions[0]
        return result


def _names(given: Any) -> list[str]:
    if given is None or given is False:
        return []
    names = given if isinstance(given, Sequence) and not isinstance(given, str) else [given]
    return list(dict.fromkeys(map(str, names)))


def _columns_beside(table: Table, given: Mapping[str, Sequence[str]], *, is_target: bool) -> Beside:
    # Weights under another name than the source's must not pass for none.
    has_weights = any(map(columns.is_named_as_weight, table.columns))
    may_lack = ("cluster",) if has_weights else ("cluster", "weight")
    beside = {}
    for option, names in given.items():
        if len(names) > 1 and option not in ("by", "segment", "id"):
            raise InputError(f"`{option}=` takes one column, not {len(names)}", option=option)
        if is_target and option in may_lack:
            names = [name for name in names if table.matches(name)]
        if names:
            role = "group" if option == "by" else option
            beside[role] = {name: table.require(name, option) for name in names}
    return beside


def _with_columns(
    request: Request, table: Table, options: ReadOptions, beside: Beside, like: Predictions | None
) -> Request:
    """The request, with this table's columns and the way in which its cells are read."""
    metrics, all_outputs = request.metrics, request.all_outputs
    found = columns.choose_columns(
        table, options, metrics, all_outputs=all_outputs, is_target=like is not None
    )
    coding = Coding.of(vars(options))
    if not any(metric.needs_truth for metric in metrics):
        coding = replace(coding, ignore_case=bool(options.ignore_case))
        if not (options.label or coding.skip_label or all_outputs):
            found.pop("label", None)
    elif request.needs_labels and "label" not in found:
        reason = (
            f"no column has a usual name for the truth. The columns are {table.listed()} Name "
            "the right one with `label=`. For passes or losses, choose another `metric=`"
        )
        raise InputError(reason, option="label")

    stored = stated_classes(table.classes) if request.of_classifier else ()
    if stored and not coding.classes:
        # A file that lists two classes puts the one that its score speaks for second.
        second = stored[1] if len(stored) == 2 and not coding.positive else None
        coding = replace(coding, classes=stored, score_of=coding.score_of or second)
    kind = next((role for role in CLASS_PREFIXES if role in found), "")
    named = [name for name in found.get(kind, {}).values() if name]
    inherited = like.classes if like and not coding.classes else ()

    # Against a range of 0 to 100, or a tolerance of 5, 79% may well mean 79.
    scale = max(max(metric.bounds[1], 2 * (metric.tolerance or 0)) for metric in metrics)
    numbers = NumberFormat(options.decimal, table.separator == ";", percentages=scale <= 1)
    roles = {role: tuple(names) for role, names in found.items()}
    return replace(
        request,
        roles=roles | {role: tuple(names.values()) for role, names in beside.items()},
        coding=coding,
        class_names=named or stored or inherited,
        numbers=numbers,
        beside=_converters(beside, numbers, options.date_format),
    )


def _converters(
    beside: Beside, numbers: NumberFormat, date_format: str | None
) -> dict[str, tuple[str, Callable[[pl.Series], pl.Series]]]:
    by_role: dict[str, Callable[[pl.Series], pl.Series]] = {
        "group": design.group_values,
        "segment": design.group_values,
        "id": partial(design.as_identifiers, role="id"),
        "cluster": design.cluster_keys,
        "weight": partial(design.as_weights, form=replace(numbers, percentages=True)),
        "window": partial(dates.window_cells, date_format=date_format),
        "sampled": as_flags,
    }
    converters = {}
    for role, named in beside.items():
        for given, column in named.items():
            key = f"{role}:{given}" if role in ("group", "segment", "id") else role
            converters[key] = column, by_role[role]
    return converters


def _finished(rows: pl.DataFrame, beside: Beside, *, dated: bool) -> pl.DataFrame:
    """With the columns that depend on all rows, such as the names of the groups."""
    finished = {}
    for role, named in beside.items():
        keys, column = [f"{role}:{given}" for given in named], next(iter(named.values()))
        if role == "group":
            finished[role] = design.crossed([rows[key] for key in keys], "by")
            rows = rows.drop(keys)
        elif role == "segment":
            finished |= {key: design.crossed([rows[key]], role) for key in keys}
            finished[role] = design.crossed([rows[key] for key in keys], role)
        elif role == "cluster":
            finished[role] = design.cluster_codes(rows[role])
        elif role == "weight":
            finished[role] = design.rescaled(rows[role], column)
        elif role == "window":
            with naming_rows(rows["row"]):
                finished[role] = dates.windows(rows[role].alias(column), dated=dated)
    return rows.with_columns(**finished)


def _hashing(
    batches: Iterable[pl.DataFrame], hashes: Mapping[str, list[pl.Series]]
) -> Iterator[pl.DataFrame]:
    """Pass the batches on, and keep the hashes of the ids in these columns."""
    kept = 0
    for batch in batches:
        for name in hashes if kept < _MOST_IDS else ():
            ids = batch[name].replace("", None) if batch[name].dtype == pl.String else batch[name]
            hashes[name].append(ids.drop_nulls().hash())
            kept += len(batch)
        yield batch


def _questions(table: Predictions, hashes: Mapping[str, list[pl.Series]]) -> tuple[InputError, ...]:
    """About unused columns whose names say that the rows are not a plain sample."""
    questions = []
    weight = next(filter(columns.is_named_as_weight, table.unused), None)
    if weight and "weight" not in table.stated:
        reason = (
            f"the column {weight!r} is not used, but its name says that rows may count "
            f"unequally. Give `weight={weight}` if they do, or else `weight=False`"
        )
        questions.append(InputError(reason, column=weight, option="weight"))
    repeated = next((name for name in hashes if _repeats(pl.concat(hashes[name]))), None)
    if repeated:
        reason = (
            f"the values of {repeated!r} repeat, so rows may depend on each other. Give "
            f"`cluster={repeated}` if they do, or else `cluster=False`"
        )
        questions.append(InputError(reason, column=repeated, option="cluster"))
    for question in questions:
        question.source = table.origin.name
    return tuple(questions)


def _repeats(hashes: pl.Series) -> bool:
    """One value throughout, such as a run's id, says nothing about the rows."""
    ordered = np.sort(hashes.to_numpy())
    same = ordered[1:] == ordered[:-1]
    return bool(same.any() and not same.all())
