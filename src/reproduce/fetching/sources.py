"""The table of data sources, and where each source's files already lie on this machine."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from reproduce.job import JobError

SOURCES_FILE = Path(__file__).parents[3] / "data/sources.yaml"
# Within the raw folder. A source and its sample share it, so a file is downloaded once.
DOWNLOADS = "downloads"
# A network's whole state, as opposed to a folder in the hub's layout.
STATE_FILE = r".*\.(safetensors|pt|pth)(\.tar)?"
# `owner/model`. Any other value of a model's `weights` or `base` is the user's own path.
HUB_NAME = rf"(?!{STATE_FILE}$)[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*"


@dataclass(frozen=True)
class Source:
    """One entry of the table.

    ``files`` maps the publisher's file names to checksums; each is served under any of
    ``addresses``. ``members`` are the files wanted from a source that is one archive. ``copies``
    are other sets of files that serve as well, if the mirror's ``folder`` holds one whole.
    ``checksums`` has those that are known of such files.
    A source with a ``setting`` cannot be downloaded: the user gives ``imagenet.<setting>``.
    """

    title: str
    publisher: str
    page: str
    terms: str
    folder: str
    addresses: list[str] = field(default_factory=list)
    files: dict[str, str | None] = field(default_factory=dict)
    members: list[str] = field(default_factory=list)
    copies: list[list[str]] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    setting: str | None = None
    megabytes: float | None = None

    def urls(self, name: str) -> list[str]:
        return [address + name for address in self.addresses]

    def given(self, settings: Mapping[str, Any]) -> Path | None:
        """The user's own folder or archive for this source."""
        path = self.setting and settings["imagenet"].get(self.setting)
        return Path(path).expanduser().absolute() if path else None

    def mirrored_copy(self, mirror: Path | None) -> list[Path]:
        """The first of ``copies`` that the mirror holds whole, or no files."""
        if mirror is None:
            return []
        copies = ([mirror / self.folder / name for name in names] for names in self.copies)
        return next((paths for paths in copies if all(path.exists() for path in paths)), [])

    def mirrored_file(self, name: str, mirror: Path | None) -> Path | None:
        """The publisher's file ``name``, if the mirror holds it."""
        if mirror is None or not (mirror / self.folder / name).is_file():
            return None
        return mirror / self.folder / name


def raw_folder(settings: Mapping[str, Any]) -> Path:
    """All scales share one, but no other run may take a rehearsal's samples for real data."""
    return Path("data/rehearsal/raw" if settings["scale"] == "rehearsal" else "data/raw")


def read_sources(path: str | Path | None = None) -> dict[str, Source]:
    """The shipped table, with the entries of the table at ``path`` laid over it."""
    return _read_table(SOURCES_FILE) | (_read_table(path) if path else {})


def _read_table(path: str | Path) -> dict[str, Source]:
    try:
        table = yaml.load(Path(path).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return {name: Source(**entry) for name, entry in table.items()}
    except (OSError, yaml.YAMLError, AttributeError, TypeError) as error:
        raise JobError(f"{path} is not a table of sources: {error}") from None


def hub_name(model: Mapping[str, Any]) -> str | None:
    """The model of the hub that an entry builds on, if any."""
    name = model.get("base", model.get("weights", ""))
    return name if re.fullmatch(HUB_NAME, name) else None


def sources_by_dataset(settings: Mapping[str, Any]) -> dict[str, set[str]]:
    """The sources of each data set, with those of the published outputs on it."""
    published = [
        model["published"] for model in settings["models"].values() if "published" in model
    ]
    found: dict[str, set[str]] = {}
    for name, entry in [
        *settings["datasets"].items(),
        *settings["experiments"].get("natural_shifts", {}).items(),
        *((outputs["dataset"], outputs) for outputs in published),
    ]:
        found.setdefault(name, set()).update(entry["sources"])
    return found
