"""The error that bad input raises."""

import re
from collections.abc import Sequence

# How a message or note names an option, with or without a value: `label=`, `metric=loss`.
OPTION = re.compile(r"`([a-z_]+)=([^`]*)`")


class InputError(ValueError):
    """Input that cannot be used as it is.

    Attributes:
        reason: The cause, without the place or the option, for callers that reword those.
        row: The first offending row, counted from 0.
        column: The name of the offending argument or class column.
        option: The keyword argument that settles the matter.
    """

    def __init__(
        self,
        reason: str,
        *,
        row: int | None = None,
        column: str | None = None,
        option: str | None = None,
    ) -> None:
        super().__init__(reason)
        self.reason = reason
        self.row = row
        self.column = column
        self.option = option

    @property
    def advises(self) -> bool:
        """Whether the reason names an option itself."""
        return bool(OPTION.search(self.reason))

    def __str__(self) -> str:
        place = [] if self.row is None else [f"row {self.row}"]
        if self.column is not None:
            place.append(f"column {self.column!r}")
        where = f" ({', '.join(place)})" if place else ""
        advice = f"; set {self.option}=" if self.option and not self.advises else ""
        return f"{self.reason}{where}{advice}"


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"the {name} must be one of {', '.join(choices)}, not {value!r}")
