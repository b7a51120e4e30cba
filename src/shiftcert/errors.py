"""The error that bad input raises."""

import re
from collections.abc import Sequence

# How a message or note names an option, with or without a value: `label=`, `metric=loss`.
OPTION = re.compile(r"`([a-z_]+)=([^`]*)`")


class InputError(ValueError):
    """Input that cannot be used as it is.

    Attributes:
        reason: The cause, without the place.
        row: The first offending row, counted from 0.
        column: The name of the offending column or argument.
        option: The keyword argument that settles the matter.
        source: The name of the file, if there is one.
        place: How the user finds the row, such as "line 18".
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
        self.source: str | None = None
        self.place: str | None = None

    @property
    def advises(self) -> bool:
        """Whether the reason names an option itself."""
        return bool(OPTION.search(self.reason))

    def __str__(self) -> str:
        where = [self.source] if self.source else []
        if self.row is not None:
            where.append(self.place or f"row {self.row}")
        if self.column is not None:
            where.append(f"column {self.column!r}")
        message = f"{', '.join(where)}: {self.reason}" if where else self.reason
        if self.option and not self.advises:
            message += f"; set `{self.option}=`"
        return message


def check_choice(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"the {name} must be one of {', '.join(choices)}, not {value!r}")
