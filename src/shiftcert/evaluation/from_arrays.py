"""Arrays are a table too: reduce them in batches, as a reader reduces a file."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from shiftcert.errors import InputError
from shiftcert.evaluation.arrays import as_column, as_numbers, as_rows, column_names
from shiftcert.evaluation.classes import CLASS_PREFIXES, Coding, code_labels, code_predictions
from shiftcert.evaluation.outputs import BATCH_CELLS, Batch, ClassColumns, reduce_outputs


def reduce_arrays(
    labels: Any, outputs: Mapping[str, Any], coding: Coding
) -> tuple[list[Batch], int]:
    """The batches, less the rows whose label is skipped, and the number of rows in all."""
    arrays = {name: as_rows(data, name) for name, data in outputs.items()}
    lengths = {name: len(array) for name, array in arrays.items()}
    coded = None
    if labels is not None:
        coded = code_labels(as_column(labels, "labels"), coding, required=True)
        lengths["labels"] = len(coded)
    if len(set(lengths.values())) > 1:
        counts = " but ".join(f"{length:,} {name}" for name, length in lengths.items())
        raise InputError(f"there are {counts}")
    n = max(lengths.values())
    kept = np.arange(n) if coded is None else np.flatnonzero(coded.is_not_null())
    if not len(kept):
        raise InputError("no row has a label")

    names = {kind: _class_names(outputs[kind], kind) for kind in CLASS_PREFIXES if kind in outputs}
    step = max(1, BATCH_CELLS // sum(array[0:1].size for array in arrays.values()))
    batches = []
    for start in range(0, len(kept), step):
        rows = kept[start : start + step]
        chosen = slice(start, start + step) if len(kept) == n else rows  # A slice is no copy.
        own = {name: array[chosen] for name, array in arrays.items()}
        try:
            batch = _reduced(None if coded is None else coded.gather(rows), own, names, coding)
        except InputError as error:
            error.row = None if error.row is None else int(rows[error.row])
            raise
        batch.columns["row"] = rows.astype(np.uint32)
        batches.append(batch)
    return batches, n


def _reduced(
    labels: pl.Series | None,
    arrays: Mapping[str, NDArray],
    names: Mapping[str, list[str]],
    coding: Coding,
) -> Batch:
    batch = Batch()
    for kind in names:
        values = as_numbers(arrays[kind], kind)
        outputs = ClassColumns(kind, values.reshape(len(values), -1), names[kind])
        batch = reduce_outputs(outputs, labels, coding, soft=True)
    for name, column in (("scores", "score"), ("top_score", "top_score")):
        if name in arrays:
            batch.columns[column] = as_numbers(as_column(arrays[name], name), name)
    if "predictions" in arrays:
        cells = as_column(arrays["predictions"], "predictions")
        batch.columns["predicted"], batch.decides = code_predictions(cells, coding), True
    if labels is not None:
        batch.columns["label"] = labels
    return batch


def _class_names(data: Any, kind: str) -> list[str]:
    """The classes that a frame's columns name, as ``dog`` or ``prob_dog``."""
    header = [str(name) for name in column_names(data) or [getattr(data, "name", "")]]
    names = [re.sub(f"(?i)^{CLASS_PREFIXES[kind]}", "", name) for name in header]
    numbered = [[f"{prefix}{k}" for k in range(len(header))] for prefix in ("", "column_")]
    if header in numbered or (len(header) == 1 and names == header):
        return []
    return names
