"""A claim about Gaussian processes, and the words and counts that its measurements share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from reproduce.findings.finding import Outcome

Results = Mapping[str, Any]

# With fewer, a 95th percentile rests on fewer than five of them.
LEAST_SAMPLES = 100


class Measured(NamedTuple):
    """The fields of a ``Finding`` that depend on the results."""

    words: str
    outcome: Outcome
    conclusion: str = ""
    stand_in: str = ""


@dataclass(frozen=True)
class Claim:
    """``measure`` takes the results of ``experiments``. Our own claims have no section."""

    text: str
    section: str
    figure: str
    criterion: str
    experiments: tuple[str, ...]
    measure: Callable[..., Measured]


def share(met: Sequence[bool]) -> str:
    return f"{sum(met):,} of {len(met):,}"


def non_robust(cases: Sequence[Results]) -> list[bool]:
    return [case["verdict"] == "non-robust" for case in cases]


def failed_distances(case: Results) -> set[str]:
    return {name for name, test in case["distances"].items() if test["value"] > test["cutoff"]}


def too_few_samples(pictured: Results) -> str:
    """The stand-in, if this case's cut-off is too rough to judge by."""
    count = len(pictured["distances"]["wasserstein"]["samples"])
    return f"a cut-off from only {count} samples" if count < LEAST_SAMPLES else ""
