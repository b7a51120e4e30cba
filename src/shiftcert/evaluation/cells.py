"""Cells as numbers. An error's row counts within the batch."""

import ast
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.classes import (
    MISSING,
    as_names,
    as_strings,
    folded,
    is_missing,
    names_in,
    renamed,
)

_YES = ("1", "t", "yes", "y", "pass", "passed", "correct")
_NO = ("0", "f", "no", "n", "fail", "failed", "incorrect")
_OTHER_MARK = {".": ",", ",": "."}


@dataclass(frozen=True)
class NumberFormat:
    """How a table writes its numbers.

    Attributes:
        decimal: The decimal mark, if the user states it.
        semicolons: Whether cells are set off as they are where 1.234 is a whole number.
        percentages: Whether 95% may be read as 0.95.
    """

    decimal: str | None = None
    semicolons: bool = False
    percentages: bool = True


def as_numbers(
    cells: pl.DataFrame, form: NumberFormat, *, gaps: bool = False
) -> NDArray[np.floating]:
    """Rows by columns. A missing value is refused or, with ``gaps``, is NaN."""
    dtypes = set(cells.dtypes)
    if dtypes in ({pl.Float32()}, {pl.Float64()}):
        values = cells.to_numpy()
    elif all(dtype.is_numeric() or dtype == pl.Boolean for dtype in dtypes):
        values = cells.cast(pl.Float64).to_numpy()
    else:
        values = _parsed(cells, form)
    if np.isnan(values.min()):
        _refuse_faults(cells, np.isnan(values), gaps)
    return values


def _refuse_faults(cells: pl.DataFrame, faults: NDArray[np.bool_], gaps: bool) -> None:
    texts = cells.select(pl.all().cast(pl.String).fill_null("").str.strip_chars())
    if gaps:
        faults = faults & ~texts.select(pl.all().str.contains(MISSING)).to_numpy()
    if faults.any():
        row, at = np.argwhere(faults)[0].tolist()
        cell = texts.item(row, at)
        reason = f"{cell[:60]!r} is not a number"
        if is_missing(cell):
            reason = "a number is missing, and no row is dropped unasked"
        elif cell.endswith("%"):
            reason = f"{cell!r} may mean {cell[:-1]} or a hundredth of that; write it without %"
        raise InputError(reason, row=row, column=cells.columns[at])


def _parsed(cells: pl.DataFrame, form: NumberFormat) -> NDArray[np.float64]:
    """NaN where a cell is no number."""
    if set(cells.dtypes) != {pl.String()}:
        cells = pl.DataFrame(list(map(as_strings, cells)))
    if form.decimal != "," and not form.semicolons:
        plain = cells.cast(pl.Float64, strict=False).to_numpy()
        if not np.isnan(plain.min()):
            return plain
    text = pl.concat(cells.get_columns(), rechunk=True)  # One long column is quicker than many.
    if text.str.contains(r"[^0-9.,eE+-]").any():
        text = text.str.normalize("NFKC").str.strip_chars(' \t"').str.replace("\u2212", "-")
        text = text.str.replace_all(r"[ '\u2019](\d{3}\b|%)", "${1}")  # 1 234, 1'234 and 5 %
        text = text.str.to_lowercase().replace({"true": "1", "false": "0"})
        if form.percentages:
            text = text.str.replace("%$", "e-2")
    mark = form.decimal or _decimal_mark(text, form.semicolons)
    other = _OTHER_MARK[mark]
    if text.str.contains(other, literal=True).any():
        ungrouped = text.str.replace_all(other, "", literal=True)
        text = ungrouped.zip_with(text.str.contains(_grouped_by(other)), text)
    numbers = text.str.replace(mark, ".", literal=True).cast(pl.Float64, strict=False)
    return numbers.to_numpy().reshape(cells.width, -1).T


def _grouped_by(mark: str) -> str:
    """A pattern for a number whose thousands are set off by ``mark``."""
    return rf"^[+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{_OTHER_MARK[mark]}]\d*)?(e-2)?$"


