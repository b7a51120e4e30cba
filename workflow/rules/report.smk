# The findings of both papers, and the front page of `snakemake --report`.

from reproduce.results import Provenance


report: "../report/workflow.rst"


FINDINGS = [f"{FIGURES}/findings.{suffix}" for suffix in ("md", "json", "html")]
FINDING_PARTS = [f"{DATA}/results/findings/{paper}.json" for paper in ("certificates", "gp")]

# The page's template can see nothing but `config`. It tells of the stored results, and not of
# the settings of the call that writes the report.
config["recorded_findings"] = (stored := Path(FINDINGS[1])).exists() and {
    "scale": SETTINGS["scale"],
    "made": str(Provenance.of([stored])),
}


rule write_findings:
    input:
        parts=[*FINDING_PARTS, *other_seeds(*FINDING_PARTS)],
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
        **arguments(scale=SETTINGS["scale"], skip=SETTINGS["skip"]),
    shell:
        JOB


rule findings:
    input:
        FINDINGS,
