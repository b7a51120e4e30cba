# The figures and findings of Stephenson et al. 2022, drawn from the stored audits.

# Each experiment's title and its data, which also names its drawing module and captions.
GP_EXPERIMENTS = {
    "synthetic": ("Synthetic data", "synthetic"),
    "heart_rate": ("Heart rate", "heart_rate"),
    "co2": ("CO₂, Rasmussen–Williams kernel", "co2"),
    "co2_automatic": ("CO₂, automatic statistician's kernel", "co2"),
    "mnist": ("MNIST", "mnist"),
}
# A module draws gp_<experiment>, then gp_<experiment>_distances, then this one if it has one.
GP_THIRD_FIGURES = {"synthetic": ["verdicts"], "heart_rate": ["verdicts"], "mnist": ["accuracy"]}

GP_FIGURES, GP_AUDITS = [], []
for experiment, (title, data) in GP_EXPERIMENTS.items():
    skipped = data in SETTINGS["skip"]
    plots = {
        f"gp_{experiment}": (f"gp_{data}", title),
        f"gp_{experiment}_distances": ("gp_distances", f"{title}: six distances"),
    }
    for view in GP_THIRD_FIGURES.get(experiment, []):
        plots[f"gp_{experiment}_{view}"] = (f"gp_{data}_{view}", f"{title}: {view}")

    for name in plots:
        paths = figure_files(name)
        GP_FIGURES += [] if skipped else paths

        rule:
            name:
                name
            input:
                refuse_skipped_figure(name, data) if skipped else paths,

    if not skipped:
        GP_AUDITS.append(f"{GP_RESULTS}/{experiment}.json")
        notes = [DATASETS.get(data, {}).get("caveat"), GP["scale_note"]]

        rule:
            name:
                f"plot_gp_{experiment}"
            input:
                results=GP_AUDITS[-1],
                code=code(f"reproduce.figures.stephenson.{data}", env="analysis"),
            output:
                **figure_outputs(
                    {name: (name, label) for name, (_, label) in plots.items()},
                    category="Kernel audits (Stephenson et al. 2022)",
                ),
            log:
                f"{DATA}/logs/plot_gp_{experiment}/all.log",
            localrule: True
            conda:
                environment
            params:
                **arguments(notes=list(filter(None, notes))),
            shell:
                JOB


rule assess_gp_claims:
    input:
        results=GP_AUDITS,
        code=code("reproduce.findings.stephenson", env="analysis"),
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
