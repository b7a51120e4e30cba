"""The rehearsal: the settings of a run at paper scale, cut to a few rows and steps.

The cut does not depend on the device, so every node of a cluster plans the same jobs.
"""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from snakemake.utils import update_config

from reproduce.fetching.sources import Source, read_sources

Entry = Mapping[str, Any]

# Four steps, with a checkpoint between two epochs. The rate is so low that batches this small
# cannot wreck the network, whose logits would then overflow.
TRAINING = {"epochs": 2, "rows": 4, "batch_size": 2, "learning_rate": 1e-6}
BATCH_SIZE = 4
SHARDS = 2


def cut(settings: Entry, cuts: Entry) -> dict[str, Any]:
    """Apply ``cuts``, the contents of rehearsal.yaml. The key `paper` keeps what timing needs."""
    rehearsed = deepcopy(dict(settings))
    update_config(rehearsed, {section: cuts[section] for section in ("experiments", "gp")})
    sources = read_sources(settings.get("sources_file"))
    for name, dataset in rehearsed["datasets"].items():
        sample = cuts["samples"].get(name)
        if sample and _has_only_a_sample(dataset, sample, sources, settings):
            update_config(dataset, sample)
        dataset.pop("caveat", None)  # it tells of the rows at paper scale
        dataset["rows"] = _few_rows(dataset, cuts["rows"].get(name, cuts["rows"]["other"]))
    networks = {name: model for name, model in settings["models"].items() if "family" in model}
    for name, model in networks.items():
        rehearsed["models"][name] = _cut_network(model)
    rehearsed["paper"] = {
        name: _at_paper_scale(model, settings["datasets"][model["dataset"]])
        for name, model in networks.items()
    }
    return rehearsed


def _has_only_a_sample(
    dataset: Entry, sample: Entry, sources: Mapping[str, Source], settings: Entry
) -> bool:
    """Otherwise the rehearsal reads the real data, as `paper` will."""
    mirror = Path(settings["mirror"]) if settings["mirror"] else None

    def is_here(name: str) -> bool:
        source = sources[name]
        files = [source.mirrored_file(file, mirror) for file in source.files]
        return bool(
            source.given(settings) or source.mirrored_copy(mirror) or (files and all(files))
        )

    mirrored = all(sources[name].mirrored_copy(mirror) for name in sample["sources"])
    return mirrored and not all(map(is_here, dataset["sources"]))


def _few_rows(dataset: Entry, most: Mapping[str, int]) -> dict[str, int]:
    return {
        split: min(count, dataset["rows"].get(split, count))
        for split, count in most.items()
        if split in dataset["splits"]
    }


def _cut_network(model: Entry) -> dict[str, Any]:
    """No accuracy is asked of a network that took four steps."""
    brief = {key: value for key, value in model.items() if key != "least_accuracy"}
    if "training" in model:
        brief["training"] = model["training"] | TRAINING
    if "shards" in model:
        brief["shards"] = min(model["shards"], SHARDS)
    return brief | {"batch_size": BATCH_SIZE}


def _at_paper_scale(model: Entry, dataset: Entry) -> dict[str, Any]:
    predicted_splits = 2 if {"fig04", "fig11"} & set(model["figures"]) else 1
    return {
        "gpu": model.get("gpu", False),
        "training": model.get("training"),
        "training_rows": dataset["rows"].get("train", dataset.get("training_rows")),
        "batch_size": model.get("batch_size", 64),
        "predicted_rows": predicted_splits * dataset["rows"]["test"],
    }
