"""Class names, and which class each label means. When in doubt, refuse."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.sample.arrays import as_array, as_column, first_row, is_missing

_WHOLE_NUMBER = re.compile(r"[+-]?\d{1,30}(\.0*|,00?|[.,]\d+[eE][+-]?\d\d?|[eE][+-]\d\d)?")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,30}")
_WORD_SEPARATORS = re.compile(r"(?<=\w)[\s_-]+")
_TRUTH_VALUES = {"false": "0", "true": "1"}
_WIDEST_COUNTED_RANGE = 2**20


def class_name(value: object) -> str:
    """One spelling for ``1``, ``1.0`` and ``" 01"``, and one for ``True`` and ``"TRUE"``."""
    return _spelling(value.decode(errors="replace") if isinstance(value, bytes) else str(value))


@lru_cache(2**18)  # Each batch of a table names every class again.
def _spelling(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip().strip("\0\u200b")
    if _WHOLE_NUMBER.fullmatch(number := text.replace("\u2212", "-")):
        exact = Decimal(number.replace(",", "."))
        if exact == exact.to_integral_value():
            return str(int(exact))
    return text.lower() if text.lower() in _TRUTH_VALUES else text


def class_key(name: str) -> str:
    """What names are compared by: true is the class 1, and false the class 0."""
    return _TRUTH_VALUES.get(name, name)


@lru_cache(2**18)
def class_number(name: str) -> int | None:
    key = class_key(name)
    return int(key) if _PLAIN_NUMBER.fullmatch(key) else None


def stated_classes(classes: Any) -> tuple[str, ...]:
    """Validate the names that a caller gives, in their order."""
    if isinstance(classes, str | set | frozenset) or not isinstance(classes, Iterable):
        raise InputError("the classes must be a list of names, in column order")
    values = as_array(classes, "classes") if hasattr(classes, "shape") else classes
    names: dict[str, str] = {}
    for name in map(class_name, values):
        if class_key(name) in names:
            raise InputError(f"the class {name!r} is named twice")
        names[class_key(name)] = name
    return tuple(names.values())


def merge_classes(*groups: Sequence[str]) -> tuple[str, ...]:
    """The distinct names of all groups: numbers in order, then text."""
    names = {class_key(name): name for group in reversed(groups) for name in group}.values()
    return tuple(sorted(names, key=lambda n: (class_number(n) is None, class_number(n) or 0, n)))


def find_classes(names: Sequence[str], classes: Sequence[str]) -> list[int | None]:
    """Each name's position among the classes. "Big Cat" is "big_cat" if that is unambiguous."""
    exact = {class_key(name): position for position, name in enumerate(classes)}
    found = [exact.get(class_key(name)) for name in names]
    if None not in found:
        return found
    folded = {_folded(key): position for key, position in exact.items()}
    if len(folded) < len(exact):
        return found
    return [
        folded.get(_folded(n)) if at is None else at for n, at in zip(names, found, strict=True)
    ]


def _folded(name: str) -> str:
    return _WORD_SEPARATORS.sub("_", name.casefold())


def are_reordered(names: Sequence[str], classes: Sequence[str]) -> bool:
    """Whether both list the same classes, but in different orders."""
    positions, in_order = find_classes(names, classes), list(range(len(classes)))
    return set(positions) == set(in_order) and positions != in_order


def recode(codes: NDArray[np.integer], positions: Sequence[int | None]) -> NDArray[np.integer]:
    """Replace code i by ``positions[i]``, in the smallest signed type that holds it."""
    table = np.array(positions, dtype=np.int64)
    return table.astype(np.min_scalar_type(-int(table.max()) - 1))[codes]


@dataclass(frozen=True)
class Coded:
    """A column of classes: row i holds ``names[codes[i]]``, and every name occurs."""

    column: str
    codes: NDArray[np.integer]
    names: tuple[str, ...]

    def first_row_of(self, names: Iterable[str]) -> tuple[int, str]:
        """The first row that holds one of ``names``, and the name it holds."""
        wanted = set(names)
        row = first_row(np.array([name in wanted for name in self.names])[self.codes])
        return row, self.names[self.codes[row]]

    def by_name(self, classes: Sequence[str]) -> NDArray[np.integer]:
        """Each row's position among the classes."""
        positions = find_classes(self.names, classes)
        unknown = [name for name, at in zip(self.names, positions, strict=True) if at is None]
        if unknown:
            row, name = self.first_row_of(unknown)
            reason = f"{name!r} is not one of the classes {list_names(classes)}"
            raise InputError(reason, row=row, column=self.column)
        return recode(self.codes, positions)

    def are_positions_in(self, classes: Sequence[str]) -> bool:
        """Whether the values count the classes from 0, where no such number also names a class."""
        valid = range(len(classes))
        numbers = [class_number(name) for name in classes]
        if any(number is not None and number in valid for number in numbers):
            return False
        return all((number := class_number(n)) is not None and number in valid for n in self.names)

    def by_position(self) -> NDArray[np.integer]:
        return recode(self.codes, [class_number(name) for name in self.names])


def encode(data: Any, column: str, names: Sequence[str] | None = None) -> Coded:
    """Code a column of classes. If ``names`` is given, the column holds positions in it."""
    values, codes = _distinct(as_column(data, column))
    for position, value in enumerate(values):
        if fault := _fault(value, names):
            raise InputError(fault, row=first_row(codes == position), column=column)
    spelt = [class_name(value if names is None else names[value]) for value in values]
    merged = merge_classes(spelt)
    return Coded(column, recode(codes, find_classes(spelt, merged)), merged)


def list_names(names: Sequence[str], most: int = 6) -> str:
    """Names for a message, cut short if there are many."""
    shown = ", ".join(map(repr, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def _fault(value: Any, names: Sequence[str] | None) -> str | None:
    if names is not None:
        if not isinstance(value, int) or not 0 <= value < len(names):
            return f"{value!r} is not the position of one of {len(names)} names"
        value = names[value]
    if is_missing(value):
        return "a value is missing"
    if isinstance(value, Real) and not float(value).is_integer():
        return f"{value} is not a class: classes are whole numbers or names"
    if isinstance(value, list | tuple | np.ndarray):
        return "a row holds several values, not one class"
    return None


def _distinct(array: NDArray) -> tuple[list[Any], NDArray[np.integer]]:
    """The distinct values, and each row's position among them."""
    if array.dtype.kind in "iu" and array.min() >= 0 and array.max() < _WIDEST_COUNTED_RANGE:
        occurs = np.bincount(array.astype(np.intp, copy=False)) > 0
        return np.flatnonzero(occurs).tolist(), (np.cumsum(occurs, dtype=np.int32) - 1)[array]
    if array.dtype.kind in "biuf":
        values, codes = np.unique(array, return_inverse=True)
        return values.tolist(), codes
    cells = array.tolist()
    try:
        positions = {value: position for position, value in enumerate(dict.fromkeys(cells))}
    except TypeError:  # Unhashable cells, such as lists: the caller names the first.
        return cells, np.arange(len(cells))
    return list(positions), np.fromiter(map(positions.__getitem__, cells), np.int32, len(cells))
