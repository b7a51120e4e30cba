"""Before any work, list all that the planned jobs lack, and the ways on."""

import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reproduce.fetching.gpu_probe import gpu_fault
from reproduce.fetching.sources import (
    DOWNLOADS,
    Source,
    hub_name,
    raw_folder,
    read_sources,
    sources_by_dataset,
)

Settings = Mapping[str, Any]
Job = tuple[str, Mapping[str, str]]

NOTHING_RUN = "Nothing has been run, because the chosen targets lack:"


@dataclass(frozen=True)
class Download:
    """Something that no mirror holds."""

    what: str
    remedy: str
    megabytes: float | None


def problems(settings: Settings, jobs: Sequence[Job], gpu_python: str | None = None) -> list[str]:
    """One sentence or two for each thing that is lacking. ``jobs`` are (rule, wildcards) pairs.

    ``gpu_python`` is the Python that is to use this machine's GPU.
    """
    sources = read_sources(settings.get("sources_file"))
    fetched = _wildcard_values(jobs, "fetch_source", "source")
    found = list(_missing_imagenet(settings, sources, fetched))
    if gpu_python and (fault := gpu_fault(gpu_python, settings["device"])):
        found.append(
            f"A GPU for device={settings['device']}: {fault}. The pinned torch needs compute "
            "capability 7.5 and driver 580 or later. Run on a cluster with --profile "
            "workflow/profiles/slurm, or very slowly with device=cpu."
        )
    return found


def failed_downloads(settings: Settings, failed: Sequence[Job]) -> list[str]:
    """What each download among the ``failed`` jobs was for, and how to do without it."""
    return [f"{download.what}: {download.remedy}" for download in _downloads(settings, failed)]


def megabytes(settings: Settings, jobs: Sequence[Job]) -> list[float | None]:
    """The size of each download that no mirror spares, or None where it is not known."""
    return [download.megabytes for download in _downloads(settings, jobs)]


def require_model_files(settings: Settings, path: str) -> None:
    """Stop if the user's ``path`` does not exist, and name all their files that do not."""
    if not Path(path).expanduser().exists() and (missing := list(missing_model_files(settings))):
        sys.exit(message(missing))


def missing_model_files(settings: Settings) -> Iterator[str]:
    """The user's own files, without which Snakemake cannot even plan."""
    for name, model in settings["models"].items():
        if not model["figures"] or model.get("dataset") in settings["skip"]:
            continue
        for key in ("predictions", "flipped_predictions", "weights", "base"):
            path = model.get(key)
            if path and path != hub_name(model) and not Path(path).expanduser().exists():
                yield f"Your {key}: {path} does not exist. Correct models.{name}.{key}."


def message(problems: Sequence[str], heading: str = NOTHING_RUN) -> str:
    """The whole report for the user."""
    skippable = re.findall(r"skip=([\w,]+)", " ".join(problems))
    names = ",".join(dict.fromkeys(name for group in skippable for name in group.split(",")))
    ways = {f"skip={names}": "leave out those data sets and their panels"} if names else {}
    ways["scale=laptop"] = "published outputs and smaller models; no GPU"
    ways["scale=demo"] = "minutes; no GPU and no download"
    wrapper = textwrap.TextWrapper(100, "  - ", "    ", break_long_words=False)
    wrapper.break_on_hyphens = False
    return "\n".join(
        [
            heading,
            *map(wrapper.fill, problems),
            "",
            "Supply these, or go on with one of:",
            *(f"  --config {flag:<12}  ({effect})" for flag, effect in ways.items()),
        ]
    )


def _wildcard_values(jobs: Sequence[Job], rule: str, wildcard: str) -> list[str]:
    return sorted({wildcards[wildcard] for name, wildcards in jobs if rule in name})


def _downloads(settings: Settings, jobs: Sequence[Job]) -> list[Download]:
    sources = read_sources(settings.get("sources_file"))
    return [
        *_source_downloads(settings, sources, _wildcard_values(jobs, "fetch_source", "source")),
        *_hub_downloads(settings, _wildcard_values(jobs, "fetch_weights", "name")),
    ]


def _mirror(settings: Settings) -> Path | None:
    return Path(settings["mirror"]) if settings["mirror"] else None


def _or_skip(settings: Settings, datasets: Iterable[str]) -> str:
    """The value of `skip` replaces the last one, so it repeats what is skipped already."""
    return f", or use skip={','.join(dict.fromkeys([*settings['skip'], *datasets]))}."


def _users_of(settings: Settings, source: str) -> list[str]:
    """The GP experiments read their sources directly, and are skipped by the source's name."""
    datasets = sources_by_dataset(settings).items()
    return [name for name, sources in datasets if source in sources] or [source]


def _missing_imagenet(
    settings: Settings, sources: Mapping[str, Source], fetched: Sequence[str]
) -> Iterator[str]:
    lacking: dict[str, list[str]] = {}
    for name in fetched:
        source, given = sources[name], sources[name].given(settings)
        if given and not given.exists():
            fault = f"{source.title}: {given} does not exist. Correct imagenet.{source.setting}"
        elif source.setting and not given and not source.mirrored_copy(_mirror(settings)):
            fault = (
                f"{source.title}: get them from {source.page} and give their folder or archive "
                f"as imagenet.{source.setting}"
            )
        else:
            continue
        lacking.setdefault(fault, []).extend(_users_of(settings, name))
    for fault, datasets in lacking.items():
        yield f"{fault} in config.yaml{_or_skip(settings, datasets)}"


def _source_downloads(
    settings: Settings, sources: Mapping[str, Source], fetched: Sequence[str]
) -> Iterator[Download]:
    mirror = _mirror(settings)
    for name in fetched:
        source = sources[name]
        absent = [
            file
            for file in source.files
            if not source.mirrored_file(file, mirror)
            and not (raw_folder(settings) / DOWNLOADS / source.folder / file).exists()
        ]
        if not absent or source.mirrored_copy(mirror):
            continue
        sample = sources.get(f"{name}_sample")
        partly = sample is not None and sample.mirrored_copy(mirror)
        what = f"{source.title}, of which the mirror holds only a part" if partly else source.title
        files = absent[0] + (f" and {len(absent) - 1} more" if absent[1:] else "")
        remedy = f"put {files} in {_in_mirror(mirror, source.folder)}"
        skip = _or_skip(settings, _users_of(settings, name))
        yield Download(what, remedy + skip, source.megabytes)


def _hub_downloads(settings: Settings, hub_names: Sequence[str]) -> Iterator[Download]:
    mirror = _mirror(settings)
    for name in hub_names:
        if mirror and (mirror / "weights" / name).is_dir():
            continue
        models = settings["models"].values()
        datasets = [model["dataset"] for model in models if hub_name(model) == name]
        remedy = f"check the name, or put its files in {_in_mirror(mirror, f'weights/{name}')}"
        skip = _or_skip(settings, datasets) if datasets else "."
        sizes = (model.get("weights_megabytes") for model in models if hub_name(model) == name)
        size = next(filter(None, sizes), None)
        yield Download(f"The model {name}", remedy + skip, size)


def _in_mirror(mirror: Path | None, folder: str) -> str:
    return str(mirror / folder) if mirror else f"$SHIFTCERT_DATA_MIRROR/{folder}"
