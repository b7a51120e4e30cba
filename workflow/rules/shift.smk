# Shifts whose radius is known, and natural ones. A point outside its certificate stops the run.


rule sample_label_shifts:
    input:
        predictions=lambda wildcards: predictions_of(wildcards.model),
        code=code("reproduce.experiments.weber.sample_label_shifts", env="analysis"),
    output:
        shifts=f"{RESULTS}/label_shifts/{{model}}.parquet",
        check=f"{RESULTS}/checks/label_shifts/{{model}}.json",
    log:
        f"{DATA}/logs/sample_label_shifts/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(draws=EXPERIMENTS["label_shifts"], **RUN),
    shell:
        JOB


rule sweep_mixtures:
    input:
        predictions=lambda wildcards: predictions_of(wildcards.model),
        flipped=lambda wildcards: predictions_of(wildcards.model, ".flipped"),
        code=code("reproduce.experiments.weber.sweep_mixtures", env="analysis"),
    output:
        shifts=f"{RESULTS}/mixtures/{{model}}.parquet",
        check=f"{RESULTS}/checks/mixtures/{{model}}.json",
    log:
        f"{DATA}/logs/sweep_mixtures/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(**RUN),
    shell:
        JOB


rule measure_radii:
    input:
        predictions=[predictions_of(model) for model in RECOLOURED_MODELS],
        flipped=[predictions_of(model, ".flipped") for model in RECOLOURED_MODELS],
        code=code("reproduce.experiments.weber.measure_radii", env="analysis"),
    output:
        radii=f"{RESULTS}/measured_radii.json",
    log:
        f"{DATA}/logs/measure_radii/all.log",
    priority: LONG
    conda:
        environment
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        **arguments(settings=EXPERIMENTS["measured_radius"], **RUN),
    shell:
        JOB


rule classify_digits:
    input:
        train=f"{DATA}/datasets/mnist/train.parquet",
        test=f"{DATA}/datasets/mnist/test.parquet",
        code=code("reproduce.models.digit_collection", env="data"),
    output:
        folder=directory(f"{DATA}/predictions/collections/digits"),
    log:
        f"{DATA}/logs/classify_digits/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(seed=SETTINGS["seed"]),
    shell:
        JOB


rule measure_natural_shift:
    input:
        folder=collection_folder,
        code=code("reproduce.experiments.weber.measure_natural_shift", env="analysis"),
    output:
        shift=f"{RESULTS}/natural_shifts/{{collection}}.json",
    log:
        f"{DATA}/logs/measure_natural_shift/{{collection}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(**RUN),
    shell:
        JOB
