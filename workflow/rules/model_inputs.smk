# What the rules of train.smk and predict.smk read from a model's entry.

import re

from reproduce.fetching.sources import hub_name
from reproduce.planning.kept_weights import KeptWeights

MODELS = SETTINGS["models"]
TRAINED = [name for name, model in MODELS.items() if "training" in model]


def one_of(names):
    """A wildcard constraint that matches only these names."""
    return "|".join(map(re.escape, names)) or "(?!)"


def user_path(name, key):
    path = os.path.expanduser(MODELS[name][key])
    if not os.path.exists(path):
        sys.exit(f"models.{name}.{key}: {path} does not exist")
    return os.path.normpath(path)


def weights_path(name, key):
    """A hub name is `owner/model`; anything else, such as `./owner/model`, is the user's path."""
    model = MODELS[name]
    if key not in model:
        return []
    if model[key] != hub_name(model):
        return user_path(name, key)
    return raw(f"weights/{model[key]}")


def starting_weights(wildcards):
    """A user's folder is listed too, since overwriting a file does not change the folder's date."""
    name = wildcards.model
    paths = {"initial": weights_path(name, "weights"), "base": weights_path(name, "base")}
    folder = None if hub_name(MODELS[name]) else paths["base"] or paths["initial"]
    files = [path for path in Path(folder).glob("[!.]*") if path.is_file()] if folder else []
    return paths | {"initial_files": sorted(files)}


def hub_revision(wildcards):
    """Models of one hub name share its folder, and so its revision."""
    users = [model for model in MODELS.values() if hub_name(model) == wildcards.name]
    revisions = sorted({model["revision"] for model in users if "revision" in model})
    if len(revisions) > 1:
        sys.exit(f"models: {wildcards.name} is asked for at {' and '.join(revisions)}; choose one")
    return revisions[0] if revisions else []


def model_split(wildcards, split):
    return f"{DATA}/datasets/{MODELS[wildcards.model]['dataset']}/{split}.parquet"


def model_stamps(job):
    """Each model depends on the job's code and on its own family's, and on no other family's."""
    return {
        name: code(
            f"reproduce.models.{job}",
            f"reproduce.models.families.{model['family']}",
            env="torch",
            numerical=True,
        )
        for name, model in MODELS.items()
        if "family" in model
    }


TRAINING_CODE = model_stamps("train")
KEPT_WEIGHTS = KeptWeights(
    SETTINGS,
    Path(workflow.modifier.modify_path(f"{DATA}/models", "output")),
    {name: Path(TRAINING_CODE[name]).read_text() for name in TRAINED},
)
GUARD.notes += KEPT_WEIGHTS.notes()


def training_code(wildcards):
    """An edit does not even start the job of weights that are kept from older code."""
    stamp = TRAINING_CODE[wildcards.model]
    return ancient(stamp) if KEPT_WEIGHTS.is_older(wildcards.model) else stamp


def model_resource(wildcards, name):
    defaults = {"threads": 1, "mem_mb": 2000, "runtime": 30}
    return (defaults | MODELS[wildcards.model].get("resources", {}))[name]


def rehearses_on_the_cpu():
    """A cluster's GPUs are not in sight of its login node. Its profile gives each job its own."""
    on_cluster = workflow.remote_exec or workflow.resource_scopes.get("gpu") == "local"
    finds_none = SETTINGS["device"] == "auto" and not on_cluster and not count_gpus()
    return IS_REHEARSAL and (finds_none or SETTINGS["device"] == "cpu")


def model_gpus(wildcards):
    on_cpu = SETTINGS["device"] == "cpu" or rehearses_on_the_cpu()
    return int(MODELS[wildcards.model].get("gpu", False) and not on_cpu)


def model_threads(wildcards):
    """A rehearsal's few steps on the CPU cannot keep a second thread busy."""
    return 1 if rehearses_on_the_cpu() else model_resource(wildcards, "threads")


def model_memory(wildcards, attempt):
    return attempt * model_resource(wildcards, "mem_mb")


def prediction_runtime(wildcards, attempt):
    """A trained model's `runtime` is that of its training, which takes far longer."""
    minutes = model_resource(wildcards, "runtime")
    return attempt * (min(60, minutes) if wildcards.model in TRAINED else minutes)


def predicted_split(wildcards):
    return model_split(wildcards, wildcards.suffix.lstrip(".") or "test")


def least_accuracy(wildcards):
    """It holds for the whole test split: not for a shard, nor for swapped colours."""
    if wildcards.get("suffix") or wildcards.get("shard"):
        return None
    return MODELS[wildcards.model].get("least_accuracy")


def trained_weights(wildcards):
    name = wildcards.model
    return f"{DATA}/models/{name}/current/weights.safetensors" if name in TRAINED else []


def shard_files(wildcards):
    name, shards = wildcards.model, MODELS[wildcards.model]["shards"]
    return [
        f"{DATA}/predictions/shards/{name}{wildcards.suffix}.{shard}-of-{shards}.npz"
        for shard in range(1, shards + 1)
    ]
