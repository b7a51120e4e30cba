# Shifts whose radius is known, and the check that each lies inside its certificate.


rule sample_label_shifts:
    input:
        predictions=f"{DATA}/predictions/{{model}}.npz",
        code=code("reproduce.experiments.weber.sample_label_shifts", env="analysis"),
    output:
        shifts=f"{RESULTS}/label_shifts/{{model}}.parquet",
    log:
        f"{DATA}/logs/sample_label_shifts/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(draws=EXPERIMENTS["label_shifts"], seed=SETTINGS["seed"]),
    shell:
        JOB


rule sweep_mixtures:
    input:
        predictions=f"{DATA}/predictions/{{model}}.npz",
        flipped=f"{DATA}/predictions/{{model}}.flipped.npz",
        code=code("reproduce.experiments.weber.sweep_mixtures", env="analysis"),
    output:
        shifts=f"{RESULTS}/mixtures/{{model}}.parquet",
    log:
        f"{DATA}/logs/sweep_mixtures/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(),
    shell:
        JOB


rule check_shifts:
    input:
        predictions=f"{DATA}/predictions/{{model}}.npz",
        shifts=f"{RESULTS}/{{experiment}}/{{model}}.parquet",
        code=code("reproduce.experiments.weber.check_shifts", env="analysis"),
    output:
        check=f"{RESULTS}/checks/{{experiment}}/{{model}}.json",
    log:
        f"{DATA}/logs/check_shifts/{{experiment}}/{{model}}.log",
    wildcard_constraints:
        experiment="label_shifts|mixtures",
    localrule: True
    conda:
        environment
    params:
        **arguments(confidence=SETTINGS["confidence"]),
    shell:
        JOB


rule measure_radii:
    input:
        predictions=collect(f"{DATA}/predictions/{{model}}.npz", model=MIXTURE_MODELS),
        flipped=collect(f"{DATA}/predictions/{{model}}.flipped.npz", model=MIXTURE_MODELS),
        code=code("reproduce.experiments.weber.measure_radii", env="analysis"),
    output:
        radii=f"{RESULTS}/measured_radii.json",
    log:
        f"{DATA}/logs/measure_radii/all.log",
    conda:
        environment
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        **arguments(
            settings=EXPERIMENTS["measured_radius"],
            confidence=SETTINGS["confidence"],
            seed=SETTINGS["seed"],
        ),
    shell:
        JOB
