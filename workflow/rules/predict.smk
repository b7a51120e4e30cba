# Prediction files: from one job, from shards, from the user, or as others published them.

PREDICTION_CODE = model_stamps("predict")
SHARDED = [name for name, model in MODELS.items() if model.get("shards", 1) > 1]
UNSHARDED = [name for name in PREDICTION_CODE if name not in SHARDED]
READY = [name for name, model in MODELS.items() if "predictions" in model]
PUBLISHED = {name: model["published"] for name, model in MODELS.items() if "published" in model}
NATURAL_SHIFTS = {
    name: collection
    for name, collection in SETTINGS["experiments"].get("natural_shifts", {}).items()
    if name not in SETTINGS["skip"]
}
# Empty for the test split.
SPLIT_SUFFIX = r"|\.flipped"


rule predict_split:
    input:
        unpack(starting_weights),
        examples=predicted_split,
        trained=trained_weights,
        code=lambda wildcards: PREDICTION_CODE[wildcards.model],
    output:
        predictions=f"{DATA}/predictions/{{model}}{{suffix}}.npz",
    log:
        f"{DATA}/logs/predict_split/{{model}}{{suffix}}.log",
    benchmark:
        f"{DATA}/benchmarks/predict_split/{{model}}{{suffix}}.tsv"
    wildcard_constraints:
        model=one_of(UNSHARDED),
        suffix=SPLIT_SUFFIX,
    # Ahead of the next training, so that a failed model stops the run early.
    priority: LONG + 1
    conda:
        environment
    threads: model_threads
    resources:
        # Not params, so that changing them reruns nothing.
        device=SETTINGS["device"],
        deterministic=int(SETTINGS["deterministic"]),
        gpu=model_gpus,
        mem_mb=model_memory,
        runtime=prediction_runtime,
    params:
        **arguments(
            family=lambda wildcards: MODELS[wildcards.model]["family"],
            options=lambda wildcards: MODELS[wildcards.model].get("options", {}),
            batch_size=lambda wildcards: MODELS[wildcards.model].get("batch_size", 64),
            least_accuracy=least_accuracy,
        ),
    shell:
        JOB


use rule predict_split as predict_shard with:
    output:
        predictions=f"{DATA}/predictions/shards/{{model}}{{suffix}}.{{shard}}-of-{{shards}}.npz",
    log:
        f"{DATA}/logs/predict_shard/{{model}}{{suffix}}.{{shard}}-of-{{shards}}.log",
    benchmark:
        f"{DATA}/benchmarks/predict_shard/{{model}}{{suffix}}.{{shard}}-of-{{shards}}.tsv"
    wildcard_constraints:
        model=one_of(SHARDED),
        suffix=SPLIT_SUFFIX,
        shard=r"\d+",
        shards=r"\d+",


rule merge_shards:
    input:
        shards=shard_files,
        examples=predicted_split,
        code=code("reproduce.models.merge_shards", env="data"),
    output:
        predictions=f"{DATA}/predictions/{{model}}{{suffix}}.npz",
    log:
        f"{DATA}/logs/merge_shards/{{model}}{{suffix}}.log",
    wildcard_constraints:
        model=one_of(SHARDED),
        suffix=SPLIT_SUFFIX,
    localrule: True
    conda:
        environment
    params:
        **arguments(least_accuracy=least_accuracy),
    shell:
        JOB


rule import_predictions:
    input:
        source=lambda wildcards: user_path(wildcards.model, "predictions"),
        code=code("reproduce.models.import_predictions", env="analysis"),
    output:
        predictions=f"{DATA}/predictions/{{model}}.npz",
    log:
        f"{DATA}/logs/import_predictions/{{model}}.log",
    wildcard_constraints:
        model=one_of(READY),
    localrule: True
    conda:
        environment
    params:
        **arguments(options=lambda wildcards: MODELS[wildcards.model].get("options", {})),
    shell:
        JOB


use rule import_predictions as import_flipped_predictions with:
    input:
        source=lambda wildcards: user_path(wildcards.model, "flipped_predictions"),
        like=f"{DATA}/predictions/{{model}}.npz",
        code=code("reproduce.models.import_predictions", env="analysis"),
    output:
        predictions=f"{DATA}/predictions/{{model}}.flipped.npz",
    log:
        f"{DATA}/logs/import_predictions/{{model}}.flipped.log",
    wildcard_constraints:
        model=one_of(name for name in READY if "flipped_predictions" in MODELS[name]),


rule import_published:
    input:
        sources=lambda wildcards: raw_folders(PUBLISHED[wildcards.model]),
        code=code("reproduce.models.published", env="data"),
    output:
        predictions=f"{DATA}/predictions/{{model}}.npz",
    log:
        f"{DATA}/logs/import_published/{{model}}.log",
    wildcard_constraints:
        model=one_of(PUBLISHED),
    localrule: True
    conda:
        environment
    params:
        **arguments(
            published=lambda wildcards: PUBLISHED[wildcards.model], least_accuracy=least_accuracy
        ),
    shell:
        JOB


rule import_collection:
    input:
        sources=lambda wildcards: raw_folders(NATURAL_SHIFTS[wildcards.collection]),
        code=code("reproduce.models.published_collection", env="data"),
    output:
        folder=directory(f"{DATA}/predictions/collections/{{collection}}"),
    log:
        f"{DATA}/logs/import_collection/{{collection}}.log",
    wildcard_constraints:
        collection=one_of(NATURAL_SHIFTS),
    localrule: True
    conda:
        environment
    params:
        **arguments(reader=lambda wildcards: NATURAL_SHIFTS[wildcards.collection]["reader"]),
    shell:
        JOB
