# Certificates from prediction files, and what they say of the paper's claims.


include: "panels.smk"


EXPERIMENTS = SETTINGS["experiments"]


rule certify_model:
    input:
        predictions=f"{DATA}/predictions/{{model}}.npz",
        code=code("reproduce.experiments.weber.certify_model", env="analysis"),
    output:
        certificates=f"{RESULTS}/certificates/{{model}}.json",
    log:
        f"{DATA}/logs/certify_model/{{model}}.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=10,
    params:
        confidence=SETTINGS["confidence"],
    shell:
        "python -m reproduce.experiments.weber.certify_model --predictions {input.predictions:q}"
        " --confidence {params.confidence} --certificates {output.certificates:q} --log {log:q}"


rule measure_slack:
    input:
        predictions=collect(f"{DATA}/predictions/{{model}}.npz", model=models_in("fig01")),
        code=code("reproduce.experiments.weber.measure_slack", env="analysis"),
    output:
        tables=collect(f"{RESULTS}/slack/{{model}}.parquet", model=models_in("fig01")),
    log:
        f"{DATA}/logs/measure_slack/all.log",
    conda:
        "../../envs/analysis.yaml"
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        settings=as_json(EXPERIMENTS["slack"]),
        confidence=SETTINGS["confidence"],
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.weber.measure_slack --predictions {input.predictions:q}"
        " --settings {params.settings:q} --confidence {params.confidence} --seed {params.seed}"
        " --tables {output.tables:q} --log {log:q}"


rule measure_coverage:
    input:
        code=code("reproduce.experiments.weber.measure_coverage", env="analysis"),
    output:
        coverage=f"{RESULTS}/coverage.json",
    log:
        f"{DATA}/logs/measure_coverage/all.log",
    conda:
        "../../envs/analysis.yaml"
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        trials=EXPERIMENTS["coverage"]["trials"],
        confidence=SETTINGS["confidence"],
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.weber.measure_coverage --trials {params.trials}"
        " --confidence {params.confidence} --seed {params.seed}"
        " --coverage {output.coverage:q} --log {log:q}"


rule judge_certificate_claims:
    input:
        certificates=collect(rules.certify_model.output.certificates, model=CERTIFIED_MODELS),
        label_shift_checks=collect(
            f"{RESULTS}/checks/label_shifts/{{model}}.json", model=LABEL_SHIFT_MODELS
        ),
        mixtures=collect(f"{RESULTS}/mixtures/{{model}}.parquet", model=MIXTURE_MODELS),
        mixture_checks=collect(f"{RESULTS}/checks/mixtures/{{model}}.json", model=MIXTURE_MODELS),
        wasserstein=f"{RESULTS}/wasserstein/bounds.json",
        wasserstein_check=f"{RESULTS}/checks/wasserstein.json",
        coverage=rules.measure_coverage.output.coverage,
        code=code("reproduce.findings.weber", env="analysis"),
    output:
        findings=f"{RESULTS}/findings/certificates.json",
    log:
        f"{DATA}/logs/judge_certificate_claims/all.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    resources:
        mem_mb=500,
        runtime=5,
    params:
        panels=as_json(PANELS),
    shell:
        "python -m reproduce.findings.weber --panels {params.panels:q}"
        " --certificates {input.certificates:q} --label-shift-checks {input.label_shift_checks:q}"
        " --mixtures {input.mixtures:q} --wasserstein {input.wasserstein:q}"
        " --coverage {input.coverage:q} --findings {output.findings:q} --log {log:q}"
