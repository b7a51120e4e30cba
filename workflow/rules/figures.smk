# A rule that draws each figure that an experiment added, and a target by its number.

check_listed_figures()
CERTIFICATE_FIGURES = []

for figure, plan in sorted(FIGURE_PLANS.items()):
    versions = figure_versions(plan)
    files = [file for name in versions for file in figure_files(name)]

    rule:
        name:
            figure
        input:
            files if plan["results"] else refuse_empty_figure(figure),

    if plan["results"]:
        CERTIFICATE_FIGURES += files

        rule:
            name:
                f"plot_{figure}"
            input:
                results=plan["results"],
                more_results=other_seeds(*plan["results"]),
                points=plan["points"],
                more_points=plan["more_points"],
                code=code(plan["drawing"], env="analysis"),
            output:
                **figure_outputs(
                    {name: (figure[3:], shows) for name, (shows, _) in versions.items()},
                    category="Certificates (Weber et al. 2022)",
                ),
            log:
                f"{DATA}/logs/plot_{figure}/all.log",
            localrule: True
            conda:
                environment
            params:
                **arguments(
                    headings=[heading for _, heading in versions.values()],
                    titles=plan["titles"],
                    options=plan["options"],
                    scale_note=EXPERIMENTS["scale_note"],
                    mark=MARK,
                ),
            shell:
                JOB
