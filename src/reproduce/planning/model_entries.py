"""What a user's entry inherits from a shipped model, and which models a run leaves out."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reproduce.fetching.sources import SOURCES_FILE, read_sources

Entry = Mapping[str, Any]


def is_left_out(model: Entry, settings: Entry) -> bool:
    """Its data set is skipped, or it is `optional` and nobody has supplied its images."""
    if model.get("published", model).get("dataset") in settings["skip"]:
        return True
    if not model.get("optional"):
        return False
    table = read_sources(settings.get("sources_file") or SOURCES_FILE)
    sources = [table[name] for name in settings["datasets"][model["dataset"]]["sources"]]
    mirror = Path(settings["mirror"]) if settings["mirror"] else None
    return any(
        source.setting and not (source.given(settings) or source.mirrored_copy(mirror))
        for source in sources
    )
