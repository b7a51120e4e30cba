# The audits of Stephenson et al. 2022 on one-dimensional data: synthetic, heart rate and CO₂.


include: "gp_inputs.smk"


rule prepare_co2:
    input:
        folder=raw("co2") if GP["co2"]["record"] == "scripps" else [],
        code=code("reproduce.datasets.co2", env="data"),
    output:
        f"{DATA}/datasets/co2.json",
    log:
        f"{DATA}/logs/prepare_co2/all.log",
    localrule: True
    conda:
        "../../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    shell:
        "python -m reproduce.datasets.co2 --folder {input.folder:q} --record {output:q}"
        " --log {log:q}"


rule prepare_heart_rate:
    input:
        folder=raw("heart_rate") if GP["heart_rate"]["patients"] == "physionet" else [],
        code=code("reproduce.datasets.heart_rate", env="data"),
    output:
        f"{DATA}/datasets/heart_rate.json",
    log:
        f"{DATA}/logs/prepare_heart_rate/all.log",
    localrule: True
    conda:
        "../../envs/data.yaml"
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.datasets.heart_rate --folder {input.folder:q} --seed {params.seed}"
        " --patients {output:q} --log {log:q}"


rule audit_synthetic:
    input:
        code=code("reproduce.experiments.stephenson.synthetic", env="torch"),
    output:
        f"{GP_RESULTS}/synthetic.json",
    log:
        f"{DATA}/logs/audit_synthetic/all.log",
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        settings=as_json(GP["synthetic"]),
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.stephenson.synthetic --settings {params.settings:q}"
        " --seed {params.seed} --results {output:q} --log {log:q}"


rule audit_heart_rate:
    input:
        patients=rules.prepare_heart_rate.output,
        code=code("reproduce.experiments.stephenson.heart_rate", env="torch"),
    output:
        f"{GP_RESULTS}/heart_rate.json",
    log:
        f"{DATA}/logs/audit_heart_rate/all.log",
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        settings=as_json(GP["heart_rate"]),
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.stephenson.heart_rate --patients {input.patients:q}"
        " --settings {params.settings:q} --seed {params.seed} --results {output:q} --log {log:q}"


rule audit_co2:
    input:
        record=rules.prepare_co2.output,
        code=code("reproduce.experiments.stephenson.co2", env="torch"),
    output:
        f"{GP_RESULTS}/{{experiment}}.json",
    log:
        f"{DATA}/logs/audit_co2/{{experiment}}.log",
    wildcard_constraints:
        experiment="co2|co2_automatic",
    conda:
        "../../envs/torch.yaml"
    threads: 1
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        settings=as_json(GP["co2"]),
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.stephenson.co2 --record {input.record:q}"
        " --prior {wildcards.experiment} --settings {params.settings:q} --seed {params.seed}"
        " --results {output:q} --log {log:q}"


include: "gp_mnist.smk"
include: "gp_figures.smk"
