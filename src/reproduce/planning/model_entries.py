"""What a user's entry inherits from a shipped model, and which models a run leaves out."""

import re
from collections.abc import Mapping
from typing import Any

from reproduce.fetching.sources import STATE_FILE

Entry = Mapping[str, Any]


def inherited(shipped: Entry, own: Entry, datasets: Entry) -> dict[str, Any]:
    """The part of a shipped entry that still holds once the user's ``own`` is laid over it."""
    if (kind := _kind(own)) not in (None, _kind(shipped)):
        keys = ["title", "figures"]
        if kind != "predictions":
            keys += ["least_accuracy", "accuracy_source"]
        kept = {key: shipped[key] for key in keys if key in shipped}
        dataset = shipped.get("published", shipped).get("dataset")
        if kind == "network":
            return kept | {"dataset": dataset}
        data_title = shipped.get("data_title") or datasets.get(dataset, {}).get("title")
        return kept | {"data_title": data_title}
    kept = dict(shipped)
    if own.get("weights", shipped.get("weights")) == shipped.get("weights"):
        return kept
    outdated = {"caveat", "revision", "weights_megabytes"}
    if _is_file(own["weights"]):
        if "training" not in own:
            outdated.add("training")
        same_family = own.get("family") in (None, shipped.get("family"))
        on_folder = "weights" in shipped and not _is_file(shipped["weights"])
        if same_family and on_folder and "base" not in own:
            kept["base"] = shipped["weights"]
            outdated -= {"revision", "weights_megabytes"}
    if "base" not in kept:  # Another model has other names for its layers and settings.
        for section, key in (("training", "frozen"), ("options", "arguments")):
            if "weights" in shipped and key in kept.get(section, {}):
                kept[section] = {k: v for k, v in kept[section].items() if k != key}
    return {key: value for key, value in kept.items() if key not in outdated}


def _kind(entry: Entry) -> str | None:
    kinds = {"predictions": "predictions", "published": "published"}
    kinds |= dict.fromkeys(("family", "weights", "training"), "network")
    return next((kind for key, kind in kinds.items() if entry.get(key) is not None), None)


def _is_file(weights: object) -> bool:
    return bool(re.fullmatch(STATE_FILE, str(weights)))


def is_left_out(model: Entry, settings: Entry) -> bool:
    return model.get("published", model).get("dataset") in settings["skip"]
