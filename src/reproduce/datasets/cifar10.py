"""CIFAR-10, from the publisher's binary batches or Hugging Face's Parquet files."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image

from reproduce.datasets.examples import Examples
from reproduce.datasets.request import Request, keep_classes
from reproduce.job import JobError, progress

CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
RECORD_BYTES = 1 + 3 * 32 * 32


def read(request: Request, classes: Sequence[str] | None = None) -> Examples:
    folder = request.folders[0]
    if batches := sorted(folder.glob("data_batch_*.bin" if request.training else "test_batch.bin")):
        images = _read_binary(batches)
    elif shards := sorted(folder.glob(f"{request.split}-*.parquet")):
        images = _read_parquet(shards)
    else:
        raise JobError(f"{folder} holds no binary batch or Parquet file of split {request.split}")
    images = keep_classes(images, classes)
    if request.training and "train" in request.rows:
        images = _first_of_each_class(images, -(-request.rows["train"] // len(images.classes)))
    images = request.draw(images)
    return _decode(images) if images.kind == "encoded" else images


def _read_binary(paths: Sequence[Path]) -> Examples:
    """A record is a label byte, then the red, green and blue planes, each row by row."""
    records = np.concatenate([np.fromfile(path, np.uint8) for path in paths])
    records = records.reshape(-1, RECORD_BYTES)
    images = records[:, 1:].reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
    return Examples("pixels", images, records[:, 0].astype(np.int64), CLASSES)


def _read_parquet(paths: Sequence[Path]) -> Examples:
    table = pa.concat_tables(pq.ParquetFile(path).read() for path in paths).flatten()
    labels = np.array(table["label"].to_pylist(), np.int64)
    return Examples("encoded", table["img.bytes"].to_pylist(), labels, CLASSES)


def _first_of_each_class(images: Examples, count: int) -> Examples:
    """Class by class, so that the full set and a mirror's part of it give the very same rows."""
    rows = [np.flatnonzero(images.labels == label)[:count] for label in range(len(images.classes))]
    return images.take(np.concatenate(rows))


def _decode(images: Examples) -> Examples:
    pixels = np.empty((len(images), 32, 32, 3), np.uint8)
    for row, png in enumerate(progress(images.inputs, "Decoding CIFAR-10")):
        pixels[row] = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    return Examples("pixels", pixels, images.labels, images.classes)
