"""The columns that say how the rows were sampled: groups, segments, clusters and weights."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import first_row
from shiftcert.evaluation.cells import NumberFormat, as_numbers
from shiftcert.evaluation.classes import as_categories, as_strings, natural_order

MOST_GROUPS = 1_000
_EMPTY = "(empty)"
_CROSS = " × "


def as_text(cells: pl.Series) -> pl.Series:
    """One spelling for 1 and 1.0, and for True and true. 007 is not 7, and an empty cell is ""."""
    if cells.dtype.is_integer():
        return as_strings(cells)
    if cells.dtype == pl.Binary:
        cells = cells.bin.encode("hex")
    text = as_strings(cells).str.strip_chars().str.strip_suffix(".0")
    return text.replace({"True": "true", "TRUE": "true", "False": "false", "FALSE": "false"})


def as_identifiers(cells: pl.Series, role: str) -> pl.Series:
    """Text that tells rows or clusters apart, so none may be missing."""
    text = as_text(cells)
    missing = text.is_in(["", "NA", "NaN", "nan", "<NA>", "null", "NULL", "#N/A"])
    if missing.any():
        raise InputError(f"the row has no {role}", row=first_row(missing), column=cells.name)
    return text


def cluster_keys(cells: pl.Series) -> pl.Series:
    """A hash takes 8 bytes however long the name. A collision would only join two clusters."""
    return as_identifiers(cells, "cluster").hash()


def cluster_codes(keys: pl.Series) -> pl.Series:
    """Numbers from 0, in the order in which the clusters first appear."""
    distinct = keys.unique(maintain_order=True)
    return keys.replace_strict(distinct, pl.int_range(len(distinct), dtype=pl.UInt32, eager=True))


def group_values(cells: pl.Series) -> pl.Series:
    """Cells as categories, before `crossed` gives them their names."""
    values = as_categories(cells, lambda texts: as_text(texts).str.normalize("NFC"))
    if values.n_unique() > MOST_GROUPS:
        reason = f"it has more values than the limit of {MOST_GROUPS:,} groups or segments"
        raise InputError(reason, column=cells.name)
    return values


def crossed(columns: Sequence[pl.Series], option: str) -> pl.Series:
    """The combinations of `group_values` that occur, as an Enum. No two share a name."""
    values = pl.DataFrame({str(at): column for at, column in enumerate(columns)}).lazy()
    distinct = values.unique().head(MOST_GROUPS + 1).collect(engine="streaming")
    if len(distinct) > MOST_GROUPS:
        reason = f"`{option}=` makes more groups than the limit of {MOST_GROUPS:,}"
        raise InputError(reason, option=option)
    combinations = sorted(distinct.rows(), key=lambda row: [natural_order(value) for value in row])
    names = [_CROSS.join(map(_shown, combination)) for combination in combinations]
    table = pl.DataFrame(combinations, schema=distinct.schema, orient="row")
    table = table.with_columns(name=pl.Series(names, dtype=pl.Enum(names)))
    named = values.join(table.lazy(), on=distinct.columns, how="left", maintain_order="left")
    return named.select("name").collect(engine="streaming").to_series()


def _shown(value: str) -> str:
    if not value:
        return _EMPTY
    if value == _EMPTY or _CROSS.strip() in value or value[0] in "'\"":
        return repr(value)
    return value


def as_weights(cells: pl.Series, form: NumberFormat) -> pl.Series:
    weights = as_numbers(cells.to_frame(), form)[:, 0]
    wrong = (weights < 0) | np.isinf(weights)
    if wrong.any():
        reason = f"a weight must be finite and not negative, but is {weights[wrong][0]:g}"
        raise InputError(reason, row=first_row(wrong), column=cells.name)
    return pl.Series(cells.name, weights)


def rescaled(weights: pl.Series, column: str) -> pl.Series:
    """With 1 for the largest, so that no square or sum overflows or vanishes."""
    values = weights.cast(pl.Float64).to_numpy()
    if not values.any():
        raise InputError("every weight is 0", column=column)
    return pl.Series("weight", values / values.max())
