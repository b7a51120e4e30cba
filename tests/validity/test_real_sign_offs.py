"""Public evaluations. The figures come from scikit-learn and from independent prototypes."""

import gzip
from pathlib import Path

import polars as pl
import pytest

from shiftcert import InputError, certify_table, versus

EXAMPLE = Path(__file__).parents[2] / "examples" / "flights-source.csv.gz"
METHODS = ("sharp", "normal")


@pytest.fixture
def table(mirror):
    return lambda name: mirror / "tables" / f"{name}.parquet"


def uppers(function, data, **options):
    return [function(data, method=m, radius=0, **options).certificate.upper(0) for m in METHODS]


def test_the_example_by_day():
    rows, options = pl.read_csv(gzip.decompress(EXAMPLE.read_bytes())), {"cluster": "date"}
    options["threshold"] = 0.2
    recalls = [certify_table(rows, metric="recall", method=m, **options) for m in METHODS]
    assert [1 - r.certificate.lower(0) for r in recalls] == pytest.approx(
        [0.4913, 0.4419], abs=1e-4
    )
    for metric, expected in {"fpr": [0.3888, 0.3724], "error": [0.3905, 0.3713]}.items():
        found = uppers(certify_table, rows, metric=metric, **options)
        assert found == pytest.approx(expected, abs=1e-4)
    found = uppers(versus, rows, score="old_score", candidate_column="score", **options)
    assert found == pytest.approx([-0.0485, -0.0881], abs=1e-4)


def test_late_flights(table):
    flights = table("flights_time_source")
    for metric, expected in {"recall": 0.4142, "fpr": 0.0548, "precision": 0.4065}.items():
        estimate = certify_table(flights, metric=metric).certificate.estimate
        assert estimate == pytest.approx(expected, abs=5e-5)
    assert uppers(certify_table, flights, cluster="day") == pytest.approx(
        [0.1428, 0.1168], abs=1e-4
    )


def test_survey_weights(table):
    crashes = certify_table(table("crash_weighted"), weight="weight").certificate
    assert (crashes.estimate, crashes.upper(0)) == pytest.approx((0.0233, 0.0588), abs=1e-4)
    gate = {"threshold": 0.05, "radius": 0.02, "require": "precision>=0.1", "cluster": False}
    with pytest.raises(InputError) as raised:
        certify_table(table("crash_weighted"), **gate)
    assert raised.value.option == "weight"
    assert not certify_table(table("crash_weighted"), weight="weight", **gate)


def test_a_thousand_classes_are_pooled(mirror):
    path = mirror / "predictions" / "imagenet_val_resnet152.npz"
    assert (certify_table(path, shift="label").certificate.upper([0, 0.3]) <= [0.23, 0.47]).all()


def test_language_models(table):
    mmlu, options = table("llm_mmlu"), {"metric": "pass-rate", "value": "mixtral_pass"}
    assert not certify_table(mmlu, **options, radius=0, require=0.8, cluster=False)
    options["candidate_column"] = "gpt4_pass"
    assert versus(mmlu, **options).max_radius >= 0.08
    by_subject = versus(mmlu, **options, cluster="subject", method="normal").certificate
    assert by_subject.lower(0) == pytest.approx(0.0748, abs=1e-4)
    exact = versus(mmlu, **options, cluster="subject", radius=0).certificate
    assert exact.lower(0) == pytest.approx(-0.3054, abs=1e-4)
