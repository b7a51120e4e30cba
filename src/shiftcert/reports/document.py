"""What a report says, apart from how it is shown."""

import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Grid:
    """A table. The columns whose indices are in ``text_columns`` are set flush left."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    text_columns: Sequence[int] = ()
    key_column: int | None = None  # the one that holds the answer
    failed_rows: Collection[int] = ()


@dataclass(frozen=True)
class Verdict:
    """The answer to a yes-or-no question. ``passed`` is None where neither answer is shown."""

    word: str
    reason: str
    passed: bool | None
    details: Sequence[str] = ()


@dataclass(frozen=True)
class Document:
    """All text is plain: each renderer escapes it. The picture is drawn only if it is shown.

    The terminal gives a short answer, without the ``appendix``, ``assumptions`` and ``method``.
    """

    title: str
    facts: Sequence[tuple[str, str]]
    statement: str
    grids: Sequence[Grid]
    assumptions: Sequence[str]
    notes: Sequence[str]
    draw: Callable[[], "Figure"]
    picture_caption: str
    verdict: Verdict | None = None
    appendix: Sequence[Grid] = ()
    plain: str = ""  # one sentence that goes with the verdict, for a reader who is no expert
    method: Sequence[str] = ()  # the place for terms of art


def printable(text: str) -> str:
    """Text from a file, with control characters spelled out so that they cannot act."""
    return "".join(ascii(char)[1:-1] if _acts(char) else char for char in text)


def _acts(char: str) -> bool:
    """Whether it controls the terminal, breaks the line or changes the direction of writing."""
    if unicodedata.category(char) == "Cf":  # joiners belong to words and emoji
        return char not in "\u200c\u200d"
    return unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
