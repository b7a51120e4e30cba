"""Each training of a model keeps a folder of its own, named by all that determines its weights.

No rule has these folders as outputs, so Snakemake never deletes them, and other settings, data or
code lead to another folder. What the rule ``train_model`` outputs is a copy.
"""

import hashlib
import json
import shutil
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from reproduce.files import atomic, read_json, write_json

WEIGHTS = "weights.safetensors"
HISTORY = "history.json"
CHECKPOINT = "checkpoint.safetensors"
RECORD = "training.json"
# Stands for the code of that version, which wrote its files straight into the model's folder.
VERSION_0_2 = "0.2.0"

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Training:
    """``inputs`` is a hash of the examples and the starting weights, and ``code`` of the code."""

    settings: Settings
    inputs: str
    code: str

    def folder(self, model: Path) -> Path:
        return model / fingerprint(asdict(self))[:12]

    def begin(self, model: Path) -> None:
        record = self.folder(model) / RECORD
        if not record.exists():
            write_json(record, asdict(self) | {"begun": datetime.now(UTC).isoformat()})


def fingerprint(settings: Any, paths: Iterable[Path] = ()) -> str:
    """A hash of JSON settings and of the contents of files and folders."""
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
    for path in paths:
        for file in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            if file.is_file():
                digest.update(_sha256(file))
    return digest.hexdigest()


def has_weights(folder: Path) -> bool:
    """Finished or not. A training that failed before its first checkpoint has none."""
    return (folder / WEIGHTS).exists() or (folder / CHECKPOINT).exists()


def code_to_keep(model: Path, settings: Settings, code: str) -> str:
    """The code of the last training with these settings, unless today's ``code`` has made one."""
    records = [read_json(path) for path in model.glob(f"*/{RECORD}") if has_weights(path.parent)]
    records.sort(key=lambda record: record["begun"])
    codes = [record["code"] for record in records if record["settings"] == settings]
    if codes:
        return code if code in codes else codes[-1]
    if _record_of_version_0_2(model, settings) or (model / CHECKPOINT).exists():
        return VERSION_0_2
    return code


def has_unusable_weights(model: Path, settings: Settings) -> bool:
    """An earlier version left weights, and nothing shows that these settings made them."""
    return (model / WEIGHTS).exists() and not _record_of_version_0_2(model, settings)


def adopt_weights(model: Path, training: Training, sources: Sequence[Path]) -> None:
    """Copy the weights of version 0.2, if Snakemake recorded the same settings and input files."""
    record = _record_of_version_0_2(model, training.settings)
    if not record or not all(_was_input(path, record) for path in sources):
        return
    training.begin(model)
    history = read_json(model / HISTORY) if (model / HISTORY).exists() else []
    write_json(training.folder(model) / HISTORY, history)
    copy(model / WEIGHTS, training.folder(model) / WEIGHTS)


def adopt_checkpoint(model: Path, training: Training, sources: Sequence[Path], key: str) -> None:
    """Copy the checkpoint of version 0.2, if its ``key`` is that of these settings and files."""
    settings = [training.settings[name] for name in ("family", "options", "training", "seed")]
    stamp = Path(f"data/.stamps/torch+models.train+models.families.{settings[0]}")
    examples, *starting_weights = sources
    if key == fingerprint(settings, [examples, stamp, *starting_weights]):
        training.begin(model)
        copy(model / CHECKPOINT, training.folder(model) / CHECKPOINT)


def copy(source: Path, target: Path) -> None:
    with atomic(target) as temporary:
        shutil.copyfile(source, temporary)


def _record_of_version_0_2(model: Path, settings: Settings) -> dict[str, Any]:
    """What Snakemake recorded of the job that wrote the weights, if it had these settings."""
    name = urlsafe_b64encode(str(model / WEIGHTS).encode()).decode()
    path = Path(".snakemake/metadata", name)
    record: dict[str, Any] = read_json(path) if (model / WEIGHTS).exists() and path.exists() else {}
    params = repr(json.dumps(settings, sort_keys=True))
    return record if params in (record.get("params") or []) else {}


def _was_input(path: Path, record: Mapping[str, Any]) -> bool:
    if path.is_dir():
        return str(path) in record["input"]
    return bool(record["input_checksums"].get(str(path)) == f"sha256:{_sha256(path).hex()}")


def _sha256(file: Path) -> bytes:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()