def _decimal_mark(text: pl.Series, semicolons: bool) -> str:
    """The mark that some cell proves to be the decimal one, as 0,5 does and 1,234 does not."""
    for mark in ",.":
        last = text.filter(text.str.contains(rf"^[+-]?[\d.,]*[{mark}]\d+([eE][+-]?\d+)?$"))
        if not last.str.contains(_grouped_by(mark)).all():
            return mark
        if last.str.contains(rf"[{mark}]\d+[{mark}]").any():
            return _OTHER_MARK[mark]
    doubtful = text.filter(text.str.contains(_grouped_by(",")))
    if semicolons:
        doubtful.append(text.filter(text.str.contains(_grouped_by("."))))
    if len(doubtful):
        raise InputError(
            f"the mark in {doubtful[0]!r} may be decimal or may set off thousands. Give the "
            "decimal mark: `decimal=.` or `decimal=,`",
            column=text.name,
            option="decimal",
        )
    return "."


def holds_vectors(cells: pl.Series) -> bool:
    """Whether each cell holds a list, an object or a Spark vector."""
    if cells.dtype == pl.String:
        return bool(cells.head(1).str.contains(r"""^\s*(\{|\[\s*([-+.\d'"]|np\.))""").any())
    return cells.dtype.is_nested()


def as_vectors(cells: pl.Series, form: NumberFormat) -> tuple[NDArray[np.floating], list[str]]:
    """Rows by entries, of cells that `holds_vectors`, and the keys if they are objects."""
    name = cells.name
    if cells.dtype == pl.String:
        text = cells.str.replace_all(r"np\.float\d+", "").str.strip_chars()
        is_object = text[0].startswith("{")
        cells = _objects(text) if is_object else text.str.extract_all(r"""[^\s,;()\[\]'"]+""")
    if cells.dtype == pl.Struct:
        if set(cells.struct.fields) != {"type", "size", "indices", "values"}:
            return as_numbers(cells.struct.unnest(), form), cells.struct.fields
        if (cells.struct.field("type") == 0).any():
            reason = "a sparse vector is not read; apply Spark's vector_to_array"
            raise InputError(reason, column=name)
        cells = cells.struct.field("values")

    lengths = (cells.arr.len() if cells.dtype == pl.Array else cells.list.len()).fill_null(0)
    odd = (lengths != lengths[0]) | (lengths == 0)
    if odd.any():
        row = first_row(odd)
        reason = f"the row has {lengths[row]:,} outputs, where others have {lengths.max()!r}"
        raise InputError(reason, row=row, column=name)
    try:
        entries = as_numbers(cells.explode().to_frame(name), NumberFormat(decimal="."))
    except InputError as error:
        error.row = None if error.row is None else error.row // lengths[0]
        raise
    return entries.reshape(len(cells), -1), []


def _objects(cells: pl.Series) -> pl.Series:
    objects = []
    for row, cell in enumerate(cells):
        try:
            objects.append({str(k): float(v) for k, v in ast.literal_eval(cell).items()})
        except (AttributeError, SyntaxError, TypeError, ValueError):
            reason = f"{str(cell)[:60]!r} does not give a number for each class"
            raise InputError(reason, row=row, column=cells.name) from None
    return pl.DataFrame(objects, infer_schema_length=None).to_struct(cells.name)


def as_passes(cells: pl.Series, positive: str | None, *, gaps: bool) -> pl.Series:
    """1 for a pass and 0 for a failure. With ``positive``, every other value is a failure."""
    names = as_names(cells)
    numbers: dict[str, float | None] = {}
    for name in names_in(names):
        if is_missing(name):
            numbers[name] = None
        elif positive is not None:
            numbers[name] = float(folded(name) == folded(positive))
        elif name.lower() in (*_YES, *_NO):
            numbers[name] = float(name.lower() in _YES)
        else:
            reason = (
                f"{name[:60]!r} is neither a pass nor a failure. Name the value that counts as a "
                "pass with `positive=`, or give `metric=score` with `bounds=` to average numbers"
            )
            row = first_row(names == name)
            raise InputError(reason, row=row, column=cells.name, option="positive")
    passes = renamed(names, numbers, pl.Float32)
    if passes.has_nulls() and not gaps:
        reason = "a value is missing, and no row is dropped unasked"
        raise InputError(reason, row=first_row(passes.is_null()), column=cells.name)
    return passes


def as_flags(cells: pl.Series) -> pl.Series:
    """True for 1, true or yes; false for their opposites and for an empty cell."""
    try:
        return as_passes(cells, None, gaps=True).fill_null(0) == 1
    except InputError as error:
        reason = "each cell must be one of 1, 0, true, false, yes and no"
        raise InputError(reason, row=error.row, column=cells.name) from None
