"""Public evaluations. The figures come from scikit-learn and from independent prototypes."""

import pytest

from shiftcert import certify_table, versus


@pytest.fixture
def table(mirror):
    return lambda name: mirror / "tables" / f"{name}.parquet"


def test_late_flights(table):
    flights = table("flights_time_source")
    for metric, expected in {"recall": 0.4142, "fpr": 0.0548, "precision": 0.4065}.items():
        estimate = certify_table(flights, metric=metric).certificate.estimate
        assert estimate == pytest.approx(expected, abs=5e-5)
    by_day = certify_table(flights, cluster="day").certificate
    assert by_day.upper(0) == pytest.approx(0.1711, abs=1e-4)


def test_survey_weights(table):
    crashes = certify_table(table("crash_weighted"), weight="weight").certificate
    assert (crashes.estimate, crashes.upper(0)) == pytest.approx((0.0233, 0.0516), abs=1e-4)


def test_a_thousand_classes_are_pooled(mirror):
    path = mirror / "predictions" / "imagenet_val_resnet152.npz"
    assert (certify_table(path, shift="label").certificate.upper([0, 0.3]) <= [0.23, 0.47]).all()


def test_language_models(table):
    options = {"metric": "pass-rate", "value": "mixtral_pass"}
    assert certify_table(table("llm_mmlu"), **options, radius=0, require=0.8).passed is False
    assert versus(table("llm_mmlu"), **options, candidate_column="gpt4_pass").max_radius >= 0.08
