"""A table of model outputs, handed to the library whole or a batch at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.readers.class_names import ClassNames, GroupNames, tidy_name
from shiftcert.readers.formats import open_table
from shiftcert.readers.layout import ReadOptions, find_layout
from shiftcert.readers.number_cells import MISSING, NumberReader
from shiftcert.readers.source import Source
from shiftcert.sample.classes import are_reordered, class_number, find_classes, list_names
from shiftcert.sample.evaluation import Evaluation, evaluate, evaluate_losses
from shiftcert.sample.predictions import Predictions

# What to tell the user for each keyword argument that the library's errors name.
_ADVICE = {
    "classes": "List the classes, in the order of the outputs, with --classes.",
    "positive": "Name the class that a high score stands for with --positive.",
    "logits": "If they are, give their column's name, or their columns' prefix, with --logits.",
    "bounds": "--bounds must hold every loss that can occur; none is clipped.",
    "metric": "See --metric and --logits.",
}


@dataclass(frozen=True)
class _Rows:
    first: int
    outputs: NDArray[Any]
    labels: NDArray[np.int32] | None


class PredictionFile:
    """One reading of a file. Of several kinds of output, ``prefer`` or else ``metric`` chooses."""

    def __init__(
        self,
        source: Source,
        options: ReadOptions,
        metric: str | None = None,
        *,
        needs_labels: bool,
        prefer: str | None = None,
    ) -> None:
        self._table = open_table(source, options.header_test())
        self._layout = find_layout(
            self._table, options, metric, needs_labels=needs_labels, prefer=prefer
        )
        self.kind = self._layout.kind
        self._options = options
        self._needs_labels = needs_labels
        self._label = self._layout.label if needs_labels or metric != "loss" else None
        self._columns, self._classes = self._columns_and_classes()
        self._names = ClassNames(
            self._table,
            self._classes or (),
            closed=len(self._columns) > 1 and options.classes is None,
            ignore_case=options.ignore_case,
        )
        self._group_names = GroupNames(self._table)
        self._group_codes: list[NDArray[np.uint16]] = []

    def predictions(self) -> Predictions:
        """All rows at once."""
        predictions = self._predictions(self._all_rows())
        predictions.notes = (*self._notes(), *predictions.notes)
        return predictions

    def evaluation(self, metric: str, *, keep_labels: bool) -> Evaluation:
        """The metric on each row. Outputs with a column per class are never all in memory."""
        per_class = len(self._columns) > 1 or self._columns[0] in self._table.vector_columns
        parts = []
        # One column says nothing of the classes, so only the whole file can be checked.
        for rows in self._batches() if per_class else [self._all_rows()]:
            predictions = self._predictions(rows)
            with self._in_terms_of_the_file(rows.first):
                part = evaluate(predictions, metric)
            parts.append(part if keep_labels else replace(part, labels=None))
        whole = Evaluation.concatenate(parts)
        if self._layout.kind == "scores" and metric != "auc":
            self._table.notes.append(
                f"The scores are read as probabilities of {whole.positive!r}, which is predicted "
                "above 0.5. For another threshold, give a 'prediction' column."
            )
        return replace(whole, notes=(*self._notes(), *whole.notes))

    def losses(self, bounds: Sequence[float]) -> Evaluation:
        """The user's own loss on each row."""
        rows = self._all_rows()
        with self._in_terms_of_the_file(0):
            losses = evaluate_losses(
                rows.outputs,
                bounds,
                labels=rows.labels,
                label_names=self._names.names,
                classes=self._classes,
            )
        return replace(losses, notes=(*self._notes(), *losses.notes))

    def groups(self) -> Iterator[tuple[str, NDArray[np.intp]]]:
        """The name and the rows of each group of ``--by``, once the file has been read."""
        codes, names = np.concatenate(self._group_codes), self._group_names.names
        for code in sorted(range(len(names)), key=lambda at: _natural_order(names[at])):
            yield names[code], np.flatnonzero(codes == code)

    def _columns_and_classes(self) -> tuple[tuple[str, ...], tuple[str, ...] | None]:
        columns = self._layout.outputs
        in_header = [tidy_name(name) for name in self._layout.classes or ()]
        if self._options.classes is None:
            classes = in_header if len(columns) > 1 else map(tidy_name, self._table.classes or ())
            return columns, tuple(classes) or None
        stated = tuple(map(tidy_name, self._options.classes))
        own = [tidy_name(name) for name in self._table.classes or ()]
        if are_reordered(stated, own):
            raise self._table.error(
                f"the file lists its classes as {list_names(own)}, but --classes in another order"
            )
        # Where --classes lists the header's own names, in any order, they still match by name.
        positions = [at for at in find_classes(stated, in_header) if at is not None]
        if len(stated) == len(columns) == len(set(positions)):
            columns = tuple(columns[at] for at in positions)
        return columns, stated

    def _batches(self) -> Iterator[_Rows]:
        hard, group = self._layout.kind == "predictions", self._layout.group
        numbers = NumberReader(self._table, self._options.decimal, percentages=True)
        texts = [name for name in (self._label, group) if name is not None]
        for first, frame in self._table.batches(
            numbers=() if hard else self._columns, texts=[*texts, *(self._columns if hard else ())]
        ):
            if first == 0:
                self._ignore_blank_labels(frame)
            labels = None if self._label is None else self._names.encode(frame[self._label], first)
            if group is not None:
                codes = self._group_names.encode(frame[group], first)
                self._group_codes.append(codes.astype(np.uint16))
            if hard:
                yield _Rows(first, self._names.encode(frame[self._columns[0]], first), labels)
            else:
                values = numbers.read(frame, self._columns, first)
                yield _Rows(first, values[:, 0] if values.shape[1] == 1 else values, labels)
        self._names.check_complete()

    def _ignore_blank_labels(self, frame: pl.DataFrame) -> None:
        """Data that awaits its labels is often exported with the column left empty."""
        if self._label is None or self._needs_labels or frame[self._label].dtype.is_nested():
            return
        cells = frame[self._label].unique().cast(pl.String).fill_null("")
        if cells.str.strip_chars().str.to_lowercase().is_in(MISSING).all():
            self._table.notes.append(f"The column {self._label!r} is blank, so it is not used.")
            self._label = None

    def _all_rows(self) -> _Rows:
        first, *others = batches = list(self._batches())
        if not others:
            return first
        labels = [rows.labels for rows in batches if rows.labels is not None]
        outputs = np.concatenate([rows.outputs for rows in batches])
        return _Rows(0, outputs, np.concatenate(labels) if labels else None)

    def _predictions(self, rows: _Rows) -> Predictions:
        positive = self._positive()
        with self._in_terms_of_the_file(rows.first):
            predictions = Predictions(
                rows.labels,
                **{self._layout.kind: rows.outputs},
                classes=self._classes,
                positive=positive,
                label_names=self._names.names,
                prediction_names=self._names.names,
            )
            predictions.check_complete()  # A single column is never read in batches.
        return predictions

    def _positive(self) -> str | None:
        """A lone column such as prob_spam names its own positive class."""
        stated = self._options.positive and tidy_name(self._options.positive)
        if len(self._columns) > 1 or not self._layout.classes:
            return stated
        own = tidy_name(self._layout.classes[0])
        at_own, at_stated = find_classes([own, stated or own], self._names.names)
        if at_own is not None and at_own != at_stated:
            problem = f"the column is for the class {own!r}, but --positive is {stated!r}"
            raise self._table.error(problem, column=self._columns[0])
        return stated or own

    def _notes(self) -> tuple[str, ...]:
        return (*self._layout.notes, *self._table.notes)

    @contextmanager
    def _in_terms_of_the_file(self, first_row: int) -> Iterator[None]:
        """The library counts rows within an array, and names arguments and keywords."""
        try:
            yield
        except InputError as error:
            columns = {"labels": self._label, self._layout.kind: self._columns[0]}
            if len(self._columns) > 1:
                columns = dict(zip(self._classes or (), self._columns, strict=False)) | columns
            column = columns.get(error.column, self._columns[0]) if error.column else None
            row = None if error.row is None else first_row + error.row
            advice = f". {_ADVICE[error.option]}" if error.option in _ADVICE else ""
            raise self._table.error(error.reason + advice, row, column) from error


def _natural_order(name: str) -> tuple[float, str]:
    number = class_number(name)
    return np.inf if number is None else number, name
