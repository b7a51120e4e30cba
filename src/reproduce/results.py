"""Result files that record their making: the seed, the confidence, the versions and the commit."""

from __future__ import annotations

import json
import platform
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reproduce.files import atomic, read_json, write_json

if TYPE_CHECKING:
    import numpy as np

_KEY = "provenance"
_CHECKOUT = Path(__file__).parents[2]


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
    commits: list[str]

    @classmethod
    def of(cls, paths: Iterable[Path]) -> Provenance:
        return cls.joined(map(_stored, paths))

    @classmethod
    def joined(cls, records: Iterable[Mapping[str, Any]]) -> Provenance:
        found: dict[str, list[Any]] = {field.name: [] for field in fields(cls)}
        for record in records:
            for name, values in found.items():
                values += (value for value in record.get(name, []) if value not in values)
        return cls(**found)

    def __str__(self) -> str:
        seeds = ", ".join(map(str, self.seeds))
        levels = " and ".join(f"{100 * level:.10g}%" for level in self.confidences)
        commits = " and ".join(self.commits)
        parts = [
            seeds and f"Seed{'s' * (len(self.seeds) > 1)} {seeds}.",
            levels and f"Each bound holds with {levels} confidence.",
            f"Computed with {', '.join(self.versions) or 'versions that were not recorded'}.",
            commits and f"The code is that of commit {commits}.",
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
        _commits(),
    )
    return asdict(record)


def _commits() -> list[str]:
    """The checkout's commit, if it has one. Only a running job asks, so a commit reruns nothing."""
    if not (_CHECKOUT / ".git").exists() or not shutil.which("git"):
        return []

    def git(*arguments: str) -> str:
        command = ["git", "--no-optional-locks", *arguments]
        return subprocess.run(command, cwd=_CHECKOUT, capture_output=True, text=True).stdout.strip()

    commit = git("rev-parse", "--short", "--verify", "HEAD")
    if not commit:
        return []
    is_edited = git("status", "--porcelain", "--", "src", "workflow", "Snakefile")
    return [f"{commit} with uncommitted edits" if is_edited else commit]


def _stored(path: Path) -> Mapping[str, Any]:
    """Results of version 0.1 recorded at most their confidence."""
    if path.suffix == ".parquet":
        import polars as pl

        return json.loads(pl.read_parquet_metadata(path).get(_KEY, "{}"))
    result = read_json(path)
    if _KEY in result:
        return result[_KEY]
    return {"confidences": [result["confidence"]]} if "confidence" in result else {}
