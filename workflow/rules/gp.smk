# The audits of Stephenson et al. 2022 on one-dimensional data: synthetic, heart rate and CO₂.


include: "gp_inputs.smk"


rule prepare_co2:
    input:
        folder=raw("co2") if GP["co2"]["record"] == "scripps" else [],
        code=code("reproduce.datasets.co2", env="data"),
    output:
        record=f"{DATA}/datasets/co2.json",
    log:
        f"{DATA}/logs/prepare_co2/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(),
    shell:
        JOB


rule prepare_heart_rate:
    input:
        folder=raw("heart_rate") if GP["heart_rate"]["patients"] == "physionet" else [],
        code=code("reproduce.datasets.heart_rate", env="data"),
    output:
        patients=f"{DATA}/datasets/heart_rate.json",
    log:
        f"{DATA}/logs/prepare_heart_rate/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(seed=SETTINGS["seed"]),
    shell:
        JOB


rule audit_synthetic:
    input:
        code=code("reproduce.experiments.stephenson.synthetic", env="torch"),
    output:
        results=f"{GP_RESULTS}/synthetic.json",
    log:
        f"{DATA}/logs/audit_synthetic/all.log",
    benchmark:
        f"{DATA}/benchmarks/audit_synthetic/all.tsv"
    priority: LONG
    conda:
        environment
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **arguments(settings=GP["synthetic"], seed=SETTINGS["seed"]),
    shell:
        JOB


rule audit_heart_rate:
    input:
        patients=rules.prepare_heart_rate.output,
        code=code("reproduce.experiments.stephenson.heart_rate", env="torch"),
    output:
        results=f"{GP_RESULTS}/heart_rate.json",
    log:
        f"{DATA}/logs/audit_heart_rate/all.log",
    benchmark:
        f"{DATA}/benchmarks/audit_heart_rate/all.tsv"
    conda:
        environment
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        **arguments(settings=GP["heart_rate"], seed=SETTINGS["seed"]),
    shell:
        JOB


rule audit_co2:
    input:
        record=rules.prepare_co2.output,
        code=code("reproduce.experiments.stephenson.co2", env="torch"),
    output:
        results=f"{GP_RESULTS}/{{prior}}.json",
    log:
        f"{DATA}/logs/audit_co2/{{prior}}.log",
    benchmark:
        f"{DATA}/benchmarks/audit_co2/{{prior}}.tsv"
    wildcard_constraints:
        prior="co2|co2_automatic",
    conda:
        environment
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        **arguments(settings=GP["co2"], seed=SETTINGS["seed"]),
    shell:
        JOB


include: "gp_mnist.smk"
include: "gp_calibration.smk"
include: "gp_figures.smk"
