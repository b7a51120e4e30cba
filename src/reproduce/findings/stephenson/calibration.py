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


def _held_back(results: Results) -> list[Results]:
    return [model for model in results["models"] if model["half"] == "held_back"]


def _stand_in(results: Results) -> str:
    count = len(_held_back(results))
    return f"only {count} held-back models" if count < LEAST_MODELS else ""


def _alarms(results: Results, check: str, models: list[Results], seen_by: str = "") -> Alarms:
    """On the decisions of these models that the check saw, or that the one ``seen_by`` did."""
    names = {model["name"] for model in models}
    checked = [
        decision
        for decision in results["decisions"]
        if decision["model"] in names and {check, seen_by or check} <= set(decision["alarms"])
    ]
    return Alarms(
        solid=[d["alarms"][check] for d in checked if d["kind"] == "solid"],
        fragile=[d["alarms"][check] for d in checked if d["kind"] == "fragile"],
    )


def _calibrated(results: Results, check: str, beside: dict[str, Alarms]) -> Measured:
    """The check's alarms at each size, and then those of the rivals ``beside`` it."""
    models, sentences, met = _held_back(results), [], []
    for n in sorted({model["n"] for model in models}):
        alarms = _alarms(results, check, [model for model in models if model["n"] == n])
        if alarms.solid:
            sentences.append(f"At {n:,} rows it raised an alarm on {alarms}.")
            met.append(alarms.meet(results["targets"]))
    if not met:
        return Measured("No held-back model went through this check.", Outcome.UNTESTED)
    by_construction = "The plain z-score, which tells them apart by construction,"
    rivals = beside | {by_construction: _alarms(results, "z", models, seen_by=check)}
    for name, alarms in rivals.items():
        if alarms.solid:
            sentences.append(f"{name} raised one on {alarms}.")
    outcome = graded(reproduced=all(met), qualified=any(met))
    return Measured(" ".join(sentences), outcome, stand_in=_stand_in(results))


def _certificate(results: Results) -> Measured:
    models, measured = _held_back(results), _calibrated(results, "certificate", {})
    alarmed = [m for m in models if any(_alarms(results, "certificate", [m]).solid)]
    words = measured.words
    if alarmed:
        names = ", ".join(f"{model['title']} at {model['n']:,} rows" for model in alarmed)
        words += f" The certificate's alarms on solid decisions came from {names}."
    conclusion = (
        "On Gaussian processes that were held back from tuning, our certificate raises an alarm "
        f"on {_alarms(results, 'certificate', models)}."
    )
    return measured._replace(words=words, conclusion=conclusion)


def _audit(results: Results) -> Measured:
    one = [model for model in _held_back(results) if model["inputs"] == 1]
    several = [model for model in _held_back(results) if model["inputs"] > 1]
    rivals = {
        "With one input, the paper's test": _alarms(results, "paper", one),
        "With several inputs, the paper's test": _alarms(results, "paper", several),
    }
    return _calibrated(results, "audit", rivals)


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
