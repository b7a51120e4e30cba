# The findings of both papers, and the front page of `snakemake --report`.

from reproduce.planning.report_text import front_page


report: "../report/workflow.rst"


FINDINGS = [f"{FIGURES}/findings.{suffix}" for suffix in ("md", "json", "html")]
# The page's template can see nothing but `config`.
config["front_page"] = front_page(SETTINGS)


rule write_findings:
    input:
        parts=collect(f"{DATA}/results/findings/{{paper}}.json", paper=["certificates", "gp"]),
        code=code("reproduce.findings.summary", env="analysis"),
    output:
        markdown=FINDINGS[0],
        json=FINDINGS[1],
        html=report(FINDINGS[2], caption="../report/findings.rst", category="Findings"),
    log:
        f"{DATA}/logs/write_findings/all.log",
    localrule: True
    conda:
        environment
    params:
        **arguments(
            settings={key: SETTINGS[key] for key in ("scale", "seed", "confidence", "skip")}
        ),
    shell:
        JOB


rule findings:
    input:
        FINDINGS,
