"""Two sets of one model's predictions, put on the same classes."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.sample.classes import find_classes, list_names, merge_classes
from shiftcert.sample.predictions import Predictions


@dataclass(frozen=True)
class Alignment:
    """The joint classes, and the position among them of each source class and target class."""

    classes: tuple[str, ...]
    source: NDArray[np.int64]
    target: NDArray[np.int64]


def align(source: Predictions, target: Predictions) -> Alignment:
    """Match classes by name. Two names for one class would pass for a shift, so refuse those."""
    if not (isinstance(source, Predictions) and isinstance(target, Predictions)):
        raise InputError("the source and the target must both be shiftcert.Predictions")
    if source.positive and target.positive:
        # Without labels, a single column may have only a default name, which proves no difference
        # unless it is the other side's negative class.
        named = source.labels is not None and target.labels is not None
        opposite = 0 in (
            *find_classes([target.positive], source.classes),
            *find_classes([source.positive], target.classes),
        )
        if opposite or (named and find_classes([target.positive], [source.positive]) != [0]):
            reason = f"the positive classes differ: {source.positive!r} and {target.positive!r}"
            raise InputError(reason, option="positive")
        return Alignment(source.classes, np.arange(2), np.arange(2))

    # Columns list every class, whereas predicted classes show only those that occur.
    complete = [each.classes for each in (source, target) if each.kind != "predictions"]
    classes = complete[0] if complete else merge_classes(source.classes, target.classes)
    of_source, of_target = (find_classes(each.classes, classes) for each in (source, target))
    if (
        None in of_source + of_target
        or any(len(names) != len(classes) for names in complete)
        or not set(of_source) & set(of_target)
    ):
        raise InputError(
            f"the source's classes ({list_names(source.classes)}) are not the target's "
            f"({list_names(target.classes)})",
            option="classes",
        )
    return Alignment(classes, np.array(of_source), np.array(of_target))


def notes_on_kinds(source: Predictions, target: Predictions) -> list[str]:
    """What is assumed where only one side holds predicted classes."""
    if (source.kind == "predictions") == (target.kind == "predictions"):
        return []
    return [
        "The outputs are of different kinds, so only predicted classes are compared. That is valid "
        "only if the model predicts its most likely class, with no other threshold."
    ]
