"""Reduce a batch of a table's cells to a few columns. No batch depends on another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation import cells, design, outputs
from shiftcert.evaluation.arrays import as_frame, first_row
from shiftcert.evaluation.classes import (
    Coding,
    as_option,
    code_labels,
    code_predictions,
    is_missing,
)
from shiftcert.evaluation.metrics import Metric, Reads

# Each batch holds its rows' positions in this column. No name of a table's own can be this.
ROW = "@0"
_BATCH_CELLS = 2**19


@dataclass(frozen=True, kw_only=True)
class Request:
    """What to keep of each row. See `read_predictions` for the keywords of the same names.

    Attributes:
        roles: The columns that serve as each thing, such as the "label".
        class_names: The class of each output, if its name or the source tells.
        beside: For each further column of the frame, the table's column and how to convert it.
        exact: Whether probabilities are kept in double precision.
        stated: The options that the user gave.
    """

    metrics: Sequence[Metric]
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    coding: Coding = field(default_factory=Coding)
    class_names: Sequence[str] = ()
    numbers: cells.NumberFormat = field(default_factory=cells.NumberFormat)
    beside: Mapping[str, tuple[str, Callable[[pl.Series], pl.Series]]] = field(default_factory=dict)
    needs_labels: bool = True
    all_outputs: bool = True
    keep_outputs: bool = False
    exact: bool = True
    stated: frozenset[str] = frozenset()

    def reads(self, kind: Reads) -> bool:
        return any(metric.reads is kind for metric in self.metrics)

    @property
    def of_classifier(self) -> bool:
        return any(metric.of_classifier for metric in self.metrics)

    @property
    def soft(self) -> bool:
        """Whether probabilities are summarised."""
        return self.all_outputs or self.reads(Reads.PROBABILITIES)


def batch_rows(schema: pl.Schema) -> int:
    """How many rows make a batch. A list is taken to be long."""
    sizes = [getattr(dtype, "size", 200) if dtype.is_nested() else 1 for dtype in schema.dtypes()]
    return max(1, min(2**17, _BATCH_CELLS // max(1, sum(sizes))))


def in_batches(arrays: Mapping[str, Any]) -> Iterator[pl.DataFrame]:
    frame = as_frame(arrays).with_row_index(ROW)
    return frame.iter_slices(4 * batch_rows(frame.schema))  # They are in memory already.


@contextmanager
def naming_rows(positions: pl.Series) -> Iterator[None]:
    """An error that counts among these rows is given that row's position in the table."""
    try:
        yield
    except InputError as error:
        error.row = None if error.row is None else positions[error.row]
        raise


def with_logits_in_lists(request: Request, first: pl.DataFrame) -> Request:
    """Hugging Face keeps a list of logits for each row under the name "predictions"."""
    roles = dict(request.roles)
    with_lists = {
        role: roles[role][0]
        for role in ("prediction", "score")
        if role in roles and cells.holds_vectors(first[roles[role][0]])
    }
    if not (request.of_classifier and with_lists):
        return request
    role, column = with_lists.popitem()
    advice = f"give `probabilities={column}` or `logits={column}`"
    if role == "score":
        reason = f"it holds lists. If their entries are in the order of the classes, {advice}"
        raise InputError(reason, column=column, option="probabilities")
    with naming_rows(first[ROW]):
        values, _ = cells.as_vectors(first[column], request.numbers)
    if (values % 1 == 0).all():
        raise InputError("a row holds several classes, where one is expected", column=column)
    if request.soft and outputs.look_like_probabilities(values):
        reason = f"its lists would count as logits, but they sum to 1; {advice}"
        raise InputError(reason, column=column, option="probabilities")
    roles.setdefault("logits", roles.pop("prediction"))
    return replace(request, roles=roles)


def reduce_batch(batch: pl.DataFrame, request: Request) -> outputs.Batch | None:
    """None if every row is left out."""
    with naming_rows(batch[ROW]):
        truth = _truth(batch, request)
    if request.needs_labels and request.coding.skip_label and truth:
        known = next(iter(truth.values())).is_not_null()
        batch, truth = batch.filter(known), {name: truth[name].filter(known) for name in truth}
    if batch.is_empty():
        return None
    with naming_rows(batch[ROW]):
        reduced = outputs.Batch()
        if request.of_classifier:
            reduced = _classifier(batch, truth.get("label"), request)
        reduced.columns |= {"row": batch[ROW], **truth, **_values(batch, request)}
        for name, (column, convert) in request.beside.items():
            reduced.columns[name] = convert(batch[column])
    return reduced


