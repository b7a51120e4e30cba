# What only a rehearsal does: it times each network, and ends with the cost of the full run.

TIMED = [model for model in CERTIFIED_MODELS if model in SETTINGS.get("paper", {})]
COSTS = [f"{FIGURES}/costs.md"] if TIMED else []

if TIMED:
    TIMING_CODE = model_stamps("timing")

    rule time_model:
        input:
            unpack(starting_weights),
            train=lambda wildcards: (
                model_split(wildcards, "train") if wildcards.model in TRAINED else []
            ),
            test=lambda wildcards: model_split(wildcards, "test"),
            code=lambda wildcards: TIMING_CODE[wildcards.model],
        output:
            timing=f"{DATA}/timings/{{model}}.json",
        log:
            f"{DATA}/logs/time_model/{{model}}.log",
        wildcard_constraints:
            model=one_of(TIMED),
        priority: LONG
        conda:
            environment
        threads: model_threads
        resources:
            gpu=model_gpus,
            mem_mb=model_memory,
            runtime=30,
        params:
            **arguments(
                family=lambda wildcards: MODELS[wildcards.model]["family"],
                options=lambda wildcards: MODELS[wildcards.model].get("options", {}),
                paper=lambda wildcards: SETTINGS["paper"][wildcards.model],
                # A param here, since a time holds for one device alone.
                machine=lambda wildcards: {
                    "device": SETTINGS["device"],
                    "gpus": model_gpus(wildcards),
                    "deterministic": SETTINGS["deterministic"],
                },
            ),
        shell:
            JOB

    rule costs:
        input:
            timings=collect(rules.time_model.output.timing, model=TIMED),
            code=code("reproduce.models.costs", env="data"),
        output:
            table=COSTS[0],
            total=f"{DATA}/costs.json",
        log:
            f"{DATA}/logs/costs/all.log",
        localrule: True
        conda:
            environment
        params:
            **arguments(),
        shell:
            JOB

    onsuccess:
        if Path(COSTS[0]).exists():
            print(f"\n{Path(COSTS[0]).read_text()}")
