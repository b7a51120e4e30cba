# Published weights, and training.


include: "model_inputs.smk"


rule fetch_weights:
    output:
        folder=directory(raw("weights/{name}")),
    log:
        f"{DATA}/logs/fetch_weights/{{name}}.log",
    wildcard_constraints:
        name=r"[\w.-]+/[\w.-]+",
    priority: DOWNLOAD
    localrule: True
    conda:
        "../../envs/torch.yaml"
    params:
        **arguments("reproduce.models.fetch_weights", revision=hub_revision),
    shell:
        JOB


# The outputs are copies, so a rerun deletes no weights: see reproduce.trainings.
rule train_model:
    input:
        unpack(starting_weights),
        examples=lambda wildcards: model_split(wildcards, "train"),
        code=training_code,
    output:
        weights=f"{DATA}/models/{{model}}/current/weights.safetensors",
        history=f"{DATA}/models/{{model}}/current/history.json",
    log:
        f"{DATA}/logs/train_model/{{model}}.log",
    benchmark:
        f"{DATA}/benchmarks/train_model/{{model}}.tsv"
    wildcard_constraints:
        model=one_of(TRAINED),
    # The longest jobs; begun late, one would leave the other cores idle.
    priority: LONG
    conda:
        environment
    threads: model_threads
    resources:
        # Not params, so that changing them reruns nothing.
        device=SETTINGS["device"],
        deterministic=int(SETTINGS["deterministic"]),
        gpu=model_gpus,
        mem_mb=model_memory,
        runtime=lambda wildcards: model_resource(wildcards, "runtime"),
    params:
        **arguments(
            family=lambda wildcards: MODELS[wildcards.model]["family"],
            options=lambda wildcards: MODELS[wildcards.model].get("options", {}),
            training=lambda wildcards: MODELS[wildcards.model]["training"],
            seed=SETTINGS["seed"],
            kept_code=lambda wildcards: KEPT_WEIGHTS.code_of(wildcards.model),
        ),
    shell:
        JOB
