"""Join ``config.yaml``, the user's overrides and a scale file into validated settings."""

import difflib
import os
from collections.abc import Collection, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jsonschema
import yaml
from snakemake.utils import update_config

from reproduce.fetching.sources import read_sources, sources_by_dataset
from reproduce.job import JobError
from reproduce.planning import model_entries, rehearsal

ROOT = Path(__file__).parents[3]
SCALE_SECTIONS = ("datasets", "models", "experiments", "gp")
# Read straight from data/raw by the GP experiments, so not listed under `datasets`.
GP_SOURCES = ("co2", "heart_rate")
# The keys that config.yaml may leave out, with their defaults.
OPTIONAL = {"seeds": [], "deterministic": True, "retrain": []}


class SettingsError(JobError):
    """The configuration cannot be used; the message says why."""


def load(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of one run. Later layers win: scale file, ``config.yaml``, ``overrides``."""
    user = _layered(OPTIONAL, _read(ROOT / "config.yaml"), overrides)
    for key in ("skip", "retrain"):
        if isinstance(user.get(key), str):
            user[key] = [name.strip() for name in user[key].split(",") if name.strip()]
    if user["deterministic"] in ("true", "false"):  # --config knows only True and False
        user["deterministic"] = user["deterministic"] == "true"
    if user.get("wandb") is False:  # YAML reads a bare `off` as false
        user["wandb"] = "off"
    user["seeds"] = _as_numbers(user["seeds"])
    _validate(user, "config")
    user["seeds"] = user["seeds"] or [user["seed"]]
    user["seed"] = user.get("repeat", user["seeds"][0])
    scale = _read_scale(user)
    settings = _layered(scale, user)
    settings["models"] = _models(scale, user.get("models", {}))
    for section in SCALE_SECTIONS:
        _validate(settings[section], section)
    settings["mirror"] = _mirror(settings["mirror"])
    _check_datasets(settings)
    _check_models(settings)
    if settings["scale"] == "rehearsal":
        settings = rehearsal.cut(settings, _read(ROOT / "workflow/scales/rehearsal.yaml"))
        for section in SCALE_SECTIONS:
            _validate(settings[section], section)
    return settings


def check_flags(flags: Mapping[str, Any]) -> None:
    """Snakemake passes on all that is nested in ``--config`` as text, so `false` would be true."""
    for section in SCALE_SECTIONS:
        if section in flags:
            raise SettingsError(
                f"{section}: set this in config.yaml or in a --configfile, since --config would "
                "turn its numbers into text"
            )


def panels(settings: Mapping[str, Any]) -> dict[str, list[str]]:
    """The models that each figure shows, less those that this run leaves out."""
    shown: dict[str, list[str]] = {}
    for name, model in settings["models"].items():
        if not model_entries.is_left_out(model, settings):
            for figure in model.get("figures", []):
                shown.setdefault(figure, []).append(name)
    return dict(sorted(shown.items()))


def _as_numbers(seeds: Any) -> Any:
    """``--config`` gives `seeds=[0,1]` as a list of texts, and `seeds=0,1` as one text."""
    items = seeds if isinstance(seeds, list) else str(seeds).split(",")
    return [int(item) if str(item).strip().isdecimal() else item for item in items]


def _models(scale: Mapping[str, Any], own_models: Mapping[str, Any]) -> dict[str, Any]:
    """The user's entries over the scale's. A key that is set to null is dropped."""
    models = {**scale["models"], **own_models}
    for name, own in own_models.items():
        if isinstance(own, Mapping) and name in scale["models"]:
            kept = model_entries.inherited(scale["models"][name], own, scale["datasets"])
            models[name] = {k: v for k, v in _layered(kept, own).items() if v is not None}
        elif isinstance(own, Mapping) and "title" not in own:
            unknown = _unknown("model", name, list(scale["models"]))
            raise SettingsError(
                f"models.{name}: a new model needs a 'title'; at this scale, {unknown}"
            )
    return models


def _read_scale(user: Mapping[str, Any]) -> dict[str, Any]:
    scales = ROOT / "workflow/scales"
    name = "paper" if user["scale"] == "rehearsal" else user["scale"]
    path = Path(user.get("scale_file") or scales / f"{name}.yaml").expanduser()
    if not path.is_file():
        known = sorted(file.stem for file in scales.glob("*.yaml"))
        raise SettingsError(
            f"scale_file: {path} is not a file"
            if "scale_file" in user
            else f"scale: {_unknown('scale', user['scale'], known)}"
        )
    scale = _read(path)
    if set(scale) != set(SCALE_SECTIONS):
        raise SettingsError(f"{path} must have just the sections {', '.join(SCALE_SECTIONS)}")
    return scale


def _mirror(configured: str | None) -> str | None:
    folder = configured or os.environ.get("SHIFTCERT_DATA_MIRROR")
    if not folder:
        return None
    path = Path(folder).expanduser()
    if not path.is_dir():
        origin = "mirror" if configured else "SHIFTCERT_DATA_MIRROR"
        raise SettingsError(f"{origin}: {folder} is not a folder")
    return str(path.resolve())


def _check_datasets(settings: Mapping[str, Any]) -> None:
    sources, used = read_sources(settings.get("sources_file")), sources_by_dataset(settings)
    if settings["skip"]:
        # One config.yaml serves every scale, so it may skip what only the full run has.
        of_paper = _read(ROOT / "workflow/scales/paper.yaml")["datasets"]
        known = dict.fromkeys([*used, *GP_SOURCES, *of_paper])
        for name in settings["skip"]:
            _require("skip", "data set", name, known)
    for name, names in used.items():
        for source in sorted(names):
            _require(f"datasets.{name}", "source", source, sources)
    for name, dataset in settings["datasets"].items():
        if find_spec(f"reproduce.datasets.{dataset['reader']}") is None:
            raise SettingsError(f"datasets.{name}: unknown reader {dataset['reader']!r}")


def _check_models(settings: Mapping[str, Any]) -> None:
    models, datasets = settings["models"], settings["datasets"]
    trained = [name for name, model in models.items() if "training" in model]
    for name in settings["retrain"]:
        _require("retrain", "trained model", name, trained)
    for name, model in models.items():
        key = f"models.{name}"
        _require(key, "model", model.get("jsd_from", name), models)
        if "family" not in model:
            continue
        _require(key, "data set", model["dataset"], datasets)
        needed = {"train"} if "training" in model else set()
        if {"fig04", "fig11"} & set(model["figures"]):
            needed.add("flipped")
        if lacking := sorted(needed - set(datasets[model["dataset"]]["splits"])):
            raise SettingsError(f"{key}: the data set {model['dataset']} has no {lacking[0]} split")


def _require(key: str, kind: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        raise SettingsError(f"{key}: {_unknown(kind, name, list(known))}")


def _validate(value: Any, schema_name: str) -> None:
    schema = _read(ROOT / "workflow/schemas" / f"{schema_name}.schema.yaml")
    prefix = [] if schema_name == "config" else [schema_name]
    faults = [
        ": ".join(filter(None, [".".join(map(str, [*prefix, *error.absolute_path])), message]))
        for error in jsonschema.Draft202012Validator(schema).iter_errors(value)
        for message in _explain(error)
    ]
    if faults:
        raise SettingsError("\n".join(faults))


def _explain(error: jsonschema.ValidationError) -> Iterator[str]:
    if error.validator == "additionalProperties" and "properties" in error.schema:
        known = list(error.schema["properties"])
        yield from (_unknown("key", key, known) for key in error.instance if key not in known)
    elif error.context:
        yield from _explain(jsonschema.exceptions.best_match(error.context))
    else:
        yield error.message


def _unknown(kind: str, name: object, known: list[str]) -> str:
    close = difflib.get_close_matches(str(name), known, n=1)
    hint = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(known)}"
    return f"unknown {kind} {name!r}; {hint}"


def _layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """A new mapping, since entries that a YAML anchor shares must not change together."""
    merged: dict[str, Any] = {}
    for layer in layers:
        update_config(merged, layer)
    return merged


def _read(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise SettingsError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise SettingsError(f"{path} must hold `key: value` lines")
    return content
