import re

import pytest

from reproduce.findings.finding import Outcome
from reproduce.findings.stephenson.assess import assess
from reproduce.findings.stephenson.warps import PUBLISHED_HYPERPARAMETERS

DISTANCES = ("wasserstein", "frobenius", "nuclear", "spectral", "infinity", "kl")
YES, PARTLY, NO, UNTESTED = Outcome.REPRODUCED, Outcome.QUALIFIED, Outcome.REFUTED, Outcome.UNTESTED


def case(non_robust, fails=(), samples=100, **fields):
    test = {"cutoff": 2, "samples": [1] * samples}
    return {
        "verdict": "non-robust" if non_robust else "not-found",
        "reached": True,
        "resampling": f"{samples} refits",
        "distances": {name: test | {"value": 1 + 2 * (name in fails)} for name in DISTANCES},
    } | fields


def judged(**experiments):
    """The findings that these experiments bear on."""
    pairs = zip(assess(experiments), assess({}), strict=True)
    return [finding for finding, not_run in pairs if finding != not_run]


def outcomes(**experiments):
    return [UNTESTED if finding.stand_in else finding.outcome for finding in judged(**experiments)]


def synthetic(extrapolation, interpolation, **fields):
    """Of four settings on the paper's data, so many are non-robust. Other data agree with it."""
    counts = {"extrapolation": extrapolation, "interpolation": interpolation}
    own = [
        case(setting < count, task=task, paper_data=True, **fields)
        for setting in range(4)
        for task, count in counts.items()
    ]
    for pictured in own[:2]:
        pictured["posteriors"] = {}
    others = [case(task == "extrapolation", task=task, paper_data=False) for task in counts]
    return {"cases": own + 10 * others}


def patients(rising, falling, falling_again=None, **fields):
    """Of three patients with each trend, so many are non-robust."""
    fields = {"simulated": False, "baseline": 120, "threshold": 130, "posteriors": {}} | fields
    counts = {"rising": (rising, rising), "falling": (falling, falling_again or falling)}
    cases = [
        case(index < first, trend=trend, second_judgement=case(index < second), **fields)
        for trend, (first, second) in counts.items()
        for index in range(3)
    ]
    return {"cases": cases}


def forecast(**changes):
    asked = {"train_before": 2004, "year": 2019, "threshold": 415, "baseline": 404, "value": 415}
    return case(True, hyperparameters=PUBLISHED_HYPERPARAMETERS, **asked) | changes


def digits(accuracy=0.925, failures=0, train_images=1000):
    flips = [
        case(index >= failures, reached=index >= failures, distances=dict.fromkeys(DISTANCES, 1))
        for index in range(20)
    ]
    return {
        "train_images": train_images,
        "test_images": 10000,
        "test_accuracy": accuracy,
        "flips": flips,
        "distances": {name: {"value": [1] * 20, "cutoff": 2} for name in DISTANCES},
        "grid": {"test_accuracy": [[accuracy, 0.91]]},
    }


def test_what_was_not_run_is_untested():
    assert {finding.outcome for finding in assess({})} == {UNTESTED}


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (synthetic(4, 1), YES),
        (synthetic(4, 2), PARTLY),
        (synthetic(1, 0), PARTLY),
        (synthetic(2, 2), UNTESTED),
        (synthetic(4, 0, samples=99), UNTESTED),
    ],
)
def test_both_synthetic_verdicts_must_hold_together_on_the_papers_data(results, expected):
    assert outcomes(synthetic=results) == [expected]


def test_the_other_data_sets_are_counted_beside_the_papers():
    (finding,) = judged(synthetic=synthetic(3, 2))
    assert "1 of 4" in finding.measured
    assert "10 of 10" in finding.measured


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (patients(2, 1), [YES, YES]),
        (patients(1, 2), [PARTLY, PARTLY]),
        (patients(0, 3), [UNTESTED] * 2),  # They are not the paper's patients.
        (patients(2, 1, baseline=140), [UNTESTED] * 2),
        (patients(2, 1, simulated=True), [UNTESTED] * 2),
        (patients(2, 1, samples=20), [UNTESTED] * 2),
    ],
)
def test_heart_rate_claims_need_real_patients_whose_alarm_is_off(results, expected):
    assert outcomes(heart_rate=results) == expected


def test_a_verdict_that_depends_on_the_resampling_is_a_conclusion():
    rising, falling = judged(heart_rate=patients(3, 0, falling_again=2))
    assert not rising.conclusion
    assert re.findall(r"\d+ of \d+", falling.conclusion) == ["0 of 3", "2 of 3"]


def test_results_of_version_0_2_are_still_judged():
    """They had one resampler for each patient, and no data that match the paper's."""
    lines, rates = synthetic(4, 0), patients(2, 1)
    for stored in lines["cases"]:
        stored.pop("paper_data", None)
    for stored in rates["cases"]:
        del stored["second_judgement"]
    assert outcomes(synthetic=lines, heart_rate=rates) == [UNTESTED, YES, YES, UNTESTED]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, YES),
        ({"train_before": 2003, "threshold": 415.5}, YES),
        ({"hyperparameters": PUBLISHED_HYPERPARAMETERS | {"noise": 0.2}}, PARTLY),
        ({"verdict": "not-found"}, NO),
        ({"train_before": 1986}, UNTESTED),
        (case(True, samples=20), UNTESTED),
    ],
)
def test_the_co2_claim_needs_the_papers_years_and_fit(changes, expected):
    assert outcomes(co2=forecast(**changes)) == [expected]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (digits(0.919, failures=1), [YES, YES]),
        (digits(0.925, failures=2), [PARTLY, PARTLY]),
        (digits(0.89, failures=20), [NO, NO]),
        (digits(train_images=500), [UNTESTED] * 2),
        (digits() | {"test_images": 100}, [UNTESTED] * 2),
    ],
)
def test_mnist_claims_need_a_thousand_digits(results, expected):
    assert outcomes(mnist=results) == expected


@pytest.mark.parametrize(
    ("count", "fails", "expected"),
    [(4, "infinity", YES), (1, "spectral", PARTLY), (4, "kl", UNTESTED)],
)
def test_only_two_norms_overturn_a_verdict(count, fails, expected):
    results = synthetic(count, 0, fails=[fails])
    assert outcomes(synthetic=results, heart_rate=patients(1, 1))[-1] == expected


@pytest.mark.parametrize(
    ("fails", "failures", "expected"), [([], 0, YES), (["kl"], 0, PARTLY), (["kl"], 2, NO)]
)
def test_every_distance_must_agree(fails, failures, expected):
    results = forecast(**case(True, fails))
    assert outcomes(co2=results, mnist=digits(failures=failures))[-1] == expected
