"""SNLI, from the publisher's JSON lines or Hugging Face's Parquet files."""

import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from reproduce.datasets.examples import Examples
from reproduce.datasets.request import Request
from reproduce.job import JobError

CLASSES = ("entailment", "neutral", "contradiction")
# Pairs on which no three of the five annotators agreed.
UNLABELLED = -1
CODES = {"-": UNLABELLED} | {name: code for code, name in enumerate(CLASSES)}

Row = tuple[str, str, int]


def read(request: Request) -> Examples:
    folder = request.folders[0]
    if (lines := folder / f"snli_1.0_{request.split}.jsonl").exists():
        rows = _read_json_lines(lines)
    elif shards := sorted(folder.glob(f"{request.split}-*.parquet")):
        rows = [row for shard in shards for row in _read_parquet(shard)]
    else:
        raise JobError(f"{folder} holds no JSON lines or Parquet file of split {request.split}")
    labelled = [row for row in rows if row[2] != UNLABELLED]
    print(f"Left out {len(rows) - len(labelled):,} of {len(rows):,} pairs, which have no label")
    labels = np.array([row[2] for row in labelled], np.int64)
    _, premises = np.unique([row[0] for row in labelled], return_inverse=True)
    return request.draw(Examples("text", [row[:2] for row in labelled], labels, CLASSES, premises))


def _read_json_lines(path: Path) -> list[Row]:
    pairs = map(json.loads, path.read_bytes().splitlines())
    return [(pair["sentence1"], pair["sentence2"], CODES[pair["gold_label"]]) for pair in pairs]


def _read_parquet(path: Path) -> list[Row]:
    pairs = pq.ParquetFile(path).read().to_pylist()
    return [(pair["premise"], pair["hypothesis"], pair["label"]) for pair in pairs]
