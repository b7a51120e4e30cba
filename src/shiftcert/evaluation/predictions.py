"""A model's outputs on a sample, as one frame with a few columns.

=====================  =========================================================================
row                    The row's position in the table
label, predicted       Classes. A label is null where it is not known
score, log_odds        Of two classes, higher for ``score_of``
p_true, p_max, p_sq    The true class's probability, the largest one, and the sum of squares
loss, value            A user's own losses, passes or scores
estimate, truth        Of a regression
=====================  =========================================================================

Groups, segments, clusters, weights, ids and windows stand beside them. A column is there only if
it was read.
"""

import copy
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypedDict, Unpack

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import column_names, first_row
from shiftcert.evaluation.classes import (
    CLASS_PREFIXES,
    Coding,
    find_classes,
    list_names,
    names_in,
    renamed,
)
from shiftcert.evaluation.matching import settle_classes
from shiftcert.evaluation.metrics import DEFAULT, Metric, Reads
from shiftcert.evaluation.reduction import Request, in_batches, reduce_batch, with_logits_in_lists


class Origin(NamedTuple):
    """Where data came from. ``digest`` is the SHA-256 of the bytes that were read, if any."""

    name: str
    digest: str | None = None
    paths: tuple[Path, ...] = ()


class ArrayKeywords(TypedDict, total=False):
    """The keywords of `Predictions`."""

    probabilities: Any
    logits: Any
    scores: Any
    predictions: Any
    top_score: Any
    classes: Any
    prediction_classes: Any
    positive: Any
    score_of: Any
    skip_label: Any
    ignore_case: bool | None


# The role of each keyword that holds an array.
_ROLES = {
    "labels": "label",
    "probabilities": "probabilities",
    "logits": "logits",
    "scores": "score",
    "top_score": "top_score",
    "predictions": "prediction",
}


class Predictions:
    """A model's outputs on each row, with the row's label if it is known.

    Args:
        labels: The true classes, as names or whole numbers.
        probabilities: One column per class, or a single column for the positive class.
        logits: One column per class, or the log-odds of the positive class.
        scores: One number per row that is higher for the positive class.
        top_score: The confidence in whichever class is predicted.
        predictions: The predicted classes. They may come with any one of the above.
        classes: The class of each column, in order. A data frame's column names are the default.
        positive: The class that a rate counts, unless that is 1 or true.
        score_of: The class that a single column speaks for, if not the positive one.
        skip_label: Labels, such as -100, that mark a row which has none.

    ``prediction_classes`` and ``ignore_case`` are as in docs/input-files.md.

    Attributes:
        rows: The frame.
        roles: The columns that served as each thing, such as the "label".
        unused: The table's other columns.
        stated: The options that the user gave.
        place: Tells the user where a row is.
        n_given: The length of the arrays, if some of their rows are left out.
        notes: What was assumed or mended.
        questions: About unused columns, where the reader was told to leave them to its caller.
    """

    rows: pl.DataFrame
    classes: tuple[str, ...] = ()
    positive: str | None = None
    score_of: str | None = None
    roles: Mapping[str, tuple[str, ...]]
    unused: tuple[str, ...] = ()
    stated: frozenset[str]
    origin: Origin = Origin("")
    place: Callable[[int], str] | None = None
    n_given: int | None = None
    notes: tuple[str, ...] = ()
    questions: tuple[InputError, ...] = ()

    def __init__(self, labels: Any = None, **keywords: Unpack[ArrayKeywords]) -> None:
        unknown = keywords.keys() - ArrayKeywords.__annotations__.keys()
        if unknown:
            raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
        given = {"labels": labels, **keywords}
        given = {name: value for name, value in given.items() if value is not None}
        arrays = {name: given[name] for name in _ROLES if name in given}
        soft = arrays.keys() - {"labels", "predictions"}
        if len(soft) > 1 or not (soft or "predictions" in arrays):
            raise InputError("give one of probabilities, logits, scores or predictions")
        kind = next((kind for kind in CLASS_PREFIXES if kind in arrays), None)
        request = Request(
            metrics=[DEFAULT],
            roles={_ROLES[name]: (name,) for name in arrays},
            coding=Coding.of(given),
            class_names=_class_names(arrays[kind], kind) if kind else (),
            stated=frozenset([*given, "label"]),
        )
        self._read(in_batches(arrays), request, None)

    @classmethod
    def from_batches(
        cls,
        batches: Iterable[pl.DataFrame],
        request: Request,
        *,
        like: "Predictions | None" = None,
        unused: tuple[str, ...] = (),
    ) -> Self:
        """From the cells of a table. ``like`` is the source, if this is its target."""
        table = cls.__new__(cls)
        table.unused = unused
        table._read(batches, request, like)
        table.n_given = None
        return table

    def _read(
        self, batches: Iterable[pl.DataFrame], request: Request, like: "Predictions | None"
    ) -> None:
        frames, notes, first, total = [], [], None, 0
        for batch in batches:
            if not total:
                request = with_logits_in_lists(request, batch)
            total += len(batch)
            if reduced := reduce_batch(batch, request):
                first = first or reduced
                if reduced.classes != first.classes:
                    raise InputError("the rows differ in their number of outputs, or those names")
                frames.append(pl.DataFrame(reduced.columns))
                notes += reduced.notes
        if first is None:
            raise InputError("no row has a label" if total else "there are no rows")
        self.rows = pl.concat(frames, how="vertical_relaxed", rechunk=total < 2**20)
        frames.clear()  # Or the columns that are replaced below would stay in memory.
        if len(self) < total:
            self.n_given = total
            notes.append(request.coding.note_on_skipped(total - len(self), total))
        self.roles, self.stated, self.coding = request.roles, request.stated, request.coding
        self.notes = tuple(dict.fromkeys(notes))
        settle_classes(self, first, like)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Predictions: {len(self):,} rows, {len(self.classes):,} classes>"

    @property
    def decides(self) -> bool:
        """Whether "predicted" is the model's own decision, and not just the likeliest class."""
        return "prediction" in self.roles and "predicted" in self.rows

    def cuts_by_default(self, metric: Metric) -> bool:
        """Whether the metric rests on scores that are cut where nobody has said to cut them."""
        needs_decisions = metric.reads is Reads.DECISIONS and metric.threshold is None
        return needs_decisions and not self.decides and len(self.classes) == 2

    def take(self, rows: Any) -> Self:
        """The rows chosen by a slice, a mask or positions. All classes are kept."""
        taken = copy.copy(self)
        taken.rows, taken.n_given = take_rows(self.rows, rows), None
        return taken

    def error(
        self,
        reason: str,
        *,
        row: int | None = None,
        role: str | None = None,
        option: str | None = None,
    ) -> InputError:
        """An error that names the file, the line of a ``row``, and the column of a ``role``."""
        columns = self.roles.get(role or "", ())
        error = InputError(reason, row=row, column=next(iter(columns), None), option=option)
        error.source = self.origin.name
        if self.place and row is not None:
            error.place = self.place(row)
        return error

    def error_at(self, column: str, name: str, reason: str, *, option: str) -> InputError:
        """An error at the first row whose "label" or "predicted" class has this name."""
        row = self.rows["row"][first_row(self.rows[column] == name)]
        role = "prediction" if column == "predicted" else column
        return self.error(reason, row=row, role=role, option=option)


