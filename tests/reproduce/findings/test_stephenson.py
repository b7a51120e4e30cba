import pytest

from reproduce.findings.finding import OURS, Outcome
from reproduce.findings.stephenson import PUBLISHED_HYPERPARAMETERS, assess

DISTANCES = ("wasserstein", "frobenius", "nuclear", "spectral", "infinity", "kl")
YES, PARTLY, NO, UNTESTED = Outcome.REPRODUCED, Outcome.QUALIFIED, Outcome.REFUTED, Outcome.UNTESTED


def case(non_robust, fails=(), **fields):
    return {
        "verdict": "non-robust" if non_robust else "not-found",
        "reached": True,
        "distances": {name: {"value": 1 + 2 * (name in fails), "cutoff": 2} for name in DISTANCES},
        "certificate": {"max_factor": 1.329 if non_robust else 4, "required": 1.5},
    } | fields


def judged(**experiments):
    """The findings that these experiments bear on."""
    pairs = zip(assess(experiments), assess({}), strict=True)
    return [finding for finding, not_run in pairs if finding != not_run]


def outcomes(**experiments):
    return [finding.outcome for finding in judged(**experiments)]


def synthetic(extrapolation, interpolation, data_sets=10, fails=()):
    counts = {"extrapolation": extrapolation, "interpolation": interpolation}
    cases = [
        case(seed < count, fails, task=task, shift=1, data_seed=seed)
        for seed in range(data_sets)
        for task, count in counts.items()
    ]
    return {"cases": cases}


def patients(rising, falling, **fields):
    fields = {"simulated": False, "baseline": 120, "threshold": 130} | fields
    counts = {"rising": rising, "falling": falling}
    return {"cases": [case(i < n, trend=t, **fields) for t, n in counts.items() for i in range(3)]}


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


def calibration(held_back=(2, 15), tuning=(0, 20), lead=(0.1, 0.01, 0.2), models=10):
    def counts(false, true):
        return {"solid": [false, 20], "fragile": [true, 20]}

    fixed = {"paper": counts(18, 19), "audit": counts(1, 17)}
    auc = {"certificate": [0.8 + lead[0], 0, 1], "z": [0.8, 0, 1]}
    return {
        "models": [{}] * models,
        "targets": {"solid": 0.1, "fragile": 0.75},
        "alarms": {
            "held_back": fixed | {"certificate": counts(*held_back)},
            "tuning": fixed | {"certificate": counts(*tuning)},
        },
        "flips": {"all": {"decisions": 99, "flipped": 9, "auc": auc, "lead": lead}},
    }


def test_what_was_not_run_is_not_tested():
    assert {finding.outcome for finding in assess({})} == {UNTESTED}


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (synthetic(8, 2), YES),
        (synthetic(8, 3), PARTLY),
        (synthetic(1, 0), PARTLY),
        (synthetic(5, 5), NO),
        (synthetic(9, 0, data_sets=9), UNTESTED),
    ],
)
def test_both_synthetic_verdicts_must_hold_on_one_data_set(results, expected):
    assert outcomes(synthetic=results) == [expected]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (patients(2, 1), [YES, YES]),
        (patients(1, 2), [PARTLY, PARTLY]),
        (patients(0, 3), [NO, NO]),
        (patients(2, 1, baseline=140), [UNTESTED] * 2),
        (patients(2, 1, simulated=True), [UNTESTED] * 2),
    ],
)
def test_heart_rate_claims_need_real_patients_whose_alarm_is_off(results, expected):
    assert outcomes(heart_rate=results) == expected


def test_simulated_patients_are_called_so():
    rising, _ = judged(heart_rate=patients(2, 1, simulated=True))
    assert rising.measured == "Non-robust for 2 of 3 simulated patients below it; we certify 1"


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, YES),
        ({"train_before": 2003, "threshold": 415.5}, YES),
        ({"hyperparameters": PUBLISHED_HYPERPARAMETERS | {"noise": 0.2}}, PARTLY),
        ({"verdict": "not-found"}, NO),
        ({"train_before": 1986}, UNTESTED),
    ],
)
def test_the_co2_claim_needs_the_papers_years_and_fit(changes, expected):
    (finding,) = judged(co2=forecast(**changes))
    assert finding.outcome == expected
    assert "certified factor 1.32" in finding.measured
    assert ("is non-robust" in finding.conclusion) == (expected in (YES, PARTLY))


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (digits(0.919, failures=1), [YES, YES]),
        (digits(0.925, failures=2), [PARTLY, PARTLY]),
        (digits(0.89, failures=20), [NO, NO]),
        (digits(train_images=500), [UNTESTED] * 2),
    ],
)
def test_mnist_claims_need_a_thousand_digits(results, expected):
    assert outcomes(mnist=results) == expected


@pytest.mark.parametrize(
    ("count", "fails", "expected"), [(4, "infinity", YES), (1, "spectral", PARTLY), (4, "kl", NO)]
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


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (calibration(), [YES, YES, YES]),
        (calibration(held_back=(3, 15), lead=(0.1, -0.01, 0.2)), [PARTLY, YES, PARTLY]),
        (calibration(held_back=(2, 14), tuning=(3, 20), lead=(-0.1, -0.2, 0.1)), [NO, YES, NO]),
        (calibration(models=9), [UNTESTED] * 3),
    ],
)
def test_our_checks_must_meet_their_targets(results, expected):
    assert outcomes(calibration=results) == expected


def test_the_conclusion_counts_the_held_back_models():
    finding, *_ = judged(calibration=calibration())
    assert finding.paper == OURS
    assert "alarm on 18 of 20 solid and 19 of 20 fragile decisions" in finding.conclusion
    assert "certificate on 2 of 20 solid and 15 of 20 fragile" in finding.conclusion
