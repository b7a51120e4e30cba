"""One claim, with what was measured for it in one seed."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path

from reproduce.files import write_json
from reproduce.results import Provenance

OURS = "Our own methods"  # in place of a paper


class Outcome(StrEnum):
    """Where a paper shows one example, one example reproduces it, and a frequency qualifies it."""

    REPRODUCED = "reproduced"
    QUALIFIED = "qualified"
    REFUTED = "refuted"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Finding:
    """An entry of the findings page. Claim, measurement and criterion are whole sentences.

    Attributes:
        claim: In the paper's terms. It matches the row across seeds, so it holds no measurement.
        criterion: How the outcome follows from the measurement.
        conclusion: A sentence for the top of the page, if the row deserves one.
        stand_in: What ran in place of the paper's data or kind of model, such as "simulated
            patients". The claim is then untested, whatever the outcome, and gives no conclusion.
    """

    paper: str
    claim: str
    section: str
    figure: str
    measured: str
    criterion: str
    outcome: Outcome
    conclusion: str = ""
    stand_in: str = ""


def graded(*, reproduced: object, qualified: object = False) -> Outcome:
    """The best outcome whose condition is met."""
    if reproduced:
        return Outcome.REPRODUCED
    return Outcome.QUALIFIED if qualified else Outcome.REFUTED


def write_findings(path: Path, findings: Iterable[Finding], *, results: Iterable[Path]) -> None:
    """Store the findings with the provenance of the ``results`` that they were judged from."""
    rows = [asdict(_judged_fairly(finding)) for finding in findings]
    write_json(path, {"findings": rows, "provenance": asdict(Provenance.of(results))})


def _judged_fairly(finding: Finding) -> Finding:
    if finding.stand_in:
        return replace(finding, outcome=Outcome.UNTESTED, conclusion="")
    return finding
