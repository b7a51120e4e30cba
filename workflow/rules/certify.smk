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
        environment
    params:
        **arguments(confidence=SETTINGS["confidence"]),
    shell:
        JOB


rule measure_slack:
    input:
        predictions=collect(f"{DATA}/predictions/{{model}}.npz", model=models_in("fig01")),
        code=code("reproduce.experiments.weber.measure_slack", env="analysis"),
    output:
        tables=collect(f"{RESULTS}/slack/{{model}}.parquet", model=models_in("fig01")),
    log:
        f"{DATA}/logs/measure_slack/all.log",
    conda:
        environment
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        **arguments(
            settings=EXPERIMENTS["slack"], confidence=SETTINGS["confidence"], seed=SETTINGS["seed"]
        ),
    shell:
        JOB


rule measure_coverage:
    input:
        code=code("reproduce.experiments.weber.measure_coverage", env="analysis"),
    output:
        coverage=f"{RESULTS}/coverage.json",
    log:
        f"{DATA}/logs/measure_coverage/all.log",
    conda:
        environment
    resources:
        mem_mb=1000,
        runtime=15,
    params:
        **arguments(
            trials=EXPERIMENTS["coverage"]["trials"],
            confidence=SETTINGS["confidence"],
            seed=SETTINGS["seed"],
        ),
    shell:
        JOB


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
        environment
    params:
        **arguments(panels=PANELS),
    shell:
        JOB
