"""The claims of our own GP checks, against their calibration."""

from reproduce.findings.finding import Outcome, graded
from reproduce.findings.stephenson.claim import Claim, Measured, Results

LEAST_MODELS = 10


def _stand_in(results: Results) -> str:
    count = len(results["models"])
    return f"only {count} models" if count < LEAST_MODELS else ""


def _alarms(results: Results, check: str, half: str) -> tuple[str, bool]:
    """A check's alarms on some models, and whether they meet both targets."""
    counts, targets = results["alarms"][half].get(check), results["targets"]
    if not counts:
        return "no decisions", False
    (false, solid), (true, fragile) = counts["solid"], counts["fragile"]
    met = false <= targets["solid"] * solid and true >= targets["fragile"] * fragile
    return f"{false} of {solid} solid and {true} of {fragile} fragile", met


def _calibrated(results: Results, check: str) -> Measured:
    (held_back, met), (tuning, met_tuning) = (
        _alarms(results, check, half) for half in ("held_back", "tuning")
    )
    words = f"Alarms on held-back models: {held_back}; on tuning models: {tuning}"
    outcome = graded(reproduced=met and met_tuning, qualified=met or met_tuning)
    return Measured(words, outcome, stand_in=_stand_in(results))


def _certificate(results: Results) -> Measured:
    paper, audit, certificate = (
        _alarms(results, check, "held_back")[0] for check in ("paper", "audit", "certificate")
    )
    conclusion = (
        f"On GPs held back from tuning, the warp test of Stephenson et al. raises an alarm on "
        f"{paper} decisions; our audit on {audit}; and our certificate on {certificate}."
    )
    return _calibrated(results, "certificate")._replace(conclusion=conclusion)


def _foretells(results: Results) -> Measured:
    flips = results["flips"]["all"]
    counts = f"{flips['flipped']} flips in {flips['decisions']:,} decisions"
    if not flips["auc"]:
        return Measured(counts, Outcome.UNTESTED)
    (_, low, high), auc = flips["lead"], {check: auc for check, (auc, *_) in flips["auc"].items()}
    words = (
        f"AUC {auc['certificate']:.2f} against {auc['z']:.2f} (difference {low:+.2f} to "
        f"{high:+.2f}), on {counts}"
    )
    outcome = graded(reproduced=low > 0, qualified=auc["certificate"] > auc["z"])
    return Measured(words, outcome, stand_in=_stand_in(results))


TARGETS = "Alarms on at most 10% of solid and at least 75% of fragile decisions, in both halves"
CLAIMS = [
    Claim(
        "The GP certificate tells solid decisions from fragile ones",
        "",
        "gp_calibration",
        TARGETS,
        ("calibration",),
        _certificate,
    ),
    Claim(
        "So does our GP audit",
        "",
        "gp_calibration",
        TARGETS,
        ("calibration",),
        lambda results: _calibrated(results, "audit"),
    ),
    Claim(
        "The certified factor predicts a refit's flips better than the z-score",
        "",
        "gp_calibration",
        "The 95% interval of the difference in AUC is above 0; qualified if only its estimate is",
        ("calibration",),
        _foretells,
    ),
]
