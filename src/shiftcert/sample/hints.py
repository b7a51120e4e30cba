"""What to say about the columns of a table that are not used, or that it lacks."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.readers.number_cells import PASSES, glance
from shiftcert.readers.options import OPTIONS, ReadOptions
from shiftcert.readers.table import Table, column_key
from shiftcert.sample.cells import identifiers
from shiftcert.sample.classes import Coded
from shiftcert.sample.metrics import LOSSES, METRICS, VALUES

_ID = re.compile(r"(?i:(^|[\W_])(u?u?id|key|idx|index))$|[a-z]I[Dd]$")
_WEIGHT = re.compile(r"(^|[_.])(weights?|wt|counts?|freq(uency)?)$|wgt|^n$")
_MOST_ROWS = 2_000_000


def spare_columns(table: Table, used: Collection[str | None], most: int = 50) -> list[str]:
    taken = set(used)
    return [name for name in table.plain if name not in taken][:most]


def id_columns(names: Sequence[str]) -> list[str]:
    """Those named as ids are."""
    return [name for name in names if _ID.search(name.strip())][:3]


class Unused:
    """Notes on weights, counts and repeated ids: rows may not be equal, separate draws."""

    def __init__(self, table: Table, used: Collection[str], roles: Collection[str]) -> None:
        spare = spare_columns(table, used)
        self.ids = [] if "cluster" in roles else id_columns(spare)
        self._hashes: list[pl.DataFrame] = []
        self._rows = 0
        self._notes = []
        plain = [name for name in used if name in table.plain][:9]
        head = table.head([*spare, *plain]) if spare else pl.DataFrame()
        for name in spare if head.height else ():
            if "weight" not in roles and _holds_weights(head, name):
                self._notes.append(
                    f"The column {name!r} is not used: every row counts the same. If it holds "
                    f"weights, or the number of cases that a row stands for, pass `weight={name}`."
                )
            elif (
                "cluster" not in roles and name not in self.ids and _marks_copies(head, name, used)
            ):
                self.ids.append(name)

    def add(self, frame: pl.DataFrame) -> None:
        if self.ids and self._rows < _MOST_ROWS:
            self._hashes.append(
                pl.DataFrame([identifiers(frame[name]).hash() for name in self.ids])
            )
            self._rows += frame.height

    def notes(self) -> list[str]:
        ids = pl.concat(self._hashes) if self._hashes else ()
        return self._notes + [
            f"The column {cells.name!r} repeats: {count:,} values in {len(cells):,} rows. "
            "The bound takes rows as independent; if those that share a value are not, pass "
            f"`cluster={cells.name}`."
            for cells in ids
            if 1 < (count := cells.n_unique()) < len(cells)
        ]


def lone_clusters(clusters: Coded) -> list[str]:
    """A note if the clusters join almost no rows, as dates with a time of day do."""
    note = (
        f"Nearly every row is a cluster of its own in {clusters.column!r}, so the rows count as "
        "independent. To cluster by day, the column must hold the date without a time."
    )
    return [note] if clusters.codes.max() + 1 > 0.9 * len(clusters.codes) else []


def _holds_weights(head: pl.DataFrame, name: str) -> bool:
    """By its name, or as the last piece of a table that lists each kind of row once."""
    numbers = glance(head[name])
    others = pl.DataFrame([c.alias(str(at)) for at, c in enumerate(head) if c.name != name])
    if _WEIGHT.search(column_key(name)):
        return bool((numbers >= 0).any())
    kinds = np.prod([float(cells.n_unique()) for cells in others])
    tabulated = others.width > 1 and not others.is_duplicated().any() and kinds <= 2 * head.height
    return bool(tabulated and (numbers >= 0).all() and np.ptp(numbers) > head.height > 2)


def _marks_copies(head: pl.DataFrame, name: str, used: Collection[str]) -> bool:
    """Whether it has many values, and the rows of each agree in a column that otherwise varies."""
    count = head[name].n_unique()
    if not 20 <= count <= head.height / 1.5 or (glance(head[name]) % 1 > 0).any():
        return False
    varied = [c for c in head if c.name in used and 1 < c.n_unique() < count / 4]
    return any(pl.DataFrame({"a": head[name], "b": c}).n_unique() == count for c in varied[:1])


def lacking(
    table: Table, options: ReadOptions, reads: Sequence[str], *, label: bool, outputs: bool
) -> InputError:
    """The error for a table without a ``label`` column, without ``outputs``, or without both."""
    wanted = list(dict.fromkeys(OPTIONS[kind] for kind in reads))
    problems = [f"no column is named {options.label or 'label'!r}"] * label
    advice = ["the column of true classes or values with `label=`"] * label
    if outputs:
        usual = "'prediction', 'score', 'prob_<class>' or 'logit_<class>'"
        problems.append(
            f"no column holds the outputs, as {usual if wanted[1:] else repr(wanted[0])} would"
        )
        advice.append("the outputs with " + " or ".join(f"`{option}=`" for option in wanted))
    message = (
        f"{', and '.join(problems)}. {table.describe_columns()} Name {', and '.join(advice)}; "
        "@2 is the second column."
    )
    for metric in METRICS.values() if outputs else ():
        if metric.reads == LOSSES != tuple(reads) and table.find("loss", "losses"):
            message += f" For its losses, pass `metric={metric.name}` `bounds=LO HI`."
        if metric.reads == VALUES and metric.binary and label and (name := _passes(table)):
            message += (
                f" If {name!r} says which rows passed: `metric={metric.name}` `value={name}`."
            )
    return table.error(message, option="label" if label else wanted[0])


def _passes(table: Table) -> str | None:
    """The one column that holds nothing but passes and fails."""
    found = [
        cells.name
        for cells in table.head(spare_columns(table, ()))
        if set(cells.cast(pl.String).str.to_lowercase().replace(PASSES).str.strip_suffix(".0"))
        == {"0", "1"}
    ]
    return found[0] if len(found) == 1 else None
