import pytest

from reproduce.findings.finding import OURS, Outcome
from reproduce.findings.stephenson.assess import assess

YES, PARTLY, NO = Outcome.REPRODUCED, Outcome.QUALIFIED, Outcome.REFUTED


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


def ours(results):
    return [finding for finding in assess({"calibration": results}) if finding.paper == OURS]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (calibration(), [YES, YES, YES]),
        (calibration(held_back=(3, 15), lead=(0.1, -0.01, 0.2)), [PARTLY, YES, PARTLY]),
        (calibration(held_back=(2, 14), tuning=(3, 20), lead=(-0.1, -0.2, 0.1)), [NO, YES, NO]),
    ],
)
def test_our_checks_must_meet_their_targets(results, expected):
    assert [finding.outcome for finding in ours(results)] == expected


def test_a_few_models_test_nothing():
    assert all(finding.stand_in for finding in ours(calibration(models=9)))
