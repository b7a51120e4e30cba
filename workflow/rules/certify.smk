# Certificates from prediction files, and what they say of the paper's claims.


include: "panels.smk"


# What every result records.
RUN = {"confidence": SETTINGS["confidence"], "seed": SETTINGS["seed"]}


rule certify_model:
    input:
        predictions=lambda wildcards: predictions_of(wildcards.model),
        code=code("reproduce.experiments.weber.certify_model", env="analysis"),
    output:
        certificates=f"{RESULTS}/certificates/{{model}}.json",
    log:
        f"{DATA}/logs/certify_model/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(**RUN),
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
        **arguments(trials=EXPERIMENTS["coverage"]["trials"], **RUN),
    shell:
        JOB


rule judge_certificate_claims:
    input:
        certificates=certificates_of(CERTIFIED_MODELS),
        mixtures=collect(f"{RESULTS}/mixtures/{{model}}.parquet", model=MIXTURE_MODELS),
        wasserstein=f"{RESULTS}/wasserstein/bounds.json",
        known_truths=rules.measure_coverage.output.coverage,
        natural_shifts=[f"{RESULTS}/natural_shifts/{name}.json" for name in COLLECTIONS],
        code=code("reproduce.findings.weber.assess", env="analysis"),
    output:
        findings=f"{RESULTS}/findings/certificates.json",
    log:
        f"{DATA}/logs/judge_certificate_claims/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(
            panels=PANELS,
            titles={model: model_title(model) for model in CERTIFIED_MODELS},
            shifted_titles=[entry["shifted_title"] for entry in COLLECTIONS.values()],
        ),
    shell:
        JOB
