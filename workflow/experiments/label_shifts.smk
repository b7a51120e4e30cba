# Figures 3 and 6 to 10: random label distributions. One outside its bounds stops the run.


rule sample_label_shifts:
    input:
        predictions=lambda wildcards: predictions_of(wildcards.model),
        code=code("reproduce.experiments.weber.sample_label_shifts", env="analysis"),
    output:
        shifts=f"{RESULTS}/label_shifts/{{model}}.parquet",
    log:
        f"{DATA}/logs/sample_label_shifts/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(draws=EXPERIMENTS["label_shifts"], **RUN),
    shell:
        JOB


for name, shows, metric in [
    ("fig03_label_shift", "Error under label shift", "error"),
    ("fig06_architectures", "Error under label shift, by architecture", "error"),
    ("fig07_more_architectures", "Error under label shift, for more architectures", "error"),
    ("fig08_label_shift_jsd", "JSD loss under label shift", "jsd"),
    ("fig09_more_data_jsd", "JSD loss under label shift, on more data sets", "jsd"),
    ("fig10_more_data_error", "Error under label shift, on more data sets", "error"),
]:
    models = models_in(name[:5])
    add_figure(
        name,
        shows,
        drawing="reproduce.figures.weber.label_shifts",
        models=models,
        results=certificates_of(models),
        points=collect(f"{RESULTS}/label_shifts/{{model}}.parquet", model=models),
        points_of_other_seeds=False,  # one seed's scatter already fills the panel
        options={"metric": metric},
    )
