"""Cells as numbers. An error's row counts within the batch."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.classes import MISSING, as_names, folded, is_missing, names_in

_YES = ("1", "t", "yes", "y", "pass", "passed", "correct")
_NO = ("0", "f", "no", "n", "fail", "failed", "incorrect")
_OTHER_MARK = {".": ",", ",": "."}
_SPARK_VECTOR = {"type", "size", "indices", "values"}


@dataclass(frozen=True)
class NumberFormat:
    """How a table writes its numbers.

    Attributes:
        decimal: The decimal mark, if the user states it.
        semicolons: See `Table`.
        percentages: Whether 95% may be read as 0.95.
    """

    decimal: str | None = None
    semicolons: bool = False
    percentages: bool = True


def as_numbers(
    columns: Sequence[pl.Series], form: NumberFormat, *, gaps: bool = False
) -> NDArray[np.floating]:
    """Rows by columns. A missing value is refused or, with ``gaps``, is NaN."""
    frame = pl.DataFrame([cells if _is_number(cells) else _as_text(cells) for cells in columns])
    dtypes = set(frame.dtypes)
    if pl.String in dtypes and (form.decimal == "," or form.semicolons):
        values = _parsed_columns(frame, form)
    else:
        plain = frame if dtypes == {pl.Float32()} else frame.cast(pl.Float64, strict=False)
        values = plain.to_numpy()
        if pl.String in dtypes and np.isnan(values.min()):
            values = _parsed_columns(frame, form)
    if np.isnan(values.min()):
        _refuse_faults(columns, np.isnan(values), gaps)
    return values


def _is_number(cells: pl.Series) -> bool:
    return cells.dtype.is_numeric() or cells.dtype == pl.Boolean


def _parsed_columns(frame: pl.DataFrame, form: NumberFormat) -> NDArray[np.float64]:
    """One long column is far quicker to parse than a thousand short ones."""
    try:
        numbers = _parsed(pl.concat([cells.cast(pl.String) for cells in frame]), form)
    except InputError as error:
        at, error.row = divmod(error.row or 0, len(frame))
        error.column = frame.columns[at]
        raise
    return numbers.to_numpy().reshape(frame.width, -1).T


def _as_text(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration):
        raise InputError("expected one number in each row", column=cells.name)
    return cells if cells.dtype == pl.String else cells.cast(pl.String)


def _refuse_faults(columns: Sequence[pl.Series], faults: NDArray[np.bool_], gaps: bool) -> None:
    if gaps:
        texts = [_as_text(cells).fill_null("").str.strip_chars() for cells in columns]
        faults = faults & ~np.column_stack([text.str.contains(MISSING) for text in texts])
    if faults.any():
        row, at = np.argwhere(faults)[0].tolist()
        cell = str(columns[at][row] or "").strip()
        reason = f"{cell[:60]!r} is not a number"
        if is_missing(cell):
            reason = "a number is missing, and no row is dropped unasked"
        elif cell.endswith("%"):
            reason = f"{cell!r} may mean {cell[:-1]} or a hundredth of that; write it without %"
        raise InputError(reason, row=row, column=columns[at].name)


def _parsed(text: pl.Series, form: NumberFormat) -> pl.Series:
    """Null where a cell is no number."""
    if text.str.contains(r"[^0-9.,eE+-]").any():
        text = text.str.normalize("NFKC").str.strip_chars().str.replace("\u2212", "-")
        text = text.str.replace_all(r"[ '\u2019](\d{3}\b|%)", "${1}")  # 1 234, 1'234 and 5 %
        text = text.str.to_lowercase().replace({"true": "1", "false": "0"})
        if form.percentages:
            text = text.str.replace("%$", "e-2")
    mark = form.decimal or _decimal_mark(text, form.semicolons)
    other = _OTHER_MARK[mark]
    if text.str.contains(other, literal=True).any():
        ungrouped = text.str.replace_all(other, "", literal=True)
        text = ungrouped.zip_with(text.str.contains(_grouped_by(other)), text)
    if mark == ",":
        text = text.str.replace(",", ".", literal=True)
    return text.cast(pl.Float64, strict=False)


def _grouped_by(mark: str) -> str:
    """A pattern for a number whose thousands are set off by ``mark``."""
    return rf"^[+-]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{_OTHER_MARK[mark]}]\d*)?(e-2)?$"


def _decimal_mark(text: pl.Series, semicolons: bool) -> str:
    """The mark that some cell proves to be the decimal one, as 0,5 does and 1,234 does not."""
    for mark in ",.":
        other = _OTHER_MARK[mark]
        decimals = rf"^[+-]?(0?[{mark}]\d|\d{{4,}}[{mark}]\d|\d+[{mark}](\d\d?|\d{{4,}})(\D|$))"
        grouped = rf"[{other}]\d{{3}}([{mark}]\d|[{other}]\d{{3}})"
        if text.str.contains(f"{decimals}|{grouped}").any():
            return mark
    doubtful = text.str.contains(_grouped_by(","))
    if semicolons:
        doubtful |= text.str.contains(_grouped_by("."))
    if doubtful.any():
        row = first_row(doubtful)
        raise InputError(
            f"the mark in {text[row]!r} may be decimal or may set off thousands. Give the decimal "
            "mark: `decimal=.` or `decimal=,`",
            row=row,
            option="decimal",
        )
    return "."


def holds_many(cells: pl.Series) -> bool:
    """Whether each cell holds a list, an object or a Spark vector."""
    if cells.dtype == pl.String:
        return bool(cells.head(1).str.contains(r"""^\s*(\{|\[\s*([-+.\d'"]|np\.))""").any())
    return cells.dtype.is_nested()


def as_vectors(cells: pl.Series, form: NumberFormat) -> tuple[NDArray[np.floating], list[str]]:
    """Rows by entries, of cells that `holds_many`, and the keys if they are objects."""
    if cells.dtype == pl.String and cells[0].lstrip().startswith("{"):
        cells = _objects(cells)
    elif cells.dtype == pl.String:
        cells = cells.str.replace_all(r"np\.float\d+", "").str.extract_all(r"""[^\s,;()\[\]'"]+""")
    if cells.dtype == pl.Struct and set(cells.struct.fields) != _SPARK_VECTOR:
        fields = cells.struct.unnest().get_columns()
        return as_numbers(fields, form), cells.struct.fields
    if cells.dtype == pl.Struct:
        sparse = cells.struct.field("type") == 0
        if sparse.any():
            reason = "a sparse vector is not read; apply Spark's vector_to_array"
            raise InputError(reason, row=first_row(sparse), column=cells.name)
        cells = cells.struct.field("values").alias(cells.name)

    lists = cells.arr.to_list() if cells.dtype == pl.Array else cells
    lengths = lists.list.len().fill_null(0)
    odd = (lengths != lengths[0]) | (lengths == 0)
    if odd.any():
        row = first_row(odd)
        reason = f"the row has {lengths[row]:,} outputs, where others have {lengths.max()!r}"
        raise InputError(reason, row=row, column=cells.name)
    try:
        entries = as_numbers([lists.list.explode()], NumberFormat(decimal="."))
    except InputError as error:
        error.row = None if error.row is None else error.row // lengths[0]
        raise
    return entries.reshape(len(cells), -1), []


def _objects(cells: pl.Series) -> pl.Series:
    objects = []
    for row, cell in enumerate(cells):
        try:
            objects.append({str(k): float(v) for k, v in ast.literal_eval(cell.strip()).items()})
        except (AttributeError, SyntaxError, TypeError, ValueError):
            reason = f"{str(cell)[:60]!r} does not give a number for each class"
            raise InputError(reason, row=row, column=cells.name) from None
    return pl.DataFrame(objects, infer_schema_length=None).to_struct(cells.name)


def as_passes(cells: pl.Series, positive: str | None, *, gaps: bool) -> pl.Series:
    """1 for a pass and 0 for a failure. With ``positive``, every other value is a failure."""
    names = as_names(cells)
    numbers: dict[str, float | None] = {}
    for name in names_in(names):
        if is_missing(name) and gaps:
            numbers[name] = None
        elif positive is not None and not is_missing(name):
            numbers[name] = float(folded(name) == folded(positive))
        elif name.lower() in (*_YES, *_NO):
            numbers[name] = float(name.lower() in _YES)
        else:
            reason = (
                f"{name[:60]!r} is neither a pass nor a failure. Name the value that counts as a "
                "pass with `positive=`, or give `metric=score` with `bounds=` to average numbers"
            )
            if is_missing(name):
                reason = "a value is missing, and no row is dropped unasked"
            option = None if is_missing(name) else "positive"
            row = first_row(names == name)
            raise InputError(reason, row=row, column=cells.name, option=option)
    return names.cast(pl.String).replace_strict(numbers, return_dtype=pl.Float32)


def as_flags(cells: pl.Series) -> pl.Series:
    """True for 1, true or yes; false for their opposites and for an empty cell."""
    names = as_names(cells)
    for name in names_in(names):
        if name.lower() not in (*_YES, *_NO) and not is_missing(name):
            reason = f"{name[:60]!r} is not one of 1, 0, true, false, yes and no"
            raise InputError(reason, row=first_row(names == name), column=cells.name)
    return names.is_in([name for name in names_in(names) if name.lower() in _YES])
