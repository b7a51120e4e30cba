# The comparison with Wasserstein certificates, on small networks and a Gaussian mixture.

WASSERSTEIN = EXPERIMENTS["wasserstein"]


rule train_elu_networks:
    input:
        code=code("reproduce.experiments.weber.train_elu_networks", env="torch"),
    output:
        weights=f"{DATA}/models/elu_networks.safetensors",
    log:
        f"{DATA}/logs/train_elu_networks/all.log",
    conda:
        "../../envs/torch.yaml"
    resources:
        mem_mb=1500,
        runtime=15,
    params:
        networks=as_json(WASSERSTEIN["networks"]),
        training=as_json(WASSERSTEIN["training"]),
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.weber.train_elu_networks --networks {params.networks:q}"
        " --training {params.training:q} --seed {params.seed}"
        " --weights {output.weights:q} --log {log:q}"


rule predict_elu_networks:
    input:
        weights=rules.train_elu_networks.output.weights,
        code=code("reproduce.experiments.weber.predict_elu_networks", env="torch"),
    output:
        measurements=f"{RESULTS}/wasserstein/networks.json",
    log:
        f"{DATA}/logs/predict_elu_networks/all.log",
    conda:
        "../../envs/torch.yaml"
    resources:
        mem_mb=1500,
        runtime=10,
    params:
        networks=as_json(WASSERSTEIN["networks"]),
        points=WASSERSTEIN["test_points"],
        seed=SETTINGS["seed"],
    shell:
        "python -m reproduce.experiments.weber.predict_elu_networks --weights {input.weights:q}"
        " --networks {params.networks:q} --points {params.points} --seed {params.seed}"
        " --measurements {output.measurements:q} --log {log:q}"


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
        "../../envs/analysis.yaml"
    resources:
        mem_mb=500,
        runtime=5,
    params:
        confidence=SETTINGS["confidence"],
    shell:
        "python -m reproduce.experiments.weber.certify_elu_networks"
        " --measurements {input.measurements:q} --confidence {params.confidence}"
        " --bounds {output.bounds:q} --log {log:q}"


rule check_translations:
    input:
        bounds=rules.certify_elu_networks.output.bounds,
        code=code("reproduce.experiments.weber.check_translations", env="analysis"),
    output:
        check=f"{RESULTS}/checks/wasserstein.json",
    log:
        f"{DATA}/logs/check_translations/all.log",
    localrule: True
    conda:
        "../../envs/analysis.yaml"
    resources:
        mem_mb=500,
        runtime=5,
    shell:
        "python -m reproduce.experiments.weber.check_translations --bounds {input.bounds:q}"
        " --check {output.check:q} --log {log:q}"
