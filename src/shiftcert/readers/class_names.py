"""Cells to classes: ``1.0`` is ``1``, and ``Cat`` is ``cat`` unless the file tells them apart."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from decimal import Decimal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.readers import limits
from shiftcert.readers.table import NEVER_DROPPED, Table, column_key, listed
from shiftcert.sample.classes import class_key, class_name, class_number

# "None", "-" and "?" name real classes too often to be refused, unless the rest are numbers.
_MISSING = re.compile(r"|nan?|#?n/a|<na>|null|#[a-z/0]+[!?]", re.IGNORECASE)
_MISSING_AMONG_NUMBERS = ("none", "-", "?", "inf", "-inf")
_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,30}(\.0*|,00?|[.,]\d+[eE][+-]?\d\d?|[eE][+-]\d\d)?")
_FRACTION = re.compile(r"[+-]?\d*[.,]\d+([eE][+-]?\d+)?")


def tidy_name(value: object) -> str:
    """One spelling for the ways in which programs write the same class."""
    text = unicodedata.normalize("NFKC", str(value)).strip().strip("\0\u200b")
    number = text.replace("\u2212", "-")
    if _WHOLE_NUMBER.fullmatch(number):
        exact = Decimal(number.replace(",", "."))
        if exact == exact.to_integral_value():
            return str(int(exact))
    return class_name(text)


class Coder(ABC):
    """Numbers the different values of a column, in the order in which they first appear."""

    def __init__(self, table: Table) -> None:
        self.names: list[str] = []
        self._table = table
        self._codes: dict[str, int] = {}

    def encode(self, cells: pl.Series, first_row: int) -> NDArray[np.int32]:
        """Each cell's position in ``names``."""
        if cells.dtype.is_nested():
            problem = "expected one value in each row, not a list; for one-hot rows take the argmax"
            raise self._table.error(problem, first_row, cells.name)
        if not cells.dtype.is_integer() or cells.has_nulls():
            cells = cells.cast(pl.String).fill_null("")
        first_seen = cells.arg_unique()
        values = cells.gather(first_seen)
        codes = [
            self._code(tidy_name(value), first_row + row, cells.name)
            for row, value in zip(first_seen, values, strict=True)
        ]
        return cells.replace_strict(values, codes, return_dtype=pl.Int32).to_numpy()

    @abstractmethod
    def _code(self, name: str, row: int, column: str) -> int: ...

    def _number(self, key: str, name: str) -> int:
        if key not in self._codes:
            self._codes[key] = len(self.names)
            self.names.append(name)
        return self._codes[key]


class GroupNames(Coder):
    """The groups of ``--by``. Rows with an empty cell are a group too."""

    def _code(self, name: str, row: int, column: str) -> int:
        code = self._number(name, name or "(empty)")
        if code >= limits.GROUPS:
            problem = f"--by finds more groups than the limit of {limits.GROUPS:,}"
            raise self._table.error(problem, row, column)
        return code


class ClassNames(Coder):
    """The classes of one file, starting with those ``known``; if ``closed``, there are no more."""

    def __init__(
        self, table: Table, known: Sequence[str], *, closed: bool, ignore_case: bool | None
    ) -> None:
        super().__init__(table)
        self._closed = closed
        self._ignore_case = ignore_case
        self._spellings: dict[tuple[str, int], str] = {}  # the first, by column and class
        self._last_word: tuple[str, int, str] | None = None  # with its row and column
        if known and ignore_case is None:  # case matters if, say, both A and a are known
            self._ignore_case = len(set(map(self._key, known))) == len(known)
        for code, name in enumerate(known):
            if self._number(self._key(name), name) != code:
                raise table.error(f"the class {name!r} is named twice")

    def check_complete(self) -> None:
        """One word among numbered classes may be a stray, which only the whole file can show."""
        words = sum(class_number(name) is None for name in self.names)
        if self._last_word is None or not words == 1 < len(self.names):
            return
        name, row, column = self._last_word
        if name.lower() in _MISSING_AMONG_NUMBERS:
            raise self._missing(name, row, column)
        self._table.notes.append(
            f"The classes are numbers, but for {name[:60]!r} in {self._table.place(row)}, which "
            "counts as a class of its own."
        )

    def _key(self, name: str) -> str:
        if self._ignore_case is False or class_number(name) is not None:
            return class_key(name)
        # A header may have been saved as "Prob Golden Retriever".
        return column_key(name) if self._closed else name.casefold()

    def _code(self, name: str, row: int, column: str) -> int:
        if self._key(name) not in self._codes:
            self._check_new(name, row, column)
        code = self._number(self._key(name), name)
        first = self._spellings.setdefault((column, code), name)
        if self._ignore_case is None and class_key(first) != class_key(name):
            raise self._table.error(
                f"{name!r} and the earlier {first!r} differ only in letter case. Pass "
                "--ignore-case if they are one class, or --match-case if they are two.",
                row,
                column,
            )
        return code

    def _check_new(self, name: str, row: int, column: str) -> None:
        if _MISSING.fullmatch(name):
            raise self._missing(name, row, column)
        if class_number(name) is None:
            self._last_word = name, row, column
        if self._closed:
            problem = (
                f"no output column is for the class {name[:60]!r}, only for {listed(self.names)}. "
                "If the labels are spelled otherwise, list one for each column with --classes."
            )
        elif _FRACTION.fullmatch(name):
            problem = (
                f"{name} is not a class. If the column holds scores, name it with --score; if "
                "such numbers are classes, list every class with --classes."
            )
        elif len(self.names) >= limits.CLASSES:
            problem = f"more classes than the limit of {limits.CLASSES:,}"
        else:
            return
        raise self._table.error(problem, row, column)

    def _missing(self, name: str, row: int, column: str) -> InputError:
        problem = f"{name!r} marks a missing value" if name else "the cell is empty"
        advice = " If it is a class, list every class with --classes." if name else ""
        return self._table.error(f"{problem}. {NEVER_DROPPED}{advice}", row, column)
