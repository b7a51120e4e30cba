"""Turn a batch of a table's cells into columns of the frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation import design
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.classes import (
    Coding,
    as_option,
    code_labels,
    code_predictions,
    is_missing,
    stated_classes,
)
from shiftcert.evaluation.metrics import Metric, Reads
from shiftcert.evaluation.outputs import (
    Batch,
    ClassColumns,
    look_like_probabilities,
    reduce_outputs,
)
from shiftcert.evaluation.predictions import Predictions
from shiftcert.readers import cells, dates
from shiftcert.readers.columns import Columns
from shiftcert.readers.options import ReadOptions
from shiftcert.readers.table import ROW, Table


@dataclass(frozen=True)
class Request:
    """The keywords of `read_predictions` that decide what is kept of each row.

    Unless a metric may need them ``exact``, probabilities are kept in single precision.
    """

    metrics: Sequence[Metric]
    all_outputs: bool
    needs_labels: bool
    keep_outputs: bool
    like: Predictions | None
    exact: bool

    def reads(self, kind: Reads) -> bool:
        return any(metric.reads is kind for metric in self.metrics)

    @property
    def of_classifier(self) -> bool:
        return any(metric.of_classifier for metric in self.metrics)

    @property
    def needs_truth(self) -> bool:
        return self.of_classifier or self.reads(Reads.ESTIMATES)

    @property
    def soft(self) -> bool:
        """Whether probabilities are summarised."""
        return self.all_outputs or self.reads(Reads.PROBABILITIES)

    @property
    def passes(self) -> bool:
        """Whether the values are only ever passes and failures."""
        return all(metric.binary for metric in self.metrics if metric.reads is Reads.VALUES)


class Reducer:
    """``beside`` maps each role, such as "group", to its columns by the names that were given."""

    def __init__(
        self,
        table: Table,
        columns: Columns,
        beside: Mapping[str, Mapping[str, str]],
        options: ReadOptions,
        request: Request,
    ) -> None:
        self.roles, self.beside = dict(columns.roles), beside
        self.options, self.request = options, request
        self.coding = Coding.of(vars(options))
        self._class_names, self._own_classes = columns.class_names, stated_classes(table.classes)
        if not request.needs_truth:
            if options.label is None and not self.coding.skip_label and not request.all_outputs:
                self.roles.pop("label", None)
            self.coding = replace(self.coding, ignore_case=bool(options.ignore_case))
        if request.of_classifier and self._own_classes:
            self.coding = self._with_own_classes()
        # Against a range of 0 to 100, or a tolerance of 5, 79% may well mean 79.
        scales = [max(metric.bounds[1], 2 * (metric.tolerance or 0)) for metric in request.metrics]
        self._numbers = cells.NumberFormat(options.decimal, table.semicolons, max(scales) <= 1)

    def _with_own_classes(self) -> Coding:
        """A file that lists two classes puts the one that its score speaks for second."""
        coding = replace(self.coding, classes=self.coding.classes or self._own_classes)
        if len(self._own_classes) == 2 and not (self.coding.classes or coding.positive):
            return replace(coding, score_of=coding.score_of or self._own_classes[1])
        return coding

    def reduce(self, frame: pl.DataFrame) -> Batch | None:
        """None if every row is left out. An error names its row in the table."""
        try:
            outcomes = self._labels(frame)
            if self.request.needs_labels and self.coding.skip_label and outcomes:
                known = next(iter(outcomes.values())).is_not_null()
                frame = frame.filter(known)
                outcomes = {name: column.filter(known) for name, column in outcomes.items()}
            if frame.is_empty():
                return None
            batch = Batch()
            if self.request.of_classifier:
                batch = self._classifier(frame, outcomes.get("label"))
            batch.columns |= {"row": frame[ROW], **outcomes}
            batch.columns |= self._values(frame) | self._beside(frame)
        except InputError as error:
            error.row = None if error.row is None else frame[ROW][error.row]
            raise
        return batch

    def _column(self, frame: pl.DataFrame, role: str) -> pl.Series:
        return frame[self.roles[role][0]]

    def _as_numbers(self, column: pl.Series, *, gaps: bool = False) -> NDArray[np.floating]:
        return cells.as_numbers([column], self._numbers, gaps=gaps)[:, 0]

    def _labels(self, frame: pl.DataFrame) -> dict[str, pl.Series]:
        request, columns = self.request, {}
        if request.reads(Reads.ESTIMATES):
            columns["truth"] = self._truth(frame) if "label" in self.roles else _unknown(frame)
        if "label" in self.roles and (request.of_classifier or not columns):
            required = request.needs_labels and (request.needs_truth or bool(self.options.label))
            columns["label"] = code_labels(
                self._column(frame, "label"),
                self.coding,
                required=required,
                fractions=not request.of_classifier,
            )
        return columns

    def _truth(self, frame: pl.DataFrame) -> pl.Series:
        column, marks = self._column(frame, "label"), self.coding.skip_label
        skipped = design.as_text(column).is_in(marks) if marks else None
        column = column if skipped is None else column.set(skipped, None)
        truth = pl.Series(self._as_numbers(column, gaps=True), dtype=pl.Float64, nan_to_null=True)
        missing = truth.is_null() if skipped is None else truth.is_null() & ~skipped
        if self.request.needs_labels and missing.any() and not any(map(is_missing, marks)):
            advice = f"To leave such rows out, give `skip_label={as_option([*marks, 'NA'])}`"
            reason, row = f"the true value is missing. {advice}", first_row(missing)
            raise InputError(reason, row=row, column=column.name, option="skip_label")
        if truth.is_infinite().any():
            row = first_row(truth.is_infinite())
            raise InputError("a true value is infinite", row=row, column=column.name)
        return truth

    def _classifier(self, frame: pl.DataFrame, labels: pl.Series | None) -> Batch:
        batch, outputs = Batch(), self._class_columns(frame)
        if outputs is not None:
            batch = reduce_outputs(outputs, labels, self.coding, soft=self.request.soft)
            if not self.request.exact:
                for name in batch.columns.keys() & {"p_true", "p_max", "p_sq"}:
                    batch.columns[name] = pl.Series(batch.columns[name]).cast(pl.Float32)
            if self.request.keep_outputs:
                batch.columns["outputs"] = outputs.values
        for role in self.roles.keys() & {"score", "top_score"}:
            if not cells.holds_many(self._column(frame, role)):
                batch.columns[role] = self._as_numbers(self._column(frame, role))
                batch.columns.pop("log_odds", None)
                batch.own_score = role == "score"
        if "prediction" in self.roles and not cells.holds_many(self._column(frame, "prediction")):
            predicted = code_predictions(self._column(frame, "prediction"), self.coding)
            batch.columns["predicted"], batch.decides = predicted, True
        return batch

    def _class_columns(self, frame: pl.DataFrame) -> ClassColumns | None:
        """Hugging Face keeps a list of logits for each row under the name "predictions"."""
        for role in ("probabilities", "logits", "prediction", "score"):
            if role not in self.roles:
                continue
            columns = [frame[name] for name in self.roles[role]]
            if len(columns) == 1 and cells.holds_many(columns[0]):
                values, names = cells.as_vectors(columns[0], self._numbers)
            elif role in self._class_names:
                values = cells.as_numbers(columns, self._numbers)
                names = list(self._class_names[role])
            else:
                continue
            kind = role if role in self._class_names else "logits"
            if kind != role and (values % 1 == 0).all():
                reason = "a row holds several classes, where one is expected"
                raise InputError(reason, row=0, column=columns[0].name)
            if kind != role and self.request.soft and look_like_probabilities(values):
                advice = f"`probabilities={columns[0].name}` or `logits={columns[0].name}`"
                reason = f"its lists would count as logits, but they sum to 1. Give {advice}"
                raise InputError(reason, column=columns[0].name, option="probabilities")
            like = self.request.like
            inherited = like.classes if like and not self.coding.classes else ()
            for classes in (self._own_classes, inherited):
                if not names and len(classes) == values.shape[1] > 1:
                    names = list(classes)
            return ClassColumns(kind, values, names)
        return None

    def _values(self, frame: pl.DataFrame) -> dict[str, pl.Series]:
        request, columns = self.request, {}
        gaps = not request.needs_labels
        if request.reads(Reads.ESTIMATES):
            estimates = self._as_numbers(self._column(frame, "prediction"))
            columns["estimate"] = pl.Series(estimates, dtype=pl.Float64)
        for role, kind in (("loss", Reads.LOSSES), ("value", Reads.VALUES)):
            if not request.reads(kind):
                continue
            if role not in self.roles:
                columns[role] = _unknown(frame)
            elif role == "value" and request.passes:
                column = self._column(frame, role)
                columns[role] = cells.as_passes(column, self.coding.positive, gaps=gaps)
            else:
                numbers = self._as_numbers(self._column(frame, role), gaps=gaps)
                columns[role] = pl.Series(numbers, nan_to_null=True)
        return columns

    def _beside(self, frame: pl.DataFrame) -> dict[str, pl.Series]:
        columns = {}
        for role, named in self.beside.items():
            for given, name in named.items():
                if role in ("group", "segment"):
                    columns[f"{role}:{given}"] = design.group_values(frame[name])
                elif role == "id":
                    columns[f"id:{given}"] = design.as_identifiers(frame[name], "id")
                elif role == "cluster":
                    columns[role] = design.cluster_keys(frame[name])
                elif role == "window":
                    columns[role] = dates.window_cells(frame[name], self.options.date_format)
                elif role == "sampled":
                    columns[role] = cells.as_flags(frame[name])
                else:
                    form = replace(self._numbers, percentages=True)
                    weights = cells.as_numbers([frame[name]], form)[:, 0]
                    design.check_weights(weights, name)
                    columns[role] = pl.Series(weights)
        return columns


def _unknown(frame: pl.DataFrame) -> pl.Series:
    return pl.repeat(None, len(frame), dtype=pl.Float64, eager=True)
