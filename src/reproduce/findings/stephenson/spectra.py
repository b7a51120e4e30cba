"""The paper's claims on stationary alternatives: its synthetic data and its heart rates."""

from collections.abc import Sequence

from reproduce.findings.finding import Outcome, graded
from reproduce.findings.stephenson.claim import (
    Claim,
    Measured,
    Results,
    failed_distances,
    non_robust,
    share,
    too_few_samples,
)


def _pictured(results: Results) -> list[Results]:
    return [case for case in results["cases"] if "posteriors" in case]


def _by_examples(met: Sequence[bool]) -> Outcome:
    """Our examples can bear out the paper's one, but they cannot refute it."""
    if not any(met):
        return Outcome.UNTESTED
    return graded(reproduced=2 * sum(met) > len(met), qualified=True)


def _both_verdicts(cases: Sequence[Results]) -> list[bool]:
    """For each setting, whether extrapolation is non-robust and interpolation is not."""
    # Each task has the same settings, in the same order.
    beyond, amid = (
        non_robust([case for case in cases if case["task"] == task])
        for task in ("extrapolation", "interpolation")
    )
    return [outer and not inner for outer, inner in zip(beyond, amid, strict=True)]


def _synthetic_stand_in(results: Results) -> str:
    first = _pictured(results)[0]
    return too_few_samples(first) if first.get("paper_data") else "other simulated data"


def _contrast(results: Results) -> Measured:
    cases = results["cases"]
    (pictured,) = _both_verdicts(_pictured(results))
    own = _both_verdicts([case for case in cases if case.get("paper_data")])
    others = _both_verdicts([case for case in cases if not case.get("paper_data")])
    words = (
        f"The pictured setting {'gives' if pictured else 'does not give'} both verdicts. "
        f"On the data that match the paper's, {share(own)} choices of threshold and centring give "
        f"both. On other data from the same recipe, {share(others)} pairs of data set and "
        "threshold do."
    )
    return Measured(words, _by_examples(own), stand_in=_synthetic_stand_in(results))


def _patients_stand_in(results: Results) -> str:
    first = _pictured(results)[0]
    return "simulated patients" if first["simulated"] else too_few_samples(first)


def _patients(results: Results, trend: str) -> list[Results]:
    """Those with this trend whose alarm is off, as in the paper."""
    return [
        case
        for case in results["cases"]
        if case["trend"] == trend and case["baseline"] < case["threshold"]
    ]


def _resampler(judgement: Results) -> str:
    """Its name without the number of samples, which is larger for the pictured patients."""
    return str(judgement["resampling"].split(" ", 1)[1])


def _alarm(results: Results, trend: str, *, paper_finds_it: bool) -> Measured:
    cases, stand_in = _patients(results, trend), _patients_stand_in(results)
    if not cases:
        words = f"No patient with a {trend} rate is below the alarm."
        return Measured(words, Outcome.UNTESTED, stand_in=stand_in)
    found = non_robust(cases)
    outcome = _by_examples([verdict == paper_finds_it for verdict in found])
    words = (
        f"With a {trend} rate and the alarm off, the decision is non-robust for {share(found)} "
        f"patients, judged against {_resampler(cases[0])}."
    )
    conclusion = ""
    if seconds := [case["second_judgement"] for case in cases if "second_judgement" in case]:
        again = non_robust(seconds)
        words += f" Against {_resampler(seconds[0])}, it is non-robust for {share(again)}."
        if _by_examples([verdict == paper_finds_it for verdict in again]) != outcome:
            conclusion = (
                "The heart-rate verdict of Stephenson et al. depends on how the hyperparameters "
                f"are resampled, which their appendix does not say. {words}"
            )
            words += " So the verdict depends on the resampling."
    return Measured(words, outcome, conclusion, stand_in)


def _norms_overturn(synthetic: Results, patients: Results) -> Measured:
    """The paper's two examples are its extrapolation and its rising patient."""
    own = [case for case in synthetic["cases"] if case.get("paper_data")]
    groups = (
        [case for case in own if case["task"] == "extrapolation"],
        _patients(patients, "rising"),
    )
    beyond, rising = (
        [
            bool({"spectral", "infinity"} & failed_distances(case))
            for case in group
            if case["verdict"] == "non-robust"
        ]
        for group in groups
    )
    words = (
        f"One of these norms overturns {share(beyond)} non-robust extrapolations on the data that "
        f"match the paper's, and {share(rising)} non-robust alarms for a rising rate."
    )
    stand_in = _synthetic_stand_in(synthetic) or _patients_stand_in(patients)
    return Measured(words, _by_examples(beyond + rising), stand_in=stand_in)


_EXAMPLES = (
    "The paper shows one example, and its appendix does not give {unknown}. The claim is "
    "reproduced if it holds for most of our {ours}. It is qualified if it holds for some, and "
    "otherwise untested."
)
_PATIENTS = _EXAMPLES.format(unknown="the patient", ours="patients from the same challenge")

CLAIMS = [
    Claim(
        "Extrapolating a noisy line is non-robust, and interpolating it is not found to be.",
        "App. B",
        "gp_synthetic_verdicts",
        _EXAMPLES.format(unknown="the threshold or centring", ours="guesses at them"),
        ("synthetic",),
        _contrast,
    ),
    Claim(
        "An alarm at 130 bpm is non-robust for a rising heart rate.",
        "§3",
        "gp_heart_rate_verdicts",
        _PATIENTS,
        ("heart_rate",),
        lambda results: _alarm(results, "rising", paper_finds_it=True),
    ),
    Claim(
        "Non-robustness is not found for a falling heart rate.",
        "App. C",
        "gp_heart_rate_verdicts",
        _PATIENTS,
        ("heart_rate",),
        lambda results: _alarm(results, "falling", paper_finds_it=False),
    ),
    Claim(
        "The spectral or infinity norm overturns the non-robust synthetic and heart-rate verdicts.",
        "App. G",
        "gp_synthetic_distances",
        _EXAMPLES.format(unknown="the alternative kernels", ours="non-robust cases"),
        ("synthetic", "heart_rate"),
        _norms_overturn,
    ),
]
