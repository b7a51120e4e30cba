"""One claim, with what was measured for it in one seed."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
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
    UNTESTED = "not tested"


@dataclass(frozen=True)
class Finding:
    """A row of the findings page.

    Attributes:
        claim: In the paper's terms. It matches the row across seeds, so it holds no measurement.
        criterion: How the outcome follows from the measurement.
        conclusion: A sentence for the top of the page, if the row deserves one.
    """

    paper: str
    claim: str
    section: str
    figure: str
    measured: str
    criterion: str
    outcome: Outcome
    conclusion: str = ""


def graded(*, reproduced: object, qualified: object = False) -> Outcome:
    """The best outcome whose condition is met."""
    if reproduced:
        return Outcome.REPRODUCED
    return Outcome.QUALIFIED if qualified else Outcome.REFUTED


def write_findings(path: Path, findings: Iterable[Finding], *, results: Iterable[Path]) -> None:
    """Store the findings with the provenance of the ``results`` that they were judged from."""
    rows = [asdict(finding) for finding in findings]
    write_json(path, {"findings": rows, "provenance": asdict(Provenance.of(results))})
