# Figures 1 to 11 of Weber et al. 2022, and three of ours. Each is also a target by name.

# Each figure's kind (a module of reproduce.figures.weber), its metrics, and what it shows.
WEBER_FIGURES = {
    "fig01_generic_shift": ("any_shift", ["error", "jsd"], "Error and JSD loss under any shift"),
    "fig02_auc": ("any_shift", ["auc"], "AUC under any shift"),
    "fig03_label_shift": ("label_shifts", ["error"], "Error under label shift"),
    "fig04_coloured_mnist": ("mixtures", ["error", "auc"], "Error and AUC under covariate shift"),
    "fig05_wasserstein": ("wasserstein", ["jsd"], "Hellinger against Wasserstein certificates"),
    "fig06_architectures": ("label_shifts", ["error"], "Label shift, by architecture"),
    "fig07_more_architectures": ("label_shifts", ["error"], "Label shift, more architectures"),
    "fig08_label_shift_jsd": ("label_shifts", ["jsd"], "JSD loss under label shift"),
    "fig09_more_data_jsd": ("label_shifts", ["jsd"], "JSD loss under label shift, more data"),
    "fig10_more_data_error": ("label_shifts", ["error"], "Error under label shift, more data"),
    "fig11_coloured_mnist_jsd": ("mixtures", ["jsd"], "JSD loss under covariate shift"),
    "fig12_slack": ("slack", ["error", "jsd"], "Slack against sample size"),
    "fig13_measured_radius": ("measured_radius", [], "Measured against true radius"),
    "fig14_natural_shift": ("natural_shift", ["error"], "Error on a test set collected anew"),
}
PAPERS_LAST_FIGURE = 11
# The largest radius shown, where it is not 1. Similar networks differ visibly only up close.
REACH = {6: 0.3, 7: 0.3}

CERTIFICATE_FIGURES = []

for name, (kind, metrics, shows) in WEBER_FIGURES.items():
    figure, number = name[:5], int(name[3:5])
    titles, results, points = figure_contents(figure, kind)
    is_papers = number <= PAPERS_LAST_FIGURE
    source = " of Weber et al. 2022" if is_papers else " (not in the paper)"

    rule:
        name:
            figure
        input:
            figure_files(name) if results else refuse_empty_figure(figure),

    if results:
        CERTIFICATE_FIGURES += figure_files(name)

        rule:
            name:
                f"plot_{figure}"
            input:
                results=results,
                more_results=other_seeds(*results),
                points=points,
                # One seed's scatter already fills the panel.
                more_points=other_seeds(*points) if kind != "label_shifts" else [],
                code=code(f"reproduce.figures.weber.{kind}", env="analysis"),
            output:
                **figure_outputs(
                    {name: (figure[3:], shows)}, category="Certificates (Weber et al. 2022)"
                ),
            log:
                f"{DATA}/logs/plot_{figure}/all.log",
            localrule: True
            conda:
                environment
            params:
                **arguments(
                    heading=f"Figure {number}{source}. {shows}.",
                    titles=titles,
                    metrics=metrics,
                    mark=MARK,
                    reach=REACH.get(number, 1),
                    scale_note=EXPERIMENTS["scale_note"],
                ),
            shell:
                JOB
