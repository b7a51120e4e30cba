# Figure 5: the comparison with Wasserstein certificates, on small networks and a Gaussian mixture.

WASSERSTEIN = EXPERIMENTS["wasserstein"]


rule train_elu_networks:
    input:
        code=code("reproduce.experiments.weber.train_elu_networks", env="torch", numerical=True),
    output:
        weights=f"{DATA}/models/elu_networks.safetensors",
    log:
        f"{DATA}/logs/train_elu_networks/all.log",
    benchmark:
        f"{DATA}/benchmarks/train_elu_networks/all.tsv"
    priority: LONG
    conda:
        environment
    resources:
        mem_mb=1500,
        runtime=15,
    params:
        **arguments(
            networks=WASSERSTEIN["networks"],
            training=WASSERSTEIN["training"],
            seed=SETTINGS["seed"],
        ),
    shell:
        JOB


rule predict_elu_networks:
    input:
        weights=rules.train_elu_networks.output.weights,
        code=code("reproduce.experiments.weber.predict_elu_networks", env="torch"),
    output:
        measurements=f"{RESULTS}/wasserstein/networks.json",
    log:
        f"{DATA}/logs/predict_elu_networks/all.log",
    benchmark:
        f"{DATA}/benchmarks/predict_elu_networks/all.tsv"
    conda:
        environment
    resources:
        mem_mb=1500,
        runtime=10,
    params:
        **arguments(
            networks=WASSERSTEIN["networks"],
            points=WASSERSTEIN["test_points"],
            seed=SETTINGS["seed"],
        ),
    shell:
        JOB


rule certify_elu_networks:
    input:
        measurements=rules.predict_elu_networks.output.measurements,
        code=code("reproduce.experiments.weber.certify_elu_networks", env="analysis"),
    output:
        bounds=f"{RESULTS}/wasserstein/bounds.json",
    log:
        f"{DATA}/logs/certify_elu_networks/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(**RUN),
    shell:
        JOB


add_figure(
    "fig05_wasserstein",
    "Hellinger against Wasserstein certificates",
    drawing="reproduce.figures.weber.wasserstein",
    results=[f"{RESULTS}/wasserstein/bounds.json"],
)
