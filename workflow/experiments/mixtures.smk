# Figures 4 and 11: mixtures of two colourings of MNIST. One outside its bounds stops the run.


rule sweep_mixtures:
    input:
        predictions=lambda wildcards: predictions_of(wildcards.model),
        flipped=lambda wildcards: predictions_of(wildcards.model, ".flipped"),
        code=code("reproduce.experiments.weber.sweep_mixtures", env="analysis"),
    output:
        shifts=f"{RESULTS}/mixtures/{{model}}.parquet",
    log:
        f"{DATA}/logs/sweep_mixtures/{{model}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(**RUN),
    shell:
        JOB


for name, shows, metrics in [
    ("fig04_coloured_mnist", "Error and AUC under covariate shift", ["error", "auc"]),
    ("fig11_coloured_mnist_jsd", "JSD loss under covariate shift", ["jsd"]),
]:
    models = models_in(name[:5])
    add_figure(
        name,
        shows,
        drawing="reproduce.figures.weber.mixtures",
        models=models,
        results=certificates_of(models),
        points=collect(f"{RESULTS}/mixtures/{{model}}.parquet", model=models),
        options={"metrics": metrics},
    )
