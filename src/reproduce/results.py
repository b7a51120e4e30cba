"""Result files that record what made them: the seed, the confidence and the versions."""

from __future__ import annotations

import json
import platform
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproduce.files import atomic, read_json, write_json

if TYPE_CHECKING:
    import numpy as np

_KEY = "provenance"


def write_result(
    path: Path, result: Mapping[str, Any], *, seed: int | None, confidence: float | None
) -> None:
    """Write JSON. The seed or confidence is None if the result does not depend on it."""
    write_json(path, {**result, _KEY: _record(seed, confidence)})


def write_points(
    path: Path, columns: Mapping[str, Any], *, seed: int | None, confidence: float | None
) -> None:
    """Write columns of equal length as Parquet."""
    # Not PyArrow, whose conversions load pandas and double the time of a small job.
    import polars as pl

    with atomic(path) as temporary:
        metadata = {_KEY: json.dumps(_record(seed, confidence))}
        pl.DataFrame(dict(columns)).write_parquet(temporary, metadata=metadata)


def read_points(path: Path) -> dict[str, np.ndarray]:
    import polars as pl

    return {column.name: column.to_numpy() for column in pl.read_parquet(path, glob=False)}


@dataclass(frozen=True)
class Provenance:
    """What some results record, each value once. It prints as a sentence."""

    seeds: list[int]
    confidences: list[float]
    versions: list[str]

    @classmethod
    def of(cls, paths: Iterable[Path]) -> Provenance:
        return cls.joined(map(_stored, paths))

    @classmethod
    def joined(cls, records: Iterable[Mapping[str, Any]]) -> Provenance:
        found: dict[str, list[Any]] = {"seeds": [], "confidences": [], "versions": []}
        for record in records:
            for name, values in found.items():
                values += (value for value in record.get(name, []) if value not in values)
        return cls(**found)

    def __str__(self) -> str:
        seeds = ", ".join(map(str, self.seeds))
        levels = " and ".join(f"{100 * level:.10g}%" for level in self.confidences)
        parts = [
            seeds and f"Seed{'s' * (len(self.seeds) > 1)} {seeds}.",
            levels and f"Each bound holds with {levels} confidence.",
            f"Computed with {', '.join(self.versions) or 'versions that were not recorded'}.",
        ]
        return " ".join(filter(None, parts))


def _record(seed: int | None, confidence: float | None) -> dict[str, Any]:
    packages = ["numpy", "scipy", *(["torch", "gpytorch"] if "torch" in sys.modules else [])]
    used = [f"{name} {version(name)}" for name in packages]
    if library := sys.modules.get("shiftcert"):  # run from the checkout, so perhaps not installed
        used.insert(0, f"shiftcert {library.__version__}")
    record = Provenance(
        [] if seed is None else [seed],
        [] if confidence is None else [confidence],
        [f"Python {platform.python_version()}", *used],
    )
    return asdict(record)


def _stored(path: Path) -> Mapping[str, Any]:
    """Results of version 0.1 recorded at most their confidence."""
    if path.suffix == ".parquet":
        import polars as pl

        return json.loads(pl.read_parquet_metadata(path).get(_KEY, "{}"))
    result = read_json(path)
    if _KEY in result:
        return result[_KEY]
    return {"confidences": [result["confidence"]]} if "confidence" in result else {}