def _column(batch: pl.DataFrame, role: str, request: Request) -> pl.Series:
    """A target's outcomes may have no column yet."""
    if role not in request.roles:
        return pl.repeat(None, len(batch), dtype=pl.Float64, eager=True)
    return batch[request.roles[role][0]]


def _numbers(column: pl.Series, request: Request, *, gaps: bool = False) -> NDArray[np.floating]:
    return cells.as_numbers(column.to_frame(), request.numbers, gaps=gaps)[:, 0]


def _truth(batch: pl.DataFrame, request: Request) -> dict[str, pl.Series]:
    """A regression's "truth" and a class "label", each null where it is not known."""
    column, truth = _column(batch, "label", request), {}
    if request.reads(Reads.ESTIMATES):
        truth["truth"] = _true_values(column, request)
    if "label" in request.roles and (request.of_classifier or not truth):
        required = request.needs_labels and (request.of_classifier or "label" in request.stated)
        fractions = not request.of_classifier
        truth["label"] = code_labels(column, request.coding, required=required, fractions=fractions)
    return truth


def _true_values(column: pl.Series, request: Request) -> pl.Series:
    marks = request.coding.skip_label
    skipped = pl.repeat(False, len(column), eager=True)
    if marks:
        skipped = design.as_text(column).is_in(marks)
    numbers = pl.Series(_numbers(column.set(skipped, None), request, gaps=True), nan_to_null=True)
    # A mark such as -99.9 stands for that number, however a cell spells it.
    codes = pl.Series(marks, dtype=pl.String).cast(numbers.dtype, strict=False)
    skipped |= numbers.is_in(codes.implode()).fill_null(False)
    truth = numbers.cast(pl.Float64).set(skipped, None)
    missing = truth.is_null() & ~skipped
    if request.needs_labels and missing.any() and not any(map(is_missing, marks)):
        advice = f"To leave such rows out, give `skip_label={as_option([*marks, 'NA'])}`"
        reason = f"the true value is missing. {advice}"
        raise InputError(reason, row=first_row(missing), column=column.name, option="skip_label")
    if truth.is_infinite().any():
        row = first_row(truth.is_infinite())
        raise InputError("a true value is infinite", row=row, column=column.name)
    return truth


def _classifier(batch: pl.DataFrame, labels: pl.Series | None, request: Request) -> outputs.Batch:
    roles, reduced = request.roles, outputs.Batch()
    kind = next((role for role in ("probabilities", "logits") if role in roles), None)
    if kind:
        values, names = _class_columns(batch[list(roles[kind])], request)
        reduced = outputs.reduce(values, kind, names, labels, request.coding, soft=request.soft)
        if not request.exact:
            for name in reduced.columns.keys() & {"p_true", "p_max", "p_sq"}:
                reduced.columns[name] = pl.Series(reduced.columns[name]).cast(pl.Float32)
        if request.keep_outputs:
            reduced.columns["outputs"] = values
    for role in roles.keys() & {"score", "top_score"}:
        reduced.columns[role] = _numbers(_column(batch, role, request), request)
        reduced.columns.pop("log_odds", None)
    if "prediction" in roles:
        column = _column(batch, "prediction", request)
        reduced.columns["predicted"] = code_predictions(column, request.coding)
    return reduced


def _class_columns(columns: pl.DataFrame, request: Request) -> tuple[NDArray, Sequence[str]]:
    """Rows by classes, and the names of those classes if they have any."""
    if columns.width == 1 and cells.holds_vectors(columns.to_series()):
        values, keys = cells.as_vectors(columns.to_series(), request.numbers)
    else:
        values, keys = cells.as_numbers(columns, request.numbers), []
    names = keys or request.class_names
    return values, names if len(names) == values.shape[1] else ()


def _values(batch: pl.DataFrame, request: Request) -> dict[str, pl.Series]:
    """What the metrics need that are not a classifier's."""
    values, gaps = {}, not request.needs_labels
    if request.reads(Reads.ESTIMATES):
        estimates = _numbers(_column(batch, "prediction", request), request)
        values["estimate"] = pl.Series(estimates, dtype=pl.Float64)
    for role, kind in (("loss", Reads.LOSSES), ("value", Reads.VALUES)):
        if not request.reads(kind):
            continue
        column = _column(batch, role, request)
        if role == "value" and all(m.binary for m in request.metrics if m.reads is kind):
            values[role] = cells.as_passes(column, request.coding.positive, gaps=gaps)
        else:
            values[role] = pl.Series(_numbers(column, request, gaps=gaps), nan_to_null=True)
    return values
