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
        "../../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        draws=EXPERIMENTS["label_shifts"],
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.weber.sample_label_shifts --predictions {input.predictions:q}"
        " --draws {params.draws} --seed {params.seed} --shifts {output.shifts:q} --log {log:q}"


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
        "../../envs/analysis.yaml"
    resources:
        mem_mb=1000,
        runtime=5,
    shell:
        "python -m reproduce.experiments.weber.sweep_mixtures --predictions {input.predictions:q}"
        " --flipped {input.flipped:q} --shifts {output.shifts:q} --log {log:q}"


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
        "../../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        confidence=SETTINGS["confidence"],
    shell:
        "python -m reproduce.experiments.weber.check_shifts --predictions {input.predictions:q}"
        " --shifts {input.shifts:q} --confidence {params.confidence}"
        " --check {output.check:q} --log {log:q}"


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
        "../../envs/analysis.yaml"
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        settings=as_json(EXPERIMENTS["measured_radius"]),
        confidence=SETTINGS["confidence"],
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.weber.measure_radii --predictions {input.predictions:q}"
        " --flipped {input.flipped:q} --settings {params.settings:q}"
        " --confidence {params.confidence} --seed {params.seed}"
        " --radii {output.radii:q} --log {log:q}"
