# The figures and findings of Stephenson et al. 2022, drawn from the stored audits.

# Each experiment's data, which names its drawing module, and its figures in the order drawn: what
# follows gp_<experiment> in the name, the paper's numbers, and what is shown.
GP_EXPERIMENTS = {
    "synthetic": (
        "synthetic",
        {
            "": ([2, 3], "Extrapolation and interpolation"),
            "_distances": ([13, 14], "Synthetic data under six distances"),
            "_verdicts": ([], "Synthetic verdicts over data sets"),
        },
    ),
    "heart_rate": (
        "heart_rate",
        {
            "": ([4, 7], "A heart-rate alarm"),
            "_ours": ([], "The heart-rate alarm, with our certificate"),
            "_distances": ([15, 18], "Heart rate under six distances"),
            "_verdicts": ([], "Heart-rate verdicts over patients"),
        },
    ),
    "co2": (
        "co2",
        {
            "": ([5, 8], "CO₂ with the Rasmussen–Williams kernel"),
            "_ours": ([], "The CO₂ forecast's warp, and our certificate"),
            "_distances": ([16], "CO₂ under six distances"),
        },
    ),
    "co2_automatic": (
        "co2",
        {
            "": ([9], "CO₂ with the automatic statistician's kernel"),
            "_ours": ([], "The automatic statistician's warp, and our certificate"),
            "_distances": ([], "The automatic statistician under six distances"),
        },
    ),
    "mnist": (
        "mnist",
        {
            "": ([6], "Flipped MNIST predictions"),
            "_distances": ([17], "MNIST under six distances"),
            "_accuracy": ([11], "MNIST accuracy over the grid"),
        },
    ),
}
if GP_CALIBRATION:
    GP_EXPERIMENTS["calibration"] = ("calibration", {"": ([], "Calibration of the GP checks")})

GP_FIGURES, GP_AUDITS = [], []
for experiment, (data, views) in GP_EXPERIMENTS.items():
    skipped = data in SETTINGS["skip"]
    plots = {f"gp_{experiment}{view}": about for view, about in views.items()}

    for name, (numbers, _) in plots.items():
        if not skipped:
            GP_FIGURES += figure_files(name)
        for target in [name, *(f"gp_fig{number:02}" for number in numbers)]:

            rule:
                name:
                    target
                input:
                    refuse_skipped_figure(target, data) if skipped else figure_files(name),

    if not skipped:
        GP_AUDITS.append(f"{GP_RESULTS}/{experiment}.json")

        rule:
            name:
                f"plot_gp_{experiment}"
            input:
                results=GP_AUDITS[-1],
                repeats=other_seeds(GP_AUDITS[-1]),
                code=code(f"reproduce.figures.stephenson.{data}", env="analysis"),
            output:
                **figure_outputs(
                    gp_labels(plots), category="Kernel audits (Stephenson et al. 2022)"
                ),
            log:
                f"{DATA}/logs/plot_gp_{experiment}/all.log",
            localrule: True
            conda:
                environment
            params:
                **arguments(
                    headings=[gp_heading(*about) for about in plots.values()],
                    notes=[DATASETS.get(data, {}).get("caveat") or "", GP["scale_note"]],
                    mark=MARK,
                ),
            shell:
                JOB


rule assess_gp_claims:
    input:
        results=GP_AUDITS,
        code=code("reproduce.findings.stephenson.assess", env="analysis"),
    output:
        findings=f"{DATA}/results/findings/gp.json",
    log:
        f"{DATA}/logs/assess_gp_claims/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(),
    shell:
        JOB
