"""From a path or a data frame to an `Evaluation`, to `Predictions`, or to a stream of batches."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.readers.columns import Columns
from shiftcert.readers.formats import open_table
from shiftcert.readers.options import CLASSIFIER_KINDS, ReadOptions
from shiftcert.readers.source import Source, open_source
from shiftcert.readers.table import column_key
from shiftcert.sample.cells import identifiers, units
from shiftcert.sample.classes import Coded
from shiftcert.sample.classifier import Classifier, Decided
from shiftcert.sample.evaluation import Evaluation, evaluate, evaluate_values
from shiftcert.sample.hints import id_columns, lone_clusters, spare_columns
from shiftcert.sample.metrics import ESTIMATES, PROBABILITIES, Metric, as_metric
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.reading import GROUPINGS, UNITS, Reading, Request, Rows

__all__ = ["Batch", "ReadOptions", "Sample", "open_sample"]

Names = str | Sequence[str] | None
_BEYOND_CHANCE = 1e-6


@dataclass(frozen=True)
class Batch:
    """Some rows of a table. What it lacks, or what was not asked for, is None.

    Attributes:
        outputs: A classifier's outputs, without labels.
        labels: Positions in its classes; -1 for a row without a label.
        predicted: The prediction column, likewise.
        values: The losses, values or estimates; NaN for a blank.
        truth: The true values of a regression; NaN for a blank.
        segments: Each segment column. Names are spelled alike in every batch, but codes are not.
        window: Dates, if the column holds dates or times; else numbers or text.
    """

    first: int
    rows: int
    outputs: Any
    labels: NDArray[np.integer] | None
    predicted: NDArray[np.integer] | None
    values: NDArray | None
    truth: NDArray | None
    weights: NDArray[np.float64] | None
    segments: Sequence[Coded]
    cluster: Coded | None
    window: pl.Series | None

    def __len__(self) -> int:
        return self.rows

    def labelled(self) -> Predictions | None:
        """The rows that have a label."""
        return Decided(self.outputs, self.labels, None).labelled()


@dataclass(frozen=True)
class RowMarks:
    """As hashes: a column that is named as ids are, and the first few that were not used."""

    ids: pl.Series | None
    others: Mapping[str, pl.Series]


class Sample:
    """An opened table. After each reading, ``roles`` and ``notes`` tell how it was read."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._table = open_table(source, options.header_test(), options.sheet)
        self._table.decimal, self._options = options.decimal, options
        self.name, self.sha256 = source.name, source.sha256
        self.columns, self.rows = self._table.columns, self._table.rows
        self.roles: dict[str, tuple[str, ...]] = {}
        self.notes: tuple[str, ...] = ()
        self._last: Reading | None = None

    def has(self, column: str) -> bool:
        """Whether an option could name this column."""
        return self._table.find(column) is not None

    def kinds(self) -> tuple[str, ...]:
        """The kinds of classifier output that it has, the richest first."""
        return tuple(Columns(self._table, self._options).outputs(CLASSIFIER_KINDS))

    def row_marks(self) -> RowMarks:
        """After a reading: what else tells its rows apart."""
        ids = id_columns(self._table.plain)[:1]
        spare = spare_columns(self._table, [*ids, *chain(*self.roles.values())], most=8)
        parts = [
            pl.DataFrame(
                [(identifiers(c).cast(pl.String) if c.name in ids else c).hash() for c in frame]
            )
            for frame in (self._table.aside([*ids, *spare]) if ids or spare else ())
        ]
        hashes = pl.concat(parts) if parts else pl.DataFrame()
        others = {column_key(name): hashes[name] for name in spare}
        return RowMarks(hashes[ids[0]] if ids else None, others)

    def check_scale(self, metric: Metric) -> None:
        """After a reading: 79% was read as 0.79, so a setting of 50 is probably meant as 50%."""
        sizes = {**metric.settings, "bounds": metric.bounds[1] / 10}
        large = [n for n in ("threshold", "tolerance", "cap", "bounds") if sizes.get(n, 0) > 1]
        if large and self._last and (columns := self._last.in_percent):
            raise self._table.error(
                f"cells such as 79% are read as 0.79, but `{large[0]}=` is on a larger scale. Give "
                "it and any requirement as fractions, or remove the % signs.",
                column=columns[0],
                option=large[0],
            )

    def doubts_beside(self, source: "Sample") -> list[str]:
        """After a reading of both: a log may call the model's own answer 'label'."""
        own, other = (sample._last and sample._last.evidence for sample in (self, source))
        if not (own and other) or other.echoes or other.agreement**own.echoes > _BEYOND_CHANCE:
            return []
        [label] = self.roles["label"]
        return [
            f"In {self.name}, {label!r} repeats the model's output on every row, as the source's "
            "labels do not. If it is that output, rename it 'prediction'; if it is the truth, "
            f"pass `label={label}`."
        ]

    def evaluation(
        self, metric: str | Metric, *, keep_labels: bool = False, **beside: Names
    ) -> Evaluation:
        """The metric on each row, with the columns named as its ``group``, ``segment``,
        ``cluster``, ``weight`` and ``id``. Outputs for many classes are never all in memory.
        """
        metric = as_metric(metric)
        needed = metric.of_classifier or metric.reads == ESTIMATES or keep_labels
        skipping = self._options.skip_label is not None
        reading = self._reading(metric.reads, "needed" if needed or skipping else "unused", beside)
        if metric.of_classifier:
            whole, rows = _of_classifier(reading, metric, keep_labels)
        else:
            whole = _of_values(reading, metric, rows := Rows.joined(list(reading)), keep_labels)
        self.check_scale(metric)
        if "weight" in rows.read and not rows.read["weight"].any():
            raise self._table.error("every weight is 0", column=reading.roles["weight"][0])
        self.roles, self.notes = reading.roles, (*reading.notes, *whole.notes)
        columns = {r: reading.crossed(rows, r, self.roles[r]) for r in GROUPINGS if r in self.roles}
        columns |= {r: units(rows.read[r], named=r == "id") for r in UNITS if r in self.roles}
        if "cluster" in columns:
            self.notes += tuple(lone_clusters(columns["cluster"]))
        weights = rows.read.get("weight")
        return replace(whole, notes=self.notes, weights=weights, columns=columns, roles=self.roles)

    def predictions(
        self, reads: Sequence[str] = PROBABILITIES, *, needs_labels: bool = False
    ) -> Predictions:
        """All rows, with their labels if they have any."""
        reading = self._reading(reads, "needed" if needs_labels else "optional", {})
        [batch] = self._batches(reading, None, whole=True)
        result = batch.labelled() or batch.outputs
        if len(result) < len(batch):  # so that those without are refused, or skipped and counted
            return self.predictions(reads, needs_labels=True)
        result.notes = self.notes
        return result

    def batches(
        self,
        reads: Sequence[str] = PROBABILITIES,
        *,
        like: Predictions | None = None,
        needs_labels: bool = False,
        whole: bool = False,
        **beside: Names,
    ) -> Iterator[Batch]:
        """The rows in bounded memory, in the classes of the sample that they are ``like``.

        ``beside`` names the ``segment``, ``window``, ``cluster`` and ``weight`` columns. A question
        about the columns may be raised as late as the end of the stream.
        """
        labels = "needed" if needs_labels else "optional"
        if needs_labels and len(reads) == 1 and tuple(reads) != ESTIMATES:
            labels = "unused"  # The values are the outcome.
        known = like.classes if like else ()
        reading = self._reading(reads, labels, beside, with_predictions=True, known=known)
        return self._batches(reading, like, whole=whole)

    def whole(self, reads: Sequence[str] = PROBABILITIES, **arguments: Any) -> Batch:
        """All rows as one of `batches`."""
        [batch] = self.batches(reads, whole=True, **arguments)
        return batch

    def _reading(
        self, reads: Sequence[str], labels: str, beside: dict[str, Names], **more: Any
    ) -> Reading:
        named = {
            role: list(dict.fromkeys([names] if isinstance(names, str | int) else names or ()))
            for role, names in beside.items()
        }
        request = Request(tuple(reads), labels, named, **more)
        self._last = Reading(self._table, self._options, request)
        return self._last

    def _batches(
        self, reading: Reading, like: Predictions | None, *, whole: bool
    ) -> Iterator[Batch]:
        classifier = Classifier(reading, like) if reading.kind in CLASSIFIER_KINDS else None
        notes: dict[str, None] = {}
        self.roles, segments = reading.roles, reading.roles.get("segment", ())
        for rows in [Rows.joined(list(reading))] if whole else reading:
            decided = classifier and classifier.decide(rows)
            notes |= dict.fromkeys(decided.outputs.notes if decided else ())
            read = rows.read
            cluster = units(read["cluster"], named=True) if "cluster" in read else None
            notes |= dict.fromkeys(lone_clusters(cluster) if cluster and whole else ())
            yield Batch(
                first=int(rows.index[0]),
                rows=len(rows.index),
                outputs=decided.outputs if decided else None,
                labels=decided.labels if decided else None,
                predicted=decided.predicted if decided else None,
                values=None if decided else read.get("outputs"),
                truth=read.get("truth"),
                weights=read.get("weight"),
                segments=[reading.crossed(rows, "segment", [name]) for name in segments],
                cluster=cluster,
                window=read.get("window"),
            )
        if classifier:
            classifier.finish()
        self.notes = tuple(dict.fromkeys([*reading.notes, *notes]))


