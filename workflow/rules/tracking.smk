# wandb: one run for each trained model and one for the results, grouped by scale and seed.

TRACKING = f"{DATA}/wandb/{SETTINGS['wandb']}"
TRACKED_SETTINGS = {key: SETTINGS[key] for key in ("scale", "seed", "wandb", "wandb_project")}
WANDB_RECEIPTS = []
if SETTINGS["wandb"] != "off":
    WANDB_RECEIPTS = [f"{TRACKING}/results.json"] + [
        f"{TRACKING}/train_{model}.json" for model in TRAINED if model in CERTIFIED_MODELS
    ]


rule log_training:
    input:
        history=rules.train_model.output.history,
        code=code("reproduce.tracking", env="analysis"),
    output:
        receipt=f"{TRACKING}/train_{{model}}.json",
    log:
        f"{DATA}/logs/log_training/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(
            settings=lambda wildcards: (
                TRACKED_SETTINGS
                | {key: MODELS[wildcards.model][key] for key in ("family", "training")}
            ),
            name=lambda wildcards: f"train_{wildcards.model}",
        ),
    shell:
        JOB


rule log_results:
    input:
        certificates=collect(rules.certify_model.output.certificates, model=CERTIFIED_MODELS),
        figures=[path for path in CERTIFICATE_FIGURES + GP_FIGURES if path.endswith(".png")],
        code=code("reproduce.tracking", env="analysis"),
    output:
        receipt=f"{TRACKING}/results.json",
    log:
        f"{DATA}/logs/log_results/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(
            settings=TRACKED_SETTINGS | {"confidence": SETTINGS["confidence"]}, name="results"
        ),
    shell:
        JOB
