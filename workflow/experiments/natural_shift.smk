# Figure 14: many models on a test set, and on one that was collected anew.


rule classify_digits:
    input:
        train=f"{DATA}/datasets/mnist/train.parquet",
        test=f"{DATA}/datasets/mnist/test.parquet",
        code=code("reproduce.models.digit_collection", env="data"),
    output:
        folder=directory(f"{DATA}/predictions/collections/digits"),
    log:
        f"{DATA}/logs/classify_digits/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(seed=SETTINGS["seed"]),
    shell:
        JOB


rule measure_natural_shift:
    input:
        folder=collection_folder,
        code=code("reproduce.experiments.weber.measure_natural_shift", env="analysis"),
    output:
        shift=f"{RESULTS}/natural_shifts/{{collection}}.json",
    log:
        f"{DATA}/logs/measure_natural_shift/{{collection}}.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(**RUN),
    shell:
        JOB


add_figure(
    "fig14_natural_shift",
    "Error on a test set that was collected anew",
    drawing="reproduce.figures.weber.natural_shift",
    titles=[collection_title(entry) for entry in COLLECTIONS.values()],
    results=[f"{RESULTS}/natural_shifts/{name}.json" for name in COLLECTIONS],
)
