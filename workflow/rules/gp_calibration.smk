# Our calibration of the GP checks: the paper's test, the audit, the certificate and the z-score.


rule prepare_regressions:
    input:
        code=code("reproduce.datasets.regressions", env="data"),
    output:
        problems=f"{DATA}/datasets/regressions.json",
    log:
        f"{DATA}/logs/prepare_regressions/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(
            names=GP_CALIBRATION.get("problems"),
            rows=GP_CALIBRATION.get("rows"),
            seed=SETTINGS["seed"],
        ),
    shell:
        JOB


rule calibrate_gp_checks:
    input:
        problems=rules.prepare_regressions.output,
        code=code("reproduce.experiments.stephenson.calibration", env="torch"),
    output:
        results=f"{GP_RESULTS}/calibration.json",
    log:
        f"{DATA}/logs/calibrate_gp_checks/all.log",
    benchmark:
        f"{DATA}/benchmarks/calibrate_gp_checks/all.tsv"
    priority: LONG
    conda:
        environment
    resources:
        mem_mb=2000,
        runtime=120,
    params:
        **arguments(settings=GP_CALIBRATION, seed=SETTINGS["seed"]),
    shell:
        JOB
