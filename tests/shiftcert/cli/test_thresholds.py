"""Expected ranges come from trying every score against SciPy's beta quantiles."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta

import shiftcert

RADIUS = 0.03


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    labels = (rng.random(4000) < 0.3).astype(int)
    scores = (1 / (1 + np.exp(-rng.normal(2.5 * labels - 1.5)))).round(3)
    return pl.DataFrame({"label": labels, "score": scores})


def worst(mistakes, delta):
    rate = beta.isf(delta, mistakes.sum() + 1, (~mistakes).sum()) if not mistakes.all() else 1
    return np.sin(min(np.pi / 2, np.arcsin(np.sqrt(rate)) + np.arccos(1 - RADIUS**2))) ** 2


def passing(rows, recall, fpr, delta):
    positives, negatives = (rows.filter(label=label)["score"].to_numpy() for label in (1, 0))
    return [
        threshold
        for threshold in np.unique(rows["score"])
        if 1 - worst(positives < threshold, delta) >= recall
        and worst(negatives >= threshold, delta) <= fpr
    ]


def search(rows, *require, **options):
    return shiftcert.certify_table(
        rows, threshold="auto", radius=RADIUS, require=require, **options
    )


@pytest.mark.parametrize("other", ["fpr<=0.3", "specificity>=0.7"])
def test_each_end_gets_half_of_the_chance_of_a_miss(rows, other):
    expected = passing(rows, 0.7, 0.3, 0.005)
    assert search(rows, "recall>=0.7", other).thresholds == (expected[0], expected[-1])


@pytest.mark.parametrize("prevalence", [None, (0.2, 0.4)])
@pytest.mark.parametrize("metric", ["precision", "f1"])
def test_precision_and_f1_are_limits_on_the_false_positive_rate(rows, metric, prevalence):
    delta, positives = 0.01 / (2 if prevalence else 3), rows["label"].sum()
    share = prevalence[0] if prevalence else beta.ppf(delta, positives, len(rows) - positives + 1)
    allowed = {"precision": share * 0.7 * 0.4 / 0.6, "f1": 2 * share * 0.7 / 0.6 - share * 1.7}
    expected = passing(rows, 0.7, allowed[metric] / (1 - share), delta)
    found = search(rows, "recall>=0.7", f"{metric}>=0.6", prevalence=prevalence)
    assert found.thresholds == (expected[0], expected[-1])


def test_the_range_holds_in_every_group(rows):
    rows = rows.with_columns(site=pl.int_range(len(rows)) % 2)
    ranges = [passing(rows.filter(site=site), 0.7, 0.3, 0.0025) for site in (0, 1)]
    low, high = search(rows, "recall>=0.7", "fpr<=0.3", by="site").thresholds
    assert low == pytest.approx(max(each[0] for each in ranges), abs=0.002)
    assert high == pytest.approx(min(each[-1] for each in ranges), abs=0.002)


@pytest.mark.parametrize("method", ["sharp", "normal"])
def test_both_ends_pass_as_stated_thresholds_even_beside_the_models_decisions(rows, method):
    rows = rows.with_columns(
        prediction=(pl.col("score") > 0.9).cast(int), day=pl.int_range(4000) % 50
    )
    gate = {"require": ["recall>=0.6", "fpr<=0.3"], "radius": RADIUS, "cluster": "day"}
    for end in shiftcert.certify_table(rows, threshold="auto", method=method, **gate).thresholds:
        assert shiftcert.certify_table(rows, threshold=end, method=method, confidence=0.995, **gate)


@pytest.mark.parametrize(("recall", "status"), [(0.7, 0), (0.97, 1)])
def test_the_command(command, save, rows, recall, status):
    gate = ("certify", save(rows.write_csv()), "--threshold", "auto", "--radius", RADIUS)
    gate += ("--require", f"recall>={recall}", "--require", "fpr<=0.3")
    expected = passing(rows, recall, 0.3, 0.005)
    outcome = command(*gate, "--json")
    assert (outcome.status, outcome.json["passed"]) == (status, status == 0)
    assert outcome.json["thresholds"] == ([expected[0], expected[-1]] if expected else None)
    text = command(*gate, "--report", "out.html").text
    assert not expected or f"from {expected[0]} to {expected[-1]}" in text
    assert "<img" in Path("out.html").read_text(encoding="utf-8")


def test_the_flights_example(command, save):
    """The ranges are those of an independent prototype."""
    file = save(command("example", "source").out)
    gate = ("certify", file, "--threshold", "auto", "--radius", 0.02, "--json")
    gate += ("--require", "recall>=0.45", "--require", "fpr<=0.45")
    assert command(*gate, "--cluster", "date").json["thresholds"] == [0.2, 0.2]
    assert command(*gate, "--cluster", "none").json["thresholds"] == [0.19, 0.23]
    assert command(*gate).status == 2


@pytest.mark.parametrize(
    ("require", "options", "option"),
    [
        ([], {}, "require"),
        (["recall>=0.5"], {}, "require"),
        (["fpr<=0.5", "precision>=0.5"], {}, "require"),
        (["recall>=0.5", "fpr<=0.5", "error<=0.5"], {}, "require"),
        (["recall>=0.5", "fpr<=0.5"], {"shift": "label"}, "shift"),
        (["recall>=0.5", "fpr<=0.5"], {"method": "gramian"}, "method"),
        (["recall>=0.5", "fpr<=0.5"], {"positive": 0, "score_of": 1}, "score"),
    ],
)
def test_a_search_without_a_proof_is_refused(rows, require, options, option):
    with pytest.raises(shiftcert.InputError) as raised:
        search(rows, *require, **options)
    assert raised.value.option == option


def test_the_approximation_finds_the_thresholds_of_a_model_that_makes_few_mistakes():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=4000)
    scores = 1 / (1 + np.exp(-rng.normal(5 * labels - 2.5)))
    rows = pl.DataFrame({"label": labels, "score": scores, "day": np.arange(4000) % 40})
    options = {"require": ["recall>=0.9", "fpr<=0.1"], "cluster": "day", "method": "normal"}
    assert shiftcert.certify_table(rows, threshold=0.5, radius=0, **options)
    found = shiftcert.certify_table(rows, threshold="auto", radius=0, **options)
    low, high = found.to_dict()["thresholds"]
    assert low < 0.5 < high
