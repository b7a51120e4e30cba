"""Judge the claims of Stephenson et al. 2022, and those of our own GP checks."""

from collections.abc import Mapping
from pathlib import Path

from reproduce.files import read_json
from reproduce.findings.finding import OURS, Finding, Outcome, write_findings
from reproduce.findings.stephenson import calibration, spectra, warps
from reproduce.findings.stephenson.claim import Measured, Results
from reproduce.job import run

PAPER = "Stephenson et al. 2022"


def assess(experiments: Mapping[str, Results]) -> list[Finding]:
    """One finding for each claim, whether or not its experiments were run."""
    findings = []
    for claim in (*spectra.CLAIMS, *warps.CLAIMS, *calibration.CLAIMS):
        measured = Measured("The experiment was not run.", Outcome.UNTESTED)
        if all(name in experiments for name in claim.experiments):
            measured = claim.measure(*(experiments[name] for name in claim.experiments))
        findings.append(
            Finding(
                paper=PAPER if claim.section else OURS,
                claim=claim.text,
                section=claim.section,
                figure=claim.figure,
                measured=measured.words,
                criterion=claim.criterion,
                outcome=measured.outcome,
                conclusion=measured.conclusion,
                stand_in=measured.stand_in,
            )
        )
    return findings


def main(*, results: list[Path], findings: Path) -> None:
    """Assess the claims from result files that are named after their experiments."""
    assessed = assess({path.stem: read_json(path) for path in results})
    write_findings(findings, assessed, results=results)


if __name__ == "__main__":
    run(main)