def _class_names(data: Any, kind: str) -> list[str]:
    """The classes that a frame's columns name, as ``dog`` or ``prob_dog``."""
    header = [str(name) for name in column_names(data) or [getattr(data, "name", "")]]
    names = [re.sub(f"(?i)^{CLASS_PREFIXES[kind]}", "", name) for name in header]
    numbered = [[f"{prefix}{k}" for k in range(len(header))] for prefix in ("", "column_")]
    if header in numbered or (len(header) == 1 and names == header):
        return []
    return names


def take_rows(frame: pl.DataFrame, rows: Any) -> pl.DataFrame:
    if isinstance(rows, slice):
        return frame[rows]
    chosen = pl.Series(np.asarray(rows))
    return frame.filter(chosen) if chosen.dtype == pl.Boolean else frame[chosen.cast(pl.Int64)]


def align(source: Predictions, target: Predictions) -> tuple[Predictions, Predictions]:
    """Both on the same classes. Two names for one class would pass for a shift, so are refused."""
    if not (isinstance(source, Predictions) and isinstance(target, Predictions)):
        raise InputError("the source and the target must both be shiftcert.Predictions")
    positions = find_classes(target.classes, source.classes)
    pairs = zip(target.classes, positions, strict=True)
    names = {name: name if at is None else source.classes[at] for name, at in pairs}
    if "score" in source.rows and "score" in target.rows:
        if names[str(target.score_of)] != source.score_of:
            reason = f"its score is for {target.score_of!r}, but the source's {source.score_of!r}"
            raise target.error(reason, option="positive")
        if not target.decides and not target.rows["label"].count():
            # Nothing names its other class.
            other = next(name for name in source.classes if name != source.score_of)
            names = dict.fromkeys(names, other) | {str(target.score_of): str(source.score_of)}
    new = tuple(name for name in names.values() if name not in source.classes)
    open_ended = not {"score", "p_sq"} & {*source.rows.columns, *target.rows.columns}
    if "p_sq" in source.rows and "p_sq" in target.rows and len(names) < len(source.classes):
        reason = (
            f"it has outputs for {len(names):,} classes, but the source {len(source.classes):,}"
        )
        raise target.error(reason, option="classes")
    used = names_in(target.rows["predicted"]) if "predicted" in target.rows else ()
    if new and (not open_ended or (used and all(names[name] in new for name in used))):
        reason = (
            f"it has the classes {list_names(new)}, but the source's are "
            f"{list_names(source.classes)}. Write them alike, or list all with `classes=`"
        )
        raise target.error(reason, option="classes")
    classes = (*source.classes, *new)
    aligned = _in_classes(target, names, classes)
    aligned.positive = source.positive
    return _in_classes(source, {}, classes), aligned


def _in_classes(table: Predictions, names: dict[str, str], classes: Sequence[str]) -> Predictions:
    other = copy.copy(table)
    if tuple(classes) != table.classes or any(old != new for old, new in names.items()):
        other.rows, other.classes = with_classes(table.rows, names, classes), tuple(classes)
        other.score_of = names.get(str(table.score_of), table.score_of)
    return other


def with_classes(rows: pl.DataFrame, names: dict[str, str], classes: Sequence[str]) -> pl.DataFrame:
    """The frame, with its labels and predictions renamed into these classes."""
    columns = [rows[name] for name in ("label", "predicted") if name in rows]
    return rows.with_columns(renamed(column, names, pl.Enum(classes)) for column in columns)
