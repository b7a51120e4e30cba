# Figure 12: what a finite sample costs each bound.


rule measure_slack:
    input:
        predictions=[predictions_of(model) for model in GENERIC_MODELS],
        code=code("reproduce.experiments.weber.measure_slack", env="analysis"),
    output:
        tables=collect(f"{RESULTS}/slack/{{model}}.parquet", model=GENERIC_MODELS),
    log:
        f"{DATA}/logs/measure_slack/all.log",
    conda:
        environment
    resources:
        mem_mb=2000,
        runtime=15,
    params:
        **arguments(settings=EXPERIMENTS["slack"], **RUN),
    shell:
        JOB


add_figure(
    "fig12_slack",
    "Slack against the size of the sample",
    drawing="reproduce.figures.weber.slack",
    models=GENERIC_MODELS,
    results=certificates_of(GENERIC_MODELS),
    points=collect(f"{RESULTS}/slack/{{model}}.parquet", model=GENERIC_MODELS),
    options={"radius": EXPERIMENTS["slack"]["radius"]},
)
