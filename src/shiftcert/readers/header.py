"""Find the header among the first rows of text or of a sheet."""

import re
import statistics
from collections.abc import Callable, Sequence
from typing import NamedTuple

from shiftcert.errors import InputError

MOST_TITLE_LINES = 200
_NUMBER = re.compile(r"[+-]?\d*[.,]?\d+([eE][+-]?\d+)?")

# Tells whether a cell names a column that could be used.
HeaderTest = Callable[[str], bool]


class Header(NamedTuple):
    """``line`` counts from 0, and is that of the first row if there are no names."""

    names: list[str]
    line: int
    lines_above: int
    notes: list[str]


def find_header(lines: Sequence[Sequence[str]], is_name: HeaderTest) -> Header:
    """The line with the most usable names or, if none has any, the first as wide as most."""
    stripped = ([cell.strip() for cell in cells] for cells in lines)
    rows = {line: cells for line, cells in enumerate(stripped) if any(cells)}
    if not rows:
        raise InputError(f"the file is empty, or its first {MOST_TITLE_LINES} lines are")

    width = statistics.mode(len(cells) for cells in reversed(rows.values()))

    def rank(line: int) -> tuple[int, bool]:
        cells = rows[line]
        # A name counts once, so that a row such as "loss,loss" does not outrank the header.
        words = {cell for cell in (*cells[:50], *cells[-50:]) if not _NUMBER.fullmatch(cell)}
        known = sum(map(is_name, words))
        fits = len(cells) >= width - 1 and not any(cells[width:])
        # One usable name may be a title. So may one filled cell, which a spreadsheet pads.
        return known if fits or known > 1 else 0, fits and sum(map(bool, cells)) > 1

    line = max(rows, key=rank)
    names, body = rows[line], [cells for at, cells in rows.items() if at > line]
    titles = [cells for at, cells in rows.items() if at < line]
    if line > MOST_TITLE_LINES:
        raise InputError(f"more lines lie above the header than the limit of {MOST_TITLE_LINES}")
    full = [cells for cells in titles if len(cells) == len(names) and all(cells)]
    if len(full) > 10 or any(all(map(_NUMBER.fullmatch, cells)) for cells in full):
        raise InputError("there are rows above the header; move it to the top")
    notes = [f"Lines above the table are left out: {len(titles):,}."] if titles else []

    if not rank(line)[0] and _is_data(names, body):
        return Header([""] * len(names), line, line, notes)
    if _has_row_names(names, body):
        names.insert(0, "")
    return Header(names, line, line + 1, notes)


def _is_data(first: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether each cell of a row without usable names is a number, or recurs below."""
    if any(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in first):
        return True
    below = {cell for cells in body for cell in cells}
    return all(_NUMBER.fullmatch(cell) or cell in below for cell in first)


def _has_row_names(names: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """R writes a distinct name before each row, and no cell for those in the header."""
    longer = all(len(cells) == len(names) + 1 for cells in body)
    distinct = len({cells[0] for cells in body}) == len(body)
    return longer and distinct and any(cells[-1] for cells in body)
