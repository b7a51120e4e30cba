"""Labelled examples, and the Parquet file that carries them from a data set to a model."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from math import prod
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import ArrayLike, NDArray

Kind = Literal["pixels", "features", "encoded", "text"]

# Small groups let a shard read its own rows and little else.
ROWS_PER_GROUP = 500


@dataclass(frozen=True)
class Examples:
    """Inputs with their labels, which index ``classes``.

    ``kind`` says what ``inputs`` holds:

    - ``"pixels"``: a uint8 array, n x height x width x channels;
    - ``"features"``: a float32 array, n x d;
    - ``"encoded"``: a list of JPEG or PNG files, as bytes;
    - ``"text"``: a list of ``(text,)`` or ``(premise, hypothesis)`` tuples.

    ``clusters`` is given if rows are not independent: those that belong together share a number.
    """

    kind: Kind
    inputs: Any
    labels: NDArray[np.int64]
    classes: tuple[str, ...]
    clusters: NDArray[np.int64] | None = None

    def __post_init__(self) -> None:
        if len(self.inputs) != len(self.labels):
            raise ValueError(f"there are {len(self.inputs)} inputs and {len(self.labels)} labels")
        unknown = self.labels[(self.labels < 0) | (self.labels >= len(self.classes))]
        if unknown.size:
            raise ValueError(f"label {unknown[0]} is not one of the {len(self.classes)} classes")

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: ArrayLike | slice) -> "Examples":
        """The examples at ``rows``: a slice, a list of positions or a mask."""
        positions = np.arange(len(self))[rows if isinstance(rows, slice) else np.asarray(rows)]
        whole = isinstance(self.inputs, np.ndarray)
        inputs = self.inputs[positions] if whole else [self.inputs[row] for row in positions]
        clusters = None if self.clusters is None else self.clusters[positions]
        return replace(self, inputs=inputs, labels=self.labels[positions], clusters=clusters)

    def digest(self) -> str:
        """A hash of the contents. A file's bytes also depend on the version of its writer."""
        digest = hashlib.sha256(json.dumps([self.kind, self.classes]).encode())
        digest.update(self.labels.tobytes())
        for item in self.inputs:
            content = json.dumps(item).encode() if self.kind == "text" else bytes(item)
            digest.update(hashlib.sha256(content).digest())
        return digest.hexdigest()


def write_examples(path: Path, batches: Examples | Iterable[Examples]) -> int:
    """Write examples, holding one batch in memory at a time, and return how many there were."""
    remaining = iter([batches] if isinstance(batches, Examples) else batches)
    first = next(remaining, None)
    if first is None or not len(first):
        raise ValueError("there are no examples")
    shape = first.inputs.shape[1:] if isinstance(first.inputs, np.ndarray) else ()
    header = json.dumps({"kind": first.kind, "shape": shape, "classes": first.classes})
    schema = _to_table(first.take(slice(1))).schema.with_metadata({"examples": header})
    count = 0
    with pq.ParquetWriter(path, schema, use_dictionary=False, write_statistics=False) as writer:
        for batch in chain([first], remaining):
            writer.write_table(_to_table(batch), row_group_size=ROWS_PER_GROUP)
            count += len(batch)
    return count


def count_examples(path: Path) -> int:
    """The number of examples in a prepared split, without reading them."""
    return int(pq.read_metadata(path).num_rows)


def read_examples(path: Path, rows: slice | None = None) -> Examples:
    """Read a prepared split, or only its consecutive ``rows``."""
    with pq.ParquetFile(path) as file:
        header = json.loads(file.schema_arrow.metadata[b"examples"])
        start, stop, step = (rows or slice(None)).indices(file.metadata.num_rows)
        if step != 1:
            raise ValueError(f"rows must be consecutive, but the slice has step {step}")
        columns: dict[str, list[Any]] = {name: [] for name in file.schema_arrow.names}
        offset = 0
        for group in range(file.num_row_groups):
            size = file.metadata.row_group(group).num_rows
            first, last = max(start - offset, 0), min(stop - offset, size)
            offset += size
            if first < last:
                table = file.read_row_group(group, use_threads=False).slice(first, last - first)
                for name, values in table.to_pydict().items():
                    columns[name] += values

    inputs: Any = columns["input"]
    kind = header["kind"]
    if kind == "pixels":
        inputs = np.frombuffer(bytearray().join(inputs), np.uint8).reshape(-1, *header["shape"])
    elif kind == "features":
        inputs = np.array(inputs, np.float32).reshape(-1, *header["shape"])
    elif kind == "text":
        inputs = [tuple(texts) for texts in inputs]
    labels = np.array(columns["label"], np.int64)
    clusters = np.array(columns["cluster"], np.int64) if "cluster" in columns else None
    return Examples(kind, inputs, labels, tuple(header["classes"]), clusters)


def _to_table(examples: Examples) -> pa.Table:
    inputs = examples.inputs
    if examples.kind == "pixels":
        image = pa.binary(prod(inputs.shape[1:]))
        column = pa.array([pixels.tobytes() for pixels in inputs], image)
    elif examples.kind == "features":
        column = pa.array(list(inputs), pa.list_(pa.float32()))
    elif examples.kind == "text":
        column = pa.array(inputs, pa.list_(pa.string()))
    else:
        column = pa.array(inputs, pa.large_binary())
    table = {"input": column, "label": pa.array(examples.labels, pa.int64())}
    return pa.table(table if examples.clusters is None else table | {"cluster": examples.clusters})
