"""Match labels to a model's outputs: to class columns, to one score, or to predicted classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.sample.arrays import column_names
from shiftcert.sample.classes import (
    Coded,
    class_key,
    class_name,
    class_number,
    find_classes,
    list_names,
    merge_classes,
    recode,
    stated_classes,
)

LABEL_NAMES = ("label", "labels", "y_true")
_COLUMN_PREFIX = re.compile(r"^\s*(prob|proba|probability|logit)_", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D+)(\d+)")


@dataclass(frozen=True)
class Match:
    """The classes, each label's position among them, and what was assumed on the way."""

    classes: tuple[str, ...]
    labels: NDArray[np.integer] | None
    notes: tuple[str, ...] = ()
    positive_unseen: bool = False


def classes_of_frame(columns: list[object]) -> tuple[str, ...] | None:
    """The classes that a data frame's columns name, unless they are numbered by default."""
    names = stated_classes([_COLUMN_PREFIX.sub("", str(column)) for column in columns])
    defaults = [[f"{prefix}{k}" for k in range(len(names))] for prefix in ("", "column_")]
    return None if list(names) in defaults else names


def refuse_label_column(columns: list[object], classes: tuple[str, ...]) -> None:
    """A whole table passed as the outputs holds the labels too. A known class may be so named."""
    for name in map(class_name, columns):
        if name.lower() in LABEL_NAMES and find_classes([name], classes) == [None]:
            reason = "the labels seem to be among the outputs; pass only the class columns"
            raise InputError(reason, column=name)


def class_of_lone_column(data: object, labels: Coded | None) -> str | None:
    """The class in the name of a series or a one-column frame, such as prob_0, if rows have it."""
    [column] = column_names(data) or [getattr(data, "name", "")]
    name, prefixed = _COLUMN_PREFIX.subn("", str(column))
    if not prefixed or labels is None or find_classes([class_name(name)], labels.names) == [None]:
        return None
    return name


def check_numbered_in_order(columns: tuple[str, ...]) -> None:
    """Labels that count the columns from 0 must agree with names such as p0, p1."""
    matches = [match for name in columns if (match := _NUMBERED.fullmatch(name))]
    numbered = len(matches) == len(columns) and len({match[1] for match in matches}) == 1
    if numbered and [int(match[2]) for match in matches] != list(range(len(columns))):
        reason = f"it is not clear which label each of {list_names(columns)} stands for"
        raise InputError(reason, option="classes")


def match_classes(labels: Coded | None, classes: tuple[str, ...]) -> Match:
    """Labels name the classes or, where that cannot be mistaken, count them from 0."""
    if labels is None:
        return Match(classes, None)
    if labels.are_positions_in(classes):
        note = f"The {labels.column} count the classes from 0, so 0 is {classes[0]!r}."
        return Match(classes, labels.by_position(), (note,))
    return Match(classes, labels.by_name(classes))


def match_unnamed_columns(labels: Coded | None, width: int) -> Match:
    """Without names, only labels 0..K-1 (or -1 and +1) say which column is theirs."""
    classes = tuple(map(str, range(width)))
    if labels is None:
        return Match(classes, None)
    keys = set(map(class_key, labels.names))
    if width == 2 and "-1" in keys and keys <= {"-1", "1"}:
        return match_classes(labels, ("-1", "1"))
    if strays := [name for name in labels.names if class_key(name) not in set(classes)]:
        row, name = labels.first_row_of(strays)
        reason = (
            f"the {width} columns have no names, so the labels must run from 0 to {width - 1}, "
            f"but one is {name!r}"
        )
        raise InputError(reason, row=row, column=labels.column, option="classes")
    note = "The columns have no names; label 1 is read as the second column, not the first."
    return Match(classes, labels.by_name(classes), () if "0" in keys else (note,))


