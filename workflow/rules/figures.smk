# Figures 1 to 11 of Weber et al. 2022, and two of ours. Each is also a target by name.

# Each figure's module in reproduce.figures, and its label in the report.
FIGURE_LABELS = {
    "fig01_generic_shift": "Error and JSD under any shift",
    "fig02_auc": "AUC under any shift",
    "fig03_label_shift": "Error under label shift",
    "fig04_coloured_mnist": "Error and AUC on coloured MNIST",
    "fig05_wasserstein": "Against Wasserstein certificates",
    "fig06_architectures": "Label shift, by architecture",
    "fig07_more_architectures": "Label shift, more architectures",
    "fig08_label_shift_jsd": "JSD under label shift",
    "fig09_more_data_jsd": "JSD under label shift, more data sets",
    "fig10_more_data_error": "Error under label shift, more data sets",
    "fig11_coloured_mnist_jsd": "JSD on coloured MNIST",
    "fig12_slack": "Slack against sample size",
    "fig13_measured_radius": "Measured against true radius",
}


CERTIFICATE_FIGURES = []

for module, label in FIGURE_LABELS.items():
    figure = module[:5]
    contents = figure_contents(figure)
    paths = [f"{FIGURES}/{module}.pdf", f"{FIGURES}/{module}.png"]

    rule:
        name:
            figure
        input:
            paths if contents else refuse_empty_figure(figure),

    if contents:
        models, files = contents
        titles = [model_title(model) for model in models]
        CERTIFICATE_FIGURES += paths

        rule:
            name:
                f"plot_{figure}"
            input:
                results=files["results"],
                points=files.get("points", []),
                checks=files.get("checks", []),
                code=code(f"reproduce.figures.weber.{module}", env="analysis"),
            output:
                pdf=paths[0],
                png=report(
                    paths[1],
                    caption=f"../report/{module}.rst",
                    category="Certificates (Weber et al. 2022)",
                    labels={"Figure": figure[3:], "Shows": label},
                ),
            log:
                f"{DATA}/logs/plot_{figure}/all.log",
            localrule: True
            conda:
                environment
            params:
                **arguments(titles=titles, scale_note=EXPERIMENTS["scale_note"]),
                caveats=caption_caveats(titles),
                scale_note=EXPERIMENTS["scale_note"],
            shell:
                JOB
