import pytest

from reproduce.findings.finding import OURS, Outcome
from reproduce.findings.stephenson.assess import assess

YES, PARTLY, NO = Outcome.REPRODUCED, Outcome.QUALIFIED, Outcome.REFUTED


def calibration(small=(2, 15), large=(0, 20), lead=(0.1, 0.01, 0.2), models=8):
    """The certificate's alarms among 20 solid and 20 fragile decisions, at each of two sizes."""
    counts = {"small": small, "large": large, "tuning": (20, 0)}
    decisions = [
        {
            "model": model,
            "kind": kind,
            "alarms": {"certificate": i < count, "audit": kind != "solid"},
        }
        for model, both in counts.items()
        for kind, count in zip(("solid", "fragile"), both, strict=True)
        for i in range(20)
    ]
    sizes = {"small": 50, "large": 1000} | {f"other{i}": 50 for i in range(models - 2)}
    auc = {"certificate": [0.8 + lead[0], 0, 1], "z": [0.8, 0, 1]}
    return {
        "models": [
            {"name": "tuning", "n": 50, "half": "tuning"},
            *(
                {"name": name, "title": name, "n": n, "inputs": 1, "half": "held_back"}
                for name, n in sizes.items()
            ),
        ],
        "targets": {"solid": 0.1, "fragile": 0.75},
        "decisions": decisions,
        "flips": {"all": {"decisions": 99, "flipped": 9, "auc": auc, "lead": lead}},
    }


def ours(results):
    return [finding for finding in assess({"calibration": results}) if finding.paper == OURS]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        (calibration(), [YES, YES, YES]),
        (calibration(small=(3, 15), lead=(0.1, -0.01, 0.2)), [PARTLY, YES, PARTLY]),
        (calibration(small=(2, 14), large=(3, 20), lead=(-0.1, -0.2, 0.1)), [NO, YES, NO]),
    ],
)
def test_our_checks_must_meet_their_targets_at_each_size(results, expected):
    assert [finding.outcome for finding in ours(results)] == expected


def test_a_few_models_test_nothing():
    assert all(finding.stand_in for finding in ours(calibration(models=7)))


def test_the_z_score_is_counted_on_the_decisions_that_the_audit_saw():
    results = calibration()
    for decision in results["decisions"]:
        decision["alarms"]["z"] = decision["kind"] == "fragile"
        if decision["model"] == "large":
            del decision["alarms"]["audit"]
    certificate, audit, _ = ours(results)
    assert "one on 0 of 40 solid and 40 of 40 fragile" in certificate.measured
    assert "one on 0 of 20 solid and 20 of 20 fragile" in audit.measured
