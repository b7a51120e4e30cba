"""A reading's rows as `Predictions`, with the same classes from batch to batch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.readers.options import as_list, as_text
from shiftcert.sample import doubts, matching
from shiftcert.sample.cells import ClassNames
from shiftcert.sample.classes import (
    class_name,
    class_number,
    encode,
    find_classes,
    list_names,
    merge_classes,
)
from shiftcert.sample.predictions import Predictions
from shiftcert.sample.reading import Reading, Rows

# What a table's user can do about each argument that an error about arrays names.
_ADVICE = {
    "classes": "List the classes, in the order of the outputs, with `classes=`.",
    "positive": "Name the positive class, which a high score stands for, with `positive=`.",
    "logits": "If they are, give their column's name, or their columns' prefix, with `logits=`.",
    "prediction": "If it is the confidence in a predicted class, name those with `prediction=`.",
}


@dataclass(frozen=True)
class Decided:
    """Unlabelled ``outputs``; ``labels`` (-1 for none) and ``predicted`` count in its classes."""

    outputs: Predictions
    labels: NDArray[np.integer] | None
    predicted: NDArray[np.integer] | None

    def labelled(self) -> Predictions | None:
        """The rows that have a label."""
        if self.labels is None or not (known := self.labels >= 0).any():
            return None
        rows = slice(None) if known.all() else known
        return self.outputs.with_labels(self.labels[rows], rows)


class Classifier:
    """Matches a reading's labels to its outputs, in the classes of the sample it is ``like``."""

    def __init__(self, reading: Reading, like: Predictions | None = None) -> None:
        self._reading, self._like = reading, like
        self._table, self._options = reading.table, reading.options
        self._single = reading.kind != "predictions" and not reading.wide
        self._classes = self._own_order = like.classes if like else ()
        self._width = 0

    def decide(self, rows: Rows) -> Decided:
        read = rows.read
        labels: Any = read.get("labels")
        self._width = read["outputs"].shape[-1] if self._reading.wide else 0
        some = None if labels is None or labels.max() < 0 else labels
        gaps = some is not None and some.min() < 0  # For the matching, any label fills them.
        with self.explaining(rows.index):
            outputs = self._predictions(
                np.where(labels < 0, labels.max(), labels) if gaps else some, read
            )
            if outputs.labels is not None:
                labels = np.where(labels < 0, -1, outputs.labels) if gaps else outputs.labels
            said = outputs.outputs if outputs.kind == "predictions" else None
            if said is None and "said" in read:
                said = self._said(read["said"], outputs.classes, outputs.positive)
            decided = self._aligned(Decided(outputs.with_labels(None), labels, said))
        self._own_order, self._classes = outputs.classes, decided.outputs.classes
        return decided

    def _predictions(self, labels: NDArray | None, read: dict) -> Predictions:
        reading, classes = self._reading, self._reading.classes
        names = reading.labels.names if reading.labels else []
        data, positive = read["outputs" if "outputs" in read else "said"], self._positive(names)
        if reading.kind == "predictions" and classes is None:
            twins = self._options.ignore_case is False
            classes = matching.joint_classes(names, self._said_names(), match_case=twins)
            if self._like:  # so that a batch need not have the positive class
                classes = matching.joint_classes(self._like.classes, classes, match_case=twins)
        elif reading.wide and classes is None and self._like and not self._like.positive:
            classes = self._like.classes
        # Only `classes=` can say that numbers count columns which have names of their own.
        named = classes if reading.columns[1:] and self._options.classes is None else None
        if named and labels is not None and None in find_classes(names, named):
            encode(labels, "labels", names).by_name(named)
        if self._options.top_score is not None and reading.kind == "scores":
            data = data / 100 if data.min() >= 50 else data
            if (outside := (data < 0) | (data > 1)).any():
                problem = "a confidence must lie between 0 and 1"
                raise InputError(problem, row=int(outside.argmax()), column="scores")
            data = np.where(self._said(read["said"], classes, positive), data, 1 - data).round(15)
        return Predictions(
            labels,
            **{reading.kind: data},
            classes=classes,
            positive=positive,
            label_names=names,
            prediction_names=self._said_names(),
        )

    def _said(self, codes: NDArray, classes: Sequence[str] | None, positive: str | None) -> NDArray:
        said = encode(codes, "predictions", self._said_names())
        if self._single:
            match = matching.match_one_score(said, self._reading.classes, positive)
        else:
            match = matching.match_classes(said, tuple(classes or ()))
        assert match.labels is not None
        return match.labels

    def _said_names(self) -> list[str]:
        """The names in the prediction column, or the classes that they stand for."""
        said, classes = self._reading.said, self._reading.classes or ()
        theirs = [class_name(name) for name in as_list(self._options.prediction_classes)]
        if said is None or not theirs:
            return said.names if said else []
        places = find_classes(said.names, theirs)
        if len(theirs) != len(classes) or None in places:
            raise InputError(
                f"`prediction_classes=` must list each prediction ({list_names(said.names)}), in "
                "the order of the labels in `classes=`",
                option="prediction_classes",
            )
        return [classes[at or 0] for at in places]

    def _positive(self, labels: Sequence[str]) -> str | None:
        """A lone column such as prob_spam names its own positive class."""
        stated = None if self._options.positive is None else class_name(self._options.positive)
        outputs = self._reading.outputs
        if not self._single or not (outputs and outputs.classes):
            inherited = self._like.positive if self._like and self._single else None
            theirs = self._like.classes if self._like and labels[1:] else labels
            if inherited and set(find_classes(labels, theirs)) == {None}:
                problem = f"its labels are {list_names(labels)}, but the first table's are "
                problem += f"{list_names(theirs)}; write them alike"
                raise InputError(problem, column="labels", option="label")
            return inherited if stated is None else stated
        own = class_name(outputs.classes[0])
        at_own, at_stated = find_classes([own, stated or own], labels)
        if at_own is not None and at_own != at_stated:
            problem = f"the column is for the class {own!r}, but `positive=` is {stated!r}"
            raise InputError(problem, column=self._reading.kind)
        return stated or own

    def _aligned(self, decided: Decided) -> Decided:
        """In the order of the classes so far. Only hard predictions may bring new ones."""
        own, before = decided.outputs.classes, self._classes
        if not before or own == before or (self._single and not self._like):
            return decided
        places = find_classes(own, before)
        if self._single and len(before) == 2 and places[1] == 1:
            places = [0, 1]
        new = tuple(name for name, at in zip(own, places, strict=True) if at is None)
        hard = decided.outputs.kind == "predictions"
        if not hard and (new or len(own) != len(before) or (self._single and places[1] != 1)):
            problem = f"its classes ({list_names(own)}) are not those of the first table"
            raise InputError(f"{problem} ({list_names(before)})", option="classes")
        places = find_classes(own, before + new) if hard else places
        table = np.array([*places, -1], np.int32)
        labels, said = (
            None if c is None else table[c] for c in (decided.labels, decided.predicted)
        )
        return Decided(decided.outputs.in_classes(before + new, table[:-1]), labels, said)

    def check_placeholders(self) -> None:
        """Ask about labels that may stand for no label at all."""
        reading, labels = self._reading, self._reading.labels
        if labels is None or self._options.classes is not None:
            return
        said = [*(reading.classes or reading.request.known), *self._said_names()]
        if not said and reading.wide:
            if len(labels.names) == self._width:  # one for each output, such as -1, 0 and 1
                return
            said = list(map(str, range(self._width)))
        elif not said and len(labels.names) == 2 and self._options.positive is not None:
            return
        elif not said:
            said = [name for name in labels.names if class_number(name) in (0, 1)] or ["0"]
        for name in (found := doubts.placeholders(labels.names, said))[:1]:
            skipped = [*as_list(self._options.skip_label), *found]
            advice = f"If so, pass `skip_label={as_text(skipped)}`"
            if found == labels.names and reading.request.labels == "needed":
                advice = "Then no row has one, and labels are needed here"
            raise self._table.error(
                f"{name!r} looks like a mark for a missing label. {advice}; if it is a class, list "
                "every class with `classes=`.",
                labels.first_rows[labels.names.index(name)],
                labels.column,
                "skip_label",
            )

    def finish(self) -> None:
        """Checks that need the whole table."""
        reading, labels, said = self._reading, self._reading.labels, self._reading.said
        names = labels.names if labels else []
        if not reading.wide:  # There, a label without an output has been refused already.
            self.check_placeholders()
        for column in filter(None, (labels, said)):
            self._note_stray_word(column)
        if names and reading.kind == "predictions" and reading.classes is None:
            self._check_vocabulary(names, guesses := self._said_names())
            never = [
                n for n, at in zip(names, find_classes(names, guesses), strict=True) if at is None
            ]
            if len(never) == 1 < len(guesses):
                reading.notes.append(
                    f"The label {never[0][:60]!r} is never predicted. If it marks rows that have "
                    f"no label, pass `skip_label={as_text(never)}`."
                )
        classes, places = self._own_order if reading.wide else self._classes, np.zeros(0, np.intp)
        if labels and names:
            each = np.arange(len(names))
            with self.explaining(labels.first_rows):
                if self._single:
                    one = self._predictions(each, {"outputs": each * 0.0, "said": each * 0})
                    if not (self._like and one.positive == self._like.positive):
                        one.check_complete()
                    classes, places = one.classes, np.asarray(one.labels)
                else:
                    match = matching.match_classes(encode(each, "labels", names), tuple(classes))
                    places = np.asarray(match.labels)
        of_said = None
        if said and reading.kind == "predictions":
            of_said = self._said(np.arange(len(said.names)), classes, None)
        assert reading.evidence is not None
        taken = [
            c for role, cs in reading.roles.items() if role not in ("group", "segment") for c in cs
        ]
        taken += filter(None, [reading.said_column])
        reading.evidence.judge(classes, labels, (places, of_said), taken, wide=reading.wide)

    def _note_stray_word(self, column: ClassNames) -> None:
        words = [at for at, name in enumerate(column.names) if class_number(name) is None]
        if len(words) != 1 or len(column.names) == 1 or self._options.classes is not None:
            return
        name, row = column.names[words[0]], column.first_rows[words[0]]
        if name.lower() in ("none", "-", "?", "inf", "-inf"):
            problem = f"{name!r} marks a missing value; if it is a class, list all with `classes=`"
            raise self._table.error(problem, row, column.column, "classes")
        self._reading.notes.append(
            f"The classes are numbers, but for {name[:60]!r} in {self._table.place(row)}, which "
            "counts as a class of its own."
        )

    def _check_vocabulary(self, labels: Sequence[str], said: Sequence[str]) -> None:
        labels, said = merge_classes(labels), merge_classes(said)
        try:
            matching.check_same_vocabulary(labels, said)
        except InputError as error:
            pairs = len(labels) == len(said) <= 20
            ours, theirs = (as_text(names) * pairs for names in (labels, said))
            raise self._table.error(
                f"{error.reason}. List the labels, and the prediction that stands for each in the "
                f"same order{', such as' * pairs}: `classes={ours}` `prediction_classes={theirs}`",
                option="prediction_classes",
            ) from error

    @contextmanager
    def explaining(self, rows: Sequence[int] | NDArray) -> Iterator[None]:
        """Errors about arrays count rows within them, and name arguments rather than columns."""
        reading = self._reading
        try:
            yield
        except InputError as error:
            error.option = error.option or ("classes" if error.column == "labels" else None)
            if error.column == "labels" or error.option in ("prediction", "positive"):
                self.check_placeholders()
            if not error.advises and error.option in _ADVICE:
                error.reason += f". {_ADVICE[error.option]}"
            names = reading.classes or map(str, range(len(reading.columns)))
            columns = {error.column or "": reading.columns[0]}
            columns |= dict(zip(names, reading.columns, strict=False))
            columns |= {
                "labels": reading.label_column or "",
                "predictions": reading.said_column or "",
            }
            with self._table.locating(rows, columns):
                raise