def match_one_score(
    labels: Coded | None, classes: tuple[str, ...] | None, positive: object
) -> Match:
    """Two classes, ordered so that the one which the score speaks for comes second."""
    if classes is not None:
        match = match_classes(labels, classes)
    elif labels is not None:
        match = Match(labels.names, labels.codes)
    else:
        match = Match((), None)
    names = match.classes
    if len(names) > 2:
        reason = f"one score per row needs two classes, but there are {list_names(names)}"
        raise InputError(reason, option="prediction")

    counted = labels is not None and labels.are_positions_in(names)
    if positive is not None:
        chosen = class_name(positive)
    elif any(set(map(class_key, names)) <= {other, "1"} for other in ("0", "-1")):
        chosen = "true" if "false" in names else "1"
    elif counted and len(names) == 2:
        chosen = names[1]
    else:
        reason = f"it is not clear which of {list_names(names)} a high score stands for"
        raise InputError(reason, option="positive")

    [position] = find_classes([chosen], names)
    if position is None and len(names) == 2:
        reason = f"the positive class {chosen!r} is not one of {list_names(names)}"
        raise InputError(reason, option="positive")
    chosen = chosen if position is None else names[position]
    other = {"1": "0", "true": "false"}.get(chosen, f"not {chosen}")
    negative = next((name for name in names if name != chosen), other)
    is_positive = [int(name == chosen) for name in names]
    codes = None if match.labels is None else recode(match.labels, is_positive)
    guessed = position is None and bool(names) and not are_usual_pair(chosen, negative)
    return Match((negative, chosen), codes, match.notes, positive_unseen=guessed)


def are_usual_pair(*names: str) -> bool:
    return set(map(class_key, names)) in ({"0", "1"}, {"-1", "1"})


def match_predicted(
    labels: Coded | None, predicted: Coded, classes: tuple[str, ...] | None
) -> tuple[Match, NDArray[np.integer]]:
    """Match both columns to the stated classes, or else to all that occur in either."""
    if classes is None:
        if labels is not None:
            check_same_vocabulary(labels.names, predicted.names)
        classes = joint_classes(labels.names if labels else (), predicted.names)
        match = Match(classes, labels.by_name(classes) if labels else None)
        return match, predicted.by_name(classes)
    of_labels, of_predicted = match_classes(labels, classes), match_classes(predicted, classes)
    assert of_predicted.labels is not None
    return Match(
        classes, of_labels.labels, of_labels.notes + of_predicted.notes
    ), of_predicted.labels


def joint_classes(
    labels: Sequence[str], predicted: Sequence[str], *, match_case: bool = False
) -> tuple[str, ...]:
    """The classes of both columns. "Cat" is "cat", unless one column has both."""
    places = find_classes(predicted, labels)
    known = [at for at in places if at is not None]
    if match_case or len(set(known)) < len(known):
        return merge_classes(labels, predicted)
    return merge_classes(labels, [n for n, at in zip(predicted, places, strict=True) if at is None])


def check_same_vocabulary(labels: Sequence[str], predicted: Sequence[str]) -> None:
    """Refuse columns that seem to spell the same classes differently: all would count as errors."""
    places = find_classes(predicted, labels)
    spelt = [name if at is None else labels[at] for name, at in zip(predicted, places, strict=True)]
    true, said = set(map(class_key, labels)), set(map(class_key, spelt))
    true_numbers, said_numbers = ({class_number(name) for name in keys} for keys in (true, said))
    if (true_numbers == {None}) != (said_numbers == {None}):
        cause = "one holds numbers and the other names"
    elif {name.casefold() for name in true - said} & {name.casefold() for name in said - true}:
        cause = "they differ in letter case"
    elif min(len(true), len(said)) > 1 and not true & said:
        cause = "they share no class"
    elif _count_from_zero_and_one(true, said) or _count_from_zero_and_one(said, true):
        cause = "one counts from 0 and the other from 1"
    elif {frozenset(true), frozenset(said)} == {frozenset(("-1", "1")), frozenset(("0", "1"))}:
        cause = "one has -1 where the other has 0"
    else:
        return
    raise InputError(
        f"the labels ({list_names(labels, 3)}) and the predictions ({list_names(predicted, 3)}) "
        f"seem to name the classes differently: {cause}",
        option="classes",
    )


def _count_from_zero_and_one(first: set[str], second: set[str]) -> bool:
    """One of them may lack some classes, as where a rare one is never predicted."""
    numbers = [str(number) for number in range(max(len(first), len(second)) + 1)]
    apart = "0" in first and first <= set(numbers[:-1]) and second <= set(numbers[1:])
    return apart and numbers[-1] in second and min(len(first), len(second)) > 1