@contextmanager
def open_sample(data: Any, options: ReadOptions | None = None) -> Iterator[Sample]:
    """Open a path, folder, glob pattern, "-" for standard input, or a pandas or Polars frame.

    >>> with open_sample(pl.DataFrame({"label": [0, 1], "prediction": [0, 0]})) as sample:
    ...     sample.evaluation("error").values.tolist()
    [0, 1]
    """
    with open_source(data) as source:
        yield Sample(source, options or ReadOptions())


def _of_classifier(reading: Reading, metric: Metric, keep_labels: bool) -> tuple[Evaluation, Rows]:
    classifier, parts, beside = Classifier(reading), [], []
    # One column says nothing of the classes, so only the whole of it can be matched to them.
    for rows in reading if reading.wide else [Rows.joined(list(reading))]:
        labelled = classifier.decide(rows).labelled()
        assert labelled is not None
        if not reading.wide:
            classifier.finish()
        with classifier.explaining(rows.index):
            part = evaluate(labelled, metric)
        parts.append(part if keep_labels else replace(part, labels=None))
        kept = {k: v for k, v in rows.read.items() if k not in ("outputs", "labels", "said")}
        beside.append(Rows(range(0), kept))
    if reading.wide:
        classifier.finish()
    whole = Evaluation.concatenate(parts) if parts[1:] else parts[0]
    if reading.kind == "scores" and "threshold" in metric.takes and metric.threshold is None:
        reading.notes.append(
            f"The scores are read as probabilities of {whole.positive!r}, which is predicted above "
            "0.5. `threshold=` sets another."
        )
    return whole, Rows.joined(beside)


def _of_values(reading: Reading, metric: Metric, rows: Rows, keep_labels: bool) -> Evaluation:
    columns = {reading.kind: reading.columns[0], "labels": reading.label_column or ""}
    with reading.table.locating(rows.index, columns):
        return evaluate_values(
            rows.read["outputs"],
            metric,
            truth=rows.read.get("truth"),
            labels=rows.read.get("labels") if keep_labels else None,
            label_names=reading.labels.names if reading.labels else None,
            classes=reading.classes,
        )
