# Published weights, and training.


include: "model_inputs.smk"


TRAINING_CODE = model_stamps("train")


rule fetch_weights:
    output:
        folder=directory("data/raw/weights/{name}"),
    log:
        f"{DATA}/logs/fetch_weights/{{name}}.log",
    wildcard_constraints:
        name=r"[\w.-]+/[\w.-]+",
    priority: 10
    localrule: True
    conda:
        "../../envs/torch.yaml"
    params:
        **arguments("reproduce.models.fetch_weights", revision=hub_revision),
    shell:
        JOB


rule train_model:
    input:
        unpack(starting_weights),
        examples=lambda wildcards: model_split(wildcards, "train"),
        code=lambda wildcards: TRAINING_CODE[wildcards.model],
    output:
        weights=f"{DATA}/models/{{model}}/weights.safetensors",
        history=f"{DATA}/models/{{model}}/history.json",
    log:
        f"{DATA}/logs/train_model/{{model}}.log",
    benchmark:
        f"{DATA}/benchmarks/train_model/{{model}}.tsv"
    wildcard_constraints:
        model=one_of(TRAINED),
    # The longest jobs; begun late, one would leave the other cores idle.
    priority: 5
    conda:
        environment
    threads: lambda wildcards: model_resource(wildcards, "threads")
    resources:
        # Not a param, so that changing it reruns nothing.
        device=SETTINGS["device"],
        gpu=model_gpus,
        mem_mb=model_memory,
        runtime=lambda wildcards: model_resource(wildcards, "runtime"),
    params:
        **arguments(
            family=lambda wildcards: MODELS[wildcards.model]["family"],
            options=lambda wildcards: MODELS[wildcards.model].get("options", {}),
            training=lambda wildcards: MODELS[wildcards.model]["training"],
            seed=SETTINGS["seed"],
        ),
    shell:
        JOB
