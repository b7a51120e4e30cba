"""Before any work: what the planned jobs lack and will download, and the ways on."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from reproduce.fetching.sources import (
    DOWNLOADS,
    hub_name,
    raw_folder,
    read_sources,
    sources_by_dataset,
)
from reproduce.planning.gpus import gpu_fault

Settings = Mapping[str, Any]
# A job's rule and its wildcards.
Job = tuple[str, Mapping[str, str]]

WAYS_ON = """Supply these, or go on with one of:
  --config scale=laptop  (published outputs and smaller models; no GPU)
  --config scale=demo    (minutes; no GPU and no download)"""


def problems(settings: Settings, jobs: Sequence[Job], gpu_python: str | None = None) -> list[str]:
    """One sentence or two for each thing that is lacking.

    ``gpu_python`` is the Python that is to use this machine's GPU.
    """
    found = _missing_imagenet(settings, jobs)
    if gpu_python and (fault := gpu_fault(gpu_python, settings["device"])):
        found.append(
            f"A GPU for device={settings['device']}: {fault}. The pinned torch needs compute "
            "capability 7.5 and driver 580 or later. Run on a cluster with --profile "
            "workflow/profiles/slurm, or very slowly with device=cpu."
        )
    return found


def message(problems: Sequence[str]) -> str:
    wrapper = textwrap.TextWrapper(100, "  - ", "    ", break_long_words=False)
    wrapper.break_on_hyphens = False
    heading = "Nothing has been run, because the chosen targets lack:"
    return "\n".join([heading, *map(wrapper.fill, problems), "", WAYS_ON])


def megabytes(settings: Settings, jobs: Sequence[Job]) -> Iterator[float | None]:
    """The size of each download that no mirror spares, or None where it is not known."""
    sources, mirror = read_sources(settings.get("sources_file")), _mirror(settings)
    for name in _wildcard_values(jobs, "fetch_source", "source"):
        source = sources[name]
        cache = raw_folder(settings) / DOWNLOADS / source.folder
        at_hand = all(
            source.mirrored_file(file, mirror) or (cache / file).exists() for file in source.files
        )
        if not (at_hand or source.mirrored_copy(mirror)):
            yield source.megabytes
    sizes = {
        hub_name(model): model["weights_megabytes"]
        for model in settings["models"].values()
        if "weights_megabytes" in model
    }
    for name in _wildcard_values(jobs, "fetch_weights", "name"):
        if not (mirror and (mirror / "weights" / name).is_dir()):
            yield sizes.get(name)


def _missing_imagenet(settings: Settings, jobs: Sequence[Job]) -> list[str]:
    sources = read_sources(settings.get("sources_file"))
    faults = {}
    for name in _wildcard_values(jobs, "fetch_source", "source"):
        source, given = sources[name], sources[name].given(settings)
        key = f"imagenet.{source.setting}"
        if given and not given.exists():
            faults[name] = f"{source.title}: {given} does not exist. Correct {key}"
        elif source.setting and not given and not source.mirrored_copy(_mirror(settings)):
            faults[name] = (
                f"{source.title}: get them from {source.page} and give their folder or archive "
                f"as {key}"
            )
    users = [name for name, used in sources_by_dataset(settings).items() if used & faults.keys()]
    # The value of `skip` replaces the last one, so it repeats what is skipped already.
    skip = ",".join(dict.fromkeys([*settings["skip"], *users]))
    return [f"{fault} in config.yaml, or use --config skip={skip}" for fault in faults.values()]


def _wildcard_values(jobs: Sequence[Job], rule: str, wildcard: str) -> list[str]:
    return sorted({wildcards[wildcard] for name, wildcards in jobs if rule in name})


def _mirror(settings: Settings) -> Path | None:
    return Path(settings["mirror"]) if settings["mirror"] else None
