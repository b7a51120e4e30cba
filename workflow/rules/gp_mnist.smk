# The MNIST audit of Stephenson et al. 2022: batches of flips, batches of the grid, verdicts.

GP_MNIST = GP["mnist"]
GP_DIGITS = {key: GP_MNIST[key] for key in ("train_images", "test_images")}

if GP_MNIST["flips"] > GP_MNIST["test_images"]:
    sys.exit("gp.mnist.flips: there cannot be more flips than test_images")


rule flip_mnist:
    input:
        train=f"{DATA}/datasets/mnist/train.parquet",
        test=f"{DATA}/datasets/mnist/test.parquet",
        code=code("reproduce.experiments.stephenson.mnist_flips", env="torch"),
    output:
        results=f"{GP_RESULTS}/mnist_flips/{{start}}-{{stop}}.json",
    log:
        f"{DATA}/logs/flip_mnist/{{start}}-{{stop}}.log",
    benchmark:
        f"{DATA}/benchmarks/flip_mnist/{{start}}-{{stop}}.tsv"
    wildcard_constraints:
        start=r"\d+",
        stop=r"\d+",
    priority: LONG
    conda:
        environment
    resources:
        mem_mb=3000,
        runtime=10 + GP_MNIST["flips_per_job"],
    params:
        **arguments(digits=GP_DIGITS, seed=SETTINGS["seed"]),
    shell:
        JOB


rule sweep_mnist_grid:
    input:
        train=f"{DATA}/datasets/mnist/train.parquet",
        test=f"{DATA}/datasets/mnist/test.parquet",
        code=code("reproduce.experiments.stephenson.mnist_grid", env="torch"),
    output:
        results=f"{GP_RESULTS}/mnist_grid/{{start}}-{{stop}}.json",
    log:
        f"{DATA}/logs/sweep_mnist_grid/{{start}}-{{stop}}.log",
    benchmark:
        f"{DATA}/benchmarks/sweep_mnist_grid/{{start}}-{{stop}}.tsv"
    wildcard_constraints:
        start=r"\d+",
        stop=r"\d+",
    conda:
        environment
    resources:
        mem_mb=3000,
        runtime=10 + GP_MNIST["grid_points_per_job"],
    params:
        **arguments(digits=GP_DIGITS, side=GP_MNIST["grid_side"], seed=SETTINGS["seed"]),
    shell:
        JOB


rule judge_mnist:
    input:
        flips=mnist_batches("mnist_flips", GP_MNIST["flips"], GP_MNIST["flips_per_job"]),
        grid=mnist_batches(
            "mnist_grid", GP_MNIST["grid_side"] ** 2, GP_MNIST["grid_points_per_job"]
        ),
        code=code("reproduce.experiments.stephenson.mnist_verdicts", env="analysis"),
    output:
        results=f"{GP_RESULTS}/mnist.json",
    log:
        f"{DATA}/logs/judge_mnist/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(seed=SETTINGS["seed"]),
    shell:
        JOB
