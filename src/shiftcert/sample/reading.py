"""One pass over a table: its cells as arrays, a batch at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.readers import limits
from shiftcert.readers.columns import Columns, Outputs
from shiftcert.readers.number_cells import MISSING, PASSES, NumberReader
from shiftcert.readers.options import OPTIONS, ReadOptions, as_list
from shiftcert.readers.table import Table, listed
from shiftcert.sample import cells, hints
from shiftcert.sample.classes import (
    Coded,
    are_reordered,
    class_name,
    find_classes,
    list_names,
    stated_classes,
)
from shiftcert.sample.doubts import Evidence
from shiftcert.sample.evaluation import checked_weights
from shiftcert.sample.metrics import ESTIMATES, LOSSES, VALUES

GROUPINGS = {"group": limits.GROUPS, "segment": limits.CLASSES}
UNITS = ("cluster", "id")
_MANY_ROWS = 30


@dataclass(frozen=True)
class Request:
    """What a pass is to read.

    Attributes:
        reads: The kinds of output that would do, best first.
        labels: Whether they are "needed", "optional" on each row, or "unused".
        beside: The columns that serve as "group", "segment", "cluster", "id", "weight" or "window".
        with_predictions: Whether to read predicted classes beside other outputs.
        known: Classes that another sample has shown.
    """

    reads: Sequence[str]
    labels: str
    beside: Mapping[str, Sequence[str]]
    with_predictions: bool = False
    known: Sequence[str] = ()


@dataclass(frozen=True)
class Rows:
    """Which rows of the table these are, and an array or series for each thing read."""

    index: range | NDArray[np.integer]
    read: dict[Any, Any]

    @staticmethod
    def joined(parts: Sequence["Rows"]) -> "Rows":
        if len(parts) == 1:
            return parts[0]
        index: Any = range(sum(len(part.index) for part in parts))
        if index and parts[-1].index[-1] != index[-1]:
            index = np.concatenate([part.index for part in parts])
        read: dict[Any, Any] = {}
        for key in list(parts[0].read):
            pieces = [part.read.pop(key) for part in parts]
            join: Any = pl.concat if isinstance(pieces[0], pl.Series) else np.concatenate
            read[key] = join(pieces)
        return Rows(index, read)


class Reading:
    """Chooses the columns, and reads them. ``outputs`` is None only for optional values."""

    def __init__(self, table: Table, options: ReadOptions, request: Request) -> None:
        self.table, self.options, self.request = table, options, request
        self.notes: list[str] = []
        for role in (*UNITS, "weight", "window"):
            if len(request.beside.get(role, ())) > 1:
                raise table.error(f"`{role}=` takes one column", option=role)
        self.roles = {
            role: tuple(table.require(name, "by" if role == "group" else role) for name in names)
            for role, names in request.beside.items()
            if names
        }
        label, found = self._choose()
        self.outputs = next(iter(found.values()), None)
        self.kind = self.outputs.kind if self.outputs else request.reads[0]
        self.columns, self.classes = self._columns_and_classes(self.outputs)
        self.said_column = found["predictions"].columns[0] if "predictions" in found else None
        self.label_column = label
        self._unlabelled = self._exact = 0
        self._prepare()

    def _choose(self) -> tuple[str | None, dict[str, Outputs]]:
        table, options, request = self.table, self.options, self.request
        columns = Columns(table, options, {c for names in self.roles.values() for c in names})
        label = None if request.labels == "unused" else columns.label
        # Outcomes that are still to come may have no column yet, like labels.
        optional = request.labels == "optional" and tuple(request.reads) in (LOSSES, VALUES)
        named = getattr(options, OPTIONS[request.reads[0]])
        found = (
            {} if optional and named and not table.find(named) else columns.outputs(request.reads)
        )
        no_label = label is None and request.labels == "needed"
        no_outputs = not found and not optional
        if no_label or no_outputs:
            raise hints.lacking(table, options, request.reads, label=no_label, outputs=not found)
        if label and options.label is None and (rival := columns.rival_label()):
            problem = f"either {label!r} or {rival!r} may hold the true classes; name one with"
            raise table.error(f"{problem} `label=`", option="label")
        if any(label in outputs.columns for outputs in found.values()):
            problem = "the labels cannot be the model's outputs too; name the truth with `label=`"
            raise table.error(problem, column=label, option="label")
        for other in list(found)[1:]:
            first = next(iter(found.values()))
            if not (first.stated or (other == "predictions" and request.with_predictions)):
                self.notes.append(
                    f"The {first.kind} ({listed(first.columns, 2)}) are used, not the {other}; "
                    f"`{OPTIONS[other]}=` chooses those."
                )
        return label, found

    def _columns_and_classes(
        self, outputs: Outputs | None
    ) -> tuple[tuple[str, ...], tuple[str, ...] | None]:
        columns = outputs.columns if outputs else ()
        in_header = [class_name(name) for name in (outputs and outputs.classes) or ()]
        own = [class_name(name) for name in self.table.classes or ()]
        self.table.check_limit("classes", max(len(columns), len(own)), limits.CLASSES)
        with self.table.locating(()):
            if self.options.classes is None:
                return columns, stated_classes(in_header if in_header[1:] else own) or None
            stated = stated_classes(as_list(self.options.classes))
        if are_reordered(stated, own if columns[1:] else own or in_header):
            problem = f"it lists its classes as {list_names(own or in_header)}"
            raise self.table.error(f"{problem}, but `classes=` in another order", option="classes")
        # Where the header's own names are listed, in any order, they still match by name.
        positions = [at for at in find_classes(stated, in_header) if at is not None]
        if len(stated) == len(columns) == len(set(positions)):
            columns = tuple(columns[at] for at in positions)
        return columns, stated

    def _prepare(self) -> None:
        """Make a reader for each column. They look at the first rows, so this comes first."""
        table, options, request, roles = self.table, self.options, self.request, self.roles
        label, hard = self.label_column, self.kind == "predictions"
        self._numbers: dict[str, NumberReader] = {}
        if self.columns and not hard:
            words = PASSES if (self.kind,) == VALUES else None
            self._numbers["outputs"] = NumberReader(
                table, self.columns, percentages=True, words=words
            )
        if "weight" in roles:
            self._numbers["weight"] = NumberReader(table, roles["weight"], percentages=True)
        self._skipped = [class_name(name) for name in as_list(options.skip_label)]
        known = self.classes or request.known
        self._known = set(known)
        self.labels = self.said = None
        if label and (self.kind,) == ESTIMATES:
            self._numbers["truth"] = NumberReader(table, [label], percentages=True)
        elif label:
            if request.labels == "optional" and label in table.plain:  # Labels may yet be to come.
                first = set(map(class_name, table.head([label])[label].drop_nulls().unique()))
                self._skipped += (
                    first - self._known if {n.lower() for n in first} <= {*MISSING} else ()
                )
            self.labels = cells.ClassNames(label, known, options.ignore_case, self._is_no_label)
        if self.said_column and (hard or request.with_predictions or options.top_score):
            listed_too = [*known, *map(class_name, as_list(options.prediction_classes))]
            self.said = cells.ClassNames(self.said_column, set(listed_too), options.ignore_case)
        self._groups = {
            (role, column): cells.Names(column, f"{role}s", GROUPINGS[role])
            for role in GROUPINGS
            for column in roles.get(role, ())
        }
        self._windows = [
            cells.Windows(table, c, options.date_format) for c in roles.get("window", ())
        ]
        used = {"label": (label,) if label else (), OPTIONS[self.kind]: self.columns}
        if self.said and not hard:
            used["prediction"] = (self.said.column,)
        self.roles = {role: names for role, names in (used | roles).items() if names}
        self.used = list(dict.fromkeys(c for names in self.roles.values() for c in names))
        self._unused = hints.Unused(table, self.used, roles)
        self.evidence = Evidence(table, options, self.outputs) if self.outputs else None

    @property
    def wide(self) -> bool:
        """Whether the outputs have a number for each class."""
        numbers = self._numbers.get("outputs")
        return len(self.columns) > 1 or bool(numbers and numbers.vectors)

    @property
    def in_percent(self) -> list[str]:
        """The columns of outputs or true values in which cells such as 79% were read."""
        readers = (self._numbers.get(role) for role in ("outputs", "truth"))
        return [reader.names[0] for reader in readers if reader and reader.met_percentages]

    def _is_no_label(self, name: str) -> bool:
        optional = self.request.labels == "optional" and name not in self._known
        if cells.MISSING.fullmatch(name):
            return optional or any(map(cells.MISSING.fullmatch, self._skipped))
        return name.casefold() in map(str.casefold, self._skipped)

    def __iter__(self) -> Iterator[Rows]:
        """Rows without a label are left out, unless labels are optional."""
        numbers = [name for reader in self._numbers.values() for name in reader.names]
        coded = [names.column for names in (self.labels, *self._groups.values()) if names]
        whole = [c for role in (*UNITS, "window") for c in self.roles.get(role, ())]
        texts = [*coded, *whole, *filter(None, [self.said_column]), *self._unused.ids]
        kept = total = 0
        for batch, frame in self.table.batches(numbers, texts):
            read: dict[str, Any] = {}
            index, total = batch, batch.stop
            with self.table.locating(index):
                labelled = self._read_labels(frame, index, read)
            self._unlabelled += len(index) - int(np.count_nonzero(labelled))
            if self.request.labels != "optional" and not labelled.all():
                index = np.flatnonzero(labelled) + batch.start  # type: ignore[assignment]
                frame, read = frame.filter(labelled), {k: v[labelled] for k, v in read.items()}
            if len(index):
                with self.table.locating(index, {"weights": self.roles.get("weight", ("",))[0]}):
                    self._read_others(frame, index, read)
                kept += len(index)
                yield Rows(index, read)
        if not kept:
            raise self.table.error("no row has a label", column=self.label_column)
        if self._exact == total - self._unlabelled >= _MANY_ROWS and self.options.label is None:
            raise self.table.error(
                "it equals the model's estimate on every row, so it may be that estimate. Name the "
                f"true values with `label=`; if these are they, pass `label={self.label_column}`.",
                column=self.label_column,
                option="label",
            )
        if self._unlabelled == total:
            self.notes.append(f"The column {self.label_column!r} has no labels, so it is not used.")
        elif self._unlabelled and self.request.labels != "optional":
            self.notes.append(
                f"Rows left out for having no label ({list_names(self._skipped)}): "
                f"{self._unlabelled:,} of {total:,}. The result is for rows that get a label."
            )
        self.notes += [*dict.fromkeys(self.table.notes), *self._unused.notes()]

    def _read_labels(self, frame: pl.DataFrame, index: range, read: dict) -> NDArray[np.bool_]:
        if self.labels:
            read["labels"] = self.labels.encode(frame[self.labels.column], index)
            return read["labels"] >= 0
        if "truth" not in self._numbers:
            return np.ones(len(index), bool)
        truth = self._numbers["truth"].read(frame, gaps=self._is_no_label(""))[:, 0]
        codes = pl.Series(self._skipped, dtype=pl.String).cast(pl.Float64, strict=False)
        read["truth"] = np.where(
            np.isin(truth, codes.to_numpy().astype(truth.dtype)), np.nan, truth
        )
        return ~np.isnan(read["truth"])

    def _read_others(self, frame: pl.DataFrame, index: Any, read: dict) -> None:
        if self.said:
            read["said"] = self.said.encode(frame[self.said.column], index)
        if "outputs" in self._numbers:
            gaps = self.request.labels == "optional" and self.request.reads[1:] == ()
            values = self._numbers["outputs"].read(frame, gaps=gaps and (self.kind,) != ESTIMATES)
            self.table.check_limit("classes", values.shape[1], limits.CLASSES)
            read["outputs"] = values[:, 0] if values.shape[1] == 1 else values
        if "truth" in read and np.ptp(read["outputs"]) > 0:
            self._exact += int(np.count_nonzero(read["truth"] == read["outputs"].T))
        if "weight" in self._numbers:  # One batch may have no weight at all.
            weights = self._numbers["weight"].read(frame)[:, 0]
            read["weight"] = checked_weights(np.append(weights, 1))[:-1]
        for key, names in self._groups.items():
            read[key] = names.encode(frame[names.column], index)
        for role in self.roles.keys() & UNITS:
            [name] = self.roles[role]
            read[role] = cells.refuse_blanks(cells.identifiers(frame[name]), role)
        for window in self._windows:
            read["window"] = window.read(frame[self.roles["window"][0]])
        self._unused.add(frame)
        if self.evidence and self.request.reads[1:]:
            witness = self.said_column if "outputs" in read else None
            outputs = read["outputs" if "outputs" in read else "said"]
            self.evidence.add(outputs, read.get("labels"), frame[witness] if witness else None)

    def crossed(self, rows: Rows, role: str, columns: Sequence[str]) -> Coded:
        """Columns of groups or segments, as one."""
        with self.table.locating(()):
            coded = [(self._groups[role, name], rows.read[role, name]) for name in columns]
            return cells.crossed(coded, GROUPINGS[role])
