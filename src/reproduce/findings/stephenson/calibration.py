"""The claims of our own GP checks, against their calibration on held-back models."""

from typing import NamedTuple

from reproduce.findings.finding import Outcome, graded
from reproduce.findings.stephenson.claim import Claim, Measured, Results, share

LEAST_MODELS = 8


class Alarms(NamedTuple):
    """Whether a check raised an alarm, for each solid and each fragile decision."""

    solid: list[bool]
    fragile: list[bool]

    def __str__(self) -> str:
        return f"{share(self.solid)} solid and {share(self.fragile)} fragile decisions"

    def meet(self, targets: Results) -> bool:
        is_quiet = sum(self.solid) <= targets["solid"] * len(self.solid)
        return is_quiet and sum(self.fragile) >= targets["fragile"] * len(self.fragile)


def _held_back(results: Results) -> dict[str, int]:
    """Each held-back model's number of rows."""
    return {m["name"]: m["n"] for m in results["models"] if m["half"] == "held_back"}


def _stand_in(results: Results) -> str:
    count = len(_held_back(results))
    return f"only {count} held-back models" if count < LEAST_MODELS else ""


def _by_size(results: Results, check: str) -> dict[int, Alarms]:
    sizes = _held_back(results)
    found: dict[int, Alarms] = {}
    for decision in results["decisions"]:
        if decision["model"] in sizes and check in decision["alarms"]:
            alarms = found.setdefault(sizes[decision["model"]], Alarms([], []))
            if decision["kind"] in Alarms._fields:
                getattr(alarms, decision["kind"]).append(decision["alarms"][check])
    return dict(sorted(found.items()))


def _pooled(results: Results, check: str) -> Alarms:
    sizes = _by_size(results, check).values()
    return Alarms([a for s in sizes for a in s.solid], [a for s in sizes for a in s.fragile])


def _calibrated(results: Results, check: str, beside: dict[str, str]) -> Measured:
    sizes = _by_size(results, check)
    if not sizes:
        return Measured("No held-back model went through this check.", Outcome.UNTESTED)
    sentences = [f"At {n:,} rows it raised an alarm on {alarms}." for n, alarms in sizes.items()]
    for other, name in beside.items():
        if (alarms := _pooled(results, other)).solid:
            sentences.append(f"{name} raised one on {alarms}.")
    met = [alarms.meet(results["targets"]) for alarms in sizes.values()]
    outcome = graded(reproduced=all(met), qualified=any(met))
    return Measured(" ".join(sentences), outcome, stand_in=_stand_in(results))


Z_SCORE = {"z": "The plain z-score, which tells them apart by construction,"}


def _certificate(results: Results) -> Measured:
    conclusion = (
        "On Gaussian processes that were held back from tuning, our certificate raises an alarm "
        f"on {_pooled(results, 'certificate')}."
    )
    return _calibrated(results, "certificate", Z_SCORE)._replace(conclusion=conclusion)


def _audit(results: Results) -> Measured:
    return _calibrated(results, "audit", {"paper": "The paper's test"} | Z_SCORE)


def _foretells(results: Results) -> Measured:
    flips = results["flips"]["all"]
    counts = f"Refits flipped {flips['flipped']} of {flips['decisions']:,} decisions."
    if not flips["auc"]:
        return Measured(counts, Outcome.UNTESTED)
    (_, low, high), auc = flips["lead"], {check: auc for check, (auc, *_) in flips["auc"].items()}
    words = (
        f"{counts} The certificate ranks them with an AUC of {auc['certificate']:.2f}, and the "
        f"z-score with {auc['z']:.2f}. The difference is between {low:+.2f} and {high:+.2f}."
    )
    outcome = graded(reproduced=low > 0, qualified=auc["certificate"] > auc["z"])
    return Measured(words, outcome, stand_in=_stand_in(results))


TARGETS = (
    "On held-back models of each size, it raises an alarm on at most 10% of solid decisions and "
    "at least 75% of fragile ones. The claim is qualified if that holds at some sizes only."
)
CLAIMS = [
    Claim(
        "The GP certificate tells solid decisions from fragile ones.",
        "",
        "gp_calibration",
        TARGETS,
        ("calibration",),
        _certificate,
    ),
    Claim(
        "Our GP audit tells solid decisions from fragile ones.",
        "",
        "gp_calibration",
        TARGETS,
        ("calibration",),
        _audit,
    ),
    Claim(
        "The GP certificate foretells which decisions a refit flips better than the z-score does.",
        "",
        "gp_calibration",
        "The 95% interval of the difference in AUC is above 0. The claim is qualified if only "
        "its estimate is.",
        ("calibration",),
        _foretells,
    ),
]
