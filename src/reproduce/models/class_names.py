"""Match a published model's outputs to a data set's classes by name, never by position."""

import re
from collections.abc import Sequence

from reproduce.job import JobError

IMAGENET_CLASSES = 1000


def output_columns(outputs: Sequence[str], classes: Sequence[str]) -> list[int]:
    """The position in ``outputs`` of each class, ignoring case."""
    names, wanted = ([name.casefold() for name in group] for group in (outputs, classes))
    if sorted(names) != sorted(wanted):
        raise JobError(
            f"the model's outputs ({_preview(outputs)}) are not the data set's classes "
            f"({_preview(classes)}). Name its outputs in order with `options.outputs`, "
            "or give it `training` to fit a new output layer."
        )
    return [names.index(name) for name in wanted]


def name_outputs(
    count: int,
    classes: Sequence[str],
    published: Sequence[str] | None,
    given: Sequence[str | int] | None,
) -> list[str]:
    """Names for ``count`` outputs: the user's, else ImageNet's synset ids, else the publisher's."""
    if given is not None:
        if len(given) != count:
            raise JobError(f"`outputs` has {len(given)} names, but the model has {count} outputs")
        return [str(name) for name in given]
    synsets = all(re.fullmatch(r"n\d{8}", name) for name in classes)
    if synsets and count == len(classes) == IMAGENET_CLASSES and not _has_synsets(published):
        # Published ImageNet models follow the sorted ids, under names that are not unique.
        return sorted(classes)
    return list(published or [f"output {position}" for position in range(count)])


def file_columns(
    classes: Sequence[str], base_outputs: Sequence[str], given: Sequence[str | int] | None
) -> list[int] | None:
    """A file of weights names no outputs. They follow the data set, unless the user names them."""
    if given is not None:
        return output_columns([str(name) for name in given], classes)
    names, wanted = ([name.casefold() for name in group] for group in (base_outputs, classes))
    if names != wanted and sorted(names) == sorted(wanted):
        raise JobError(
            f"the file's outputs may follow its base ({_preview(base_outputs)}) or the data set "
            f"({_preview(classes)}). Name them in order with `options.outputs`."
        )
    return None


def _has_synsets(names: Sequence[str] | None) -> bool:
    return bool(names and re.fullmatch(r"n\d{8}", names[0]))


def _preview(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")
