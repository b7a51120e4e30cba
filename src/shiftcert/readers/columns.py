"""Which column holds what: as the user says, or else by its name and its first rows."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from shiftcert.readers.number_cells import glance
from shiftcert.readers.options import (
    CLASSIFIER_KINDS,
    LABEL_NAMES,
    LONE_NAMES,
    NAMES,
    OPTIONS,
    PREFIXES,
    TRUTH_NAMES,
    ReadOptions,
    as_list,
)
from shiftcert.readers.table import Table, column_key
from shiftcert.readers.vectors import Vectors, holds_many

_MOST_INSPECTED = 200


@dataclass(frozen=True)
class Outputs:
    """Columns of one kind. ``classes`` are the ends of their names, or the keys in their cells."""

    kind: str
    columns: tuple[str, ...]
    classes: tuple[str, ...] | None = None
    stated: bool = False


class Columns:
    """The roles of a table's columns. Those ``beside`` the outputs are groups, weights and such."""

    def __init__(self, table: Table, options: ReadOptions, beside: Collection[str] = ()) -> None:
        self._table, self._options, self._beside = table, options, beside
        names = (*LABEL_NAMES, *TRUTH_NAMES) if options.label is None else [str(options.label)]
        self.label = table.find(*names)

    def rival_label(self) -> str | None:
        """Another column whose name says that it holds the truth."""
        rivals = (c for c in self._table.columns if column_key(c) in TRUTH_NAMES)
        return next((name for name in rivals if name != self.label), None)

    def outputs(self, reads: Sequence[str]) -> dict[str, Outputs]:
        """Those of these kinds that the table has, best first. Any that are named hide the rest."""
        found = {kind: named for kind in reads if (named := self._named(kind))}
        if self._options.top_score is not None and "scores" in reads:
            column = self._table.require(self._options.top_score, "top_score")
            predictions = found.get("predictions") or self._usual("predictions")
            if predictions is None or found.keys() - {"predictions"}:
                problem = "`top_score=` needs `prediction=`, and no other column of outputs"
                raise self._table.error(problem, option="prediction")
            found = {
                "scores": Outputs("scores", (column,), stated=True),
                "predictions": predictions,
            }
        if not found:
            found = {kind: usual for kind in reads if (usual := self._usual(kind))}
            if "scores" in reads:
                found = self._by_content(found)
        found = {each.kind: each for each in map(self._unpacked, reversed(found.values()))}
        return {kind: found[kind] for kind in reads if kind in found}

    def _named(self, kind: str) -> Outputs | None:
        given, table = getattr(self._options, OPTIONS[kind]), self._table
        if given is None:
            return None
        if kind in PREFIXES and table.find(str(given)) is None:
            if len(names := as_list(given)) > 1 or not isinstance(given, str):
                columns = tuple(table.require(name, OPTIONS[kind]) for name in names)
                renamed = self._options.classes and all(name[:1] == "@" for name in names)
                return Outputs(kind, columns, None if renamed else self._ends_of(columns), True)
            pairs = self._with_prefix(kind, rf"{re.escape(given)}(?:[\s_.:]+|-(?!\d))?")
            if any(own.isdigit() for own in pairs.values()):
                # Beside p0 and p1, the prefix p does not mean 'prediction'.
                words = {c for c in pairs if c.strip()[len(given) - 1 :][:2].isalpha()}
                pairs = {column: own for column, own in pairs.items() if column not in words}
            if pairs:
                return Outputs(kind, tuple(pairs), tuple(pairs.values()), stated=True)
        return Outputs(kind, (table.require(given, OPTIONS[kind]),), stated=True)

    def _usual(self, kind: str) -> Outputs | None:
        if (column := self._table.find(*NAMES[kind])) not in (None, self.label):
            return Outputs(kind, (str(column),))
        pairs = self._with_prefix(kind, PREFIXES[kind]) if kind in PREFIXES else {}
        return Outputs(kind, tuple(pairs), tuple(pairs.values())) if pairs else None

    def _by_content(self, found: dict[str, Outputs]) -> dict[str, Outputs]:
        """Add what a usual name does not show."""
        if found.keys() - {"predictions"}:
            return found
        lone = {}
        for kind, names in LONE_NAMES.items():
            column = self._table.find(*names)
            if column and column != self.label and (not found or self._holds_many(column)):
                lone[kind] = Outputs(kind, (column,))
        return found | (lone or self._named_after_labels())

    def _named_after_labels(self) -> dict[str, Outputs]:
        """Columns such as oak and elm, or .pred_oak and .pred_elm, whose rows sum to 1."""
        keys = {c: column_key(c) for c in self._table.plain if c != self.label}
        for label in sorted(self._labels)[-1:]:
            for prefix in dict.fromkeys(
                k[: -len(label)] for k in keys.values() if k.endswith(label)
            ):
                group = [column for column, key in keys.items() if key.startswith(prefix)]
                head = {cells.name: glance(cells) for cells in self._table.head(group)}
                shares = [c for c in group if ((head[c] >= 0) & (head[c] <= 1)).all()]
                for columns in (
                    [c for c in shares if keys[c][len(prefix) :] in self._labels],
                    shares,
                ):
                    if len(columns) > 1 and _sum_to_one([head[c] for c in columns]):
                        kind = "probabilities"
                        return {kind: Outputs(kind, tuple(columns), self._ends_of(columns))}
        return {}

    def _with_prefix(self, kind: str, prefix: str) -> dict[str, str]:
        """Each column's class. One such as .pred_class, whose cells are no outputs, is left out."""
        pairs: dict[str, str] = {}
        pattern = re.compile(rf"({prefix})(.+)", re.IGNORECASE | re.DOTALL)
        for column, name in zip(self._table.columns, self._table.header, strict=True):
            if (match := pattern.fullmatch(name.strip())) and column != self.label:
                if column != name:
                    raise self._table.error(f"2 columns are named {name!r}; rename all but one")
                # The minus sign of prob_-1 belongs to the class.
                pairs[column] = "-" * bool(re.search(r"[\s_.:]-$", match[1])) + match[2]
        words = [c for c, own in pairs.items() if not own.lstrip("-").isdigit()]
        odd = [column for column in words if column_key(pairs[column]) not in self._labels]
        if not odd or not 1 < len(pairs) <= _MOST_INSPECTED:
            return pairs
        head = {cells.name: glance(cells) for cells in self._table.head(list(pairs))}
        for column in odd:
            others = [head[other] for other in pairs if other != column]
            spare = kind == "probabilities" and _sum_to_one(others) and (head[column] > 0.05).any()
            no_numbers = head[column].size > 9 and np.isnan(head[column]).all() and self._labels
            if spare or column in self._beside or (no_numbers and self._has_text(column)):
                del pairs[column]
        return pairs

    def _has_text(self, column: str) -> bool:
        return bool(_keys(self._table.head([column])[column]) & self._labels)

    def _ends_of(self, columns: Sequence[str]) -> tuple[str, ...] | None:
        """The columns' names without the prefix that they share, unless the labels have it too."""
        if all(column.startswith("@") for column in columns):
            return None
        shared = os.path.commonprefix(list(columns))  # noqa: RUF071
        prefix = re.sub(r"[^\W_]+$", "", shared)
        if all(column[len(shared.rstrip("0123456789")) :].isdigit() for column in columns):
            prefix = shared.rstrip("0123456789")
        whole = any(column_key(column) in self._labels for column in columns)
        return tuple(column if whole else column[len(prefix) :] for column in columns)

    def _unpacked(self, outputs: Outputs) -> Outputs:
        """Where each cell holds a row of outputs, its numbers tell their kind."""
        column = outputs.columns[0]
        if outputs.kind not in CLASSIFIER_KINDS or not self._holds_many(column):
            return outputs
        vectors, head = Vectors(), self._table.head([column])[column]
        if not head.len():
            return outputs
        with self._table.locating(range(1)):
            row = glance(vectors.entries(head.head(1)))
        if outputs.kind not in PREFIXES and len(row) > 1:
            if not (row % 1 > 0).any() and outputs.kind == "predictions":
                return outputs
            shares = row.min() >= 0 and _sum_to_one(list(row))
            outputs = replace(outputs, kind="probabilities" if shares else "logits")
        return replace(outputs, classes=vectors.keys)

    def _holds_many(self, column: str) -> bool:
        cells = self._table.head([column])[column]
        is_text = cells.dtype == pl.String
        return holds_many(cells) and (not is_text or bool(cells.str.contains(r"\d\.").any()))

    @cached_property
    def _labels(self) -> set[str]:
        if self.label not in self._table.plain or self.label is None:
            return set()
        return _keys(self._table.head([self.label])[self.label])


def _keys(cells: pl.Series) -> set[str]:
    return {column_key(str(cell).removesuffix(".0")) for cell in cells.drop_nulls().unique()} - {""}


def _sum_to_one(columns: Sequence[np.ndarray]) -> bool:
    totals = np.sum(columns, axis=0)
    return bool(np.size(totals) and (np.abs(totals - 1) <= 0.02).all())
