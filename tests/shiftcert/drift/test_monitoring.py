"""`shiftcert.monitor` on frames. Measured values are checked against scikit-learn."""

import json

import numpy as np
import polars as pl
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit, rel_entr
from scipy.stats import binom
from sklearn import metrics

from shiftcert import InputError, monitor
from shiftcert.radii import Radius


def draw(n, seed, *, centre=0.0, flipped=0.0):
    """Calibrated scores, cut at 0.3. ``flipped`` is a share of labels that they do not explain."""
    rng = np.random.default_rng(seed)
    scores = expit(rng.normal(centre, 2, n))
    labels = rng.binomial(1, scores) ^ (rng.random(n) < flipped)
    return pl.DataFrame({"label": labels, "score": scores, "prediction": 1 * (scores >= 0.3)})


SOURCE, TARGET = draw(4000, 0), draw(2000, 1, centre=1)


def hard(wrong, n, said=0):
    return pl.DataFrame({"label": [1 - said] * wrong + [said] * (n - wrong), "prediction": said})


def test_one_stratum_gives_chernoffs_bound_and_then_the_binomial_quantile():
    def surplus(p):
        return rel_entr(100, 1000 * p) + rel_entr(900, 1000 * (1 - p)) - np.log(200)

    angle = np.arccos(1 - 0.05**2)
    low, high = (np.arcsin(np.sqrt(brentq(surplus, *ends))) for ends in ((0.01, 0.1), (0.1, 0.5)))
    window = monitor(hard(100, 1000), hard(0, 500).drop("label"), rows=500, radius=0.05).latest
    assert window.estimate == pytest.approx(0.1)
    assert window.upper == pytest.approx(binom.isf(0.005, 500, np.sin(high + angle) ** 2) / 500)
    assert window.lower == pytest.approx(binom.ppf(0.005, 500, np.sin(low - angle) ** 2) / 500)


@pytest.mark.parametrize(
    ("options", "truth"),
    [
        ({}, lambda y, said, _: metrics.zero_one_loss(y, said)),
        ({"metric": "accuracy"}, lambda y, said, _: metrics.accuracy_score(y, said)),
        ({"threshold": 0.8}, lambda y, _, score: metrics.zero_one_loss(y, score >= 0.8)),
        ({"metric": "precision"}, lambda y, said, _: metrics.precision_score(y, said)),
        ({"metric": "recall"}, lambda y, said, _: metrics.recall_score(y, said)),
        ({"metric": "f1"}, lambda y, said, _: metrics.f1_score(y, said)),
        ({"metric": "fpr"}, lambda y, said, _: 1 - metrics.recall_score(y, said, pos_label=0)),
        ({"metric": "brier"}, lambda y, _, score: metrics.brier_score_loss(y, score)),
    ],
)
def test_each_metric_is_measured_and_foreseen(options, truth):
    value = truth(*TARGET["label", "prediction", "score"])
    late = monitor(SOURCE, TARGET, rows=2000, **options).latest
    early = monitor(SOURCE, TARGET.drop("label"), rows=2000, **options).latest
    assert (late.measured, late.needed_radius) == (pytest.approx(value), 0)
    assert (early.measured, early.needed_radius) == (None, None)
    assert (early.lower, early.upper) == (late.lower, late.upper)
    assert early.lower < value < early.upper < early.lower + 0.3
    assert early.estimate == pytest.approx(value, abs=0.03)


def test_a_regression_is_corrected_for_its_estimates():
    rng = np.random.default_rng(0)

    def sample(low):
        estimates = rng.uniform(low, 100, 5000)
        return pl.DataFrame(
            {"label": rng.normal(estimates, estimates / 10), "prediction": estimates}
        )

    source, target = sample(0), sample(70)
    window = monitor(source, target, rows=5000, metric="rmse", cap=50).latest
    assert window.measured == pytest.approx(metrics.root_mean_squared_error(*target))
    assert metrics.root_mean_squared_error(*source) < window.lower < window.measured < window.upper


def test_own_losses_follow_the_segments():
    source = pl.DataFrame({"cost": [1.0, 3.0, 7.0, 9.0] * 500, "site": ["a", "a", "b", "b"] * 500})
    target = pl.DataFrame({"site": ["a"] * 250 + ["b"] * 750})
    found = monitor(
        source, target, rows=1000, metric="loss", loss="cost", bounds=(0, 10), segment="site"
    )
    assert 5.5 < found.latest.lower < found.latest.estimate == 6.5 < found.latest.upper < 7.5
    assert [(m.value, m.source, m.latest) for m in found.moved] == [
        ("a", 0.5, 0.25),
        ("b", 0.5, 0.75),
    ]


def test_weights_count_in_a_target_that_has_them():
    rng = np.random.default_rng(0)
    source, target = (
        rows.with_columns(w=rng.uniform(0, 9, len(rows))) for rows in (SOURCE, TARGET)
    )
    weighted = monitor(source, target, rows=2000, weight="w").latest
    plain = monitor(source, TARGET, rows=2000, weight="w").latest
    wrong = (target["label"] != target["prediction"]).to_numpy()
    assert weighted.measured == pytest.approx(np.average(wrong, weights=target["w"]))
    assert plain.measured == pytest.approx(wrong.mean())
    assert weighted.upper - weighted.lower > plain.upper - plain.lower


def test_the_form_and_order_of_the_rows_change_nothing():
    def intervals(source, target):
        found = monitor(source, target, rows=2000)
        return found.to_frame().select("estimate", "lower", "upper").row(0)

    expected = pytest.approx(intervals(SOURCE, TARGET), abs=1e-12)
    assert intervals(SOURCE.reverse().to_pandas(), TARGET.sort("score")) == expected
    assert (
        intervals(SOURCE, TARGET.with_columns(logit_1=logit(TARGET["score"])).drop("score"))
        == expected
    )


def test_the_needed_radius_is_the_least_that_holds_the_measured_value():
    target = draw(2000, 2, flipped=0.3)
    found = monitor(SOURCE, target, rows=2000, radius=0)
    needed = found.latest.needed_radius
    assert found.refuted
    enough, short = (monitor(SOURCE, target, rows=2000, radius=r) for r in (needed, needed - 1e-4))
    assert short.latest.upper < found.latest.measured <= enough.latest.upper
    assert (enough.refuted, short.refuted) == (False, True)


def test_one_narrow_miss_among_many_windows_refutes_nothing():
    source = hard(1000, 10_000)
    just_outside = round(monitor(source, hard(50, 500), rows=500).latest.upper * 500) + 1
    target = pl.concat([hard(50, 500)] * 40 + [hard(just_outside, 500)])
    found = monitor(source, target, rows=500, radius=0)
    assert (found.latest.outside, found.refuted) == (True, False)


def test_the_default_radius_is_what_earlier_labels_needed():
    parts = [draw(1000, seed, flipped=share) for seed, share in enumerate([0, 0.3, 0.2, 0.5, 0.9])]
    parts[-1] = parts[-1].with_columns(label=pl.lit(None, pl.Int64))
    windows = monitor(SOURCE, pl.concat(parts), rows=1000).windows
    needed = [window.needed_radius for window in windows]
    assert 0 == needed[0] < needed[2] < needed[1] < needed[3]
    assert [window.radius for window in windows] == [0, 0, needed[1], needed[1], needed[3]]


def test_a_few_labels_are_held_against_their_own_interval():
    target = hard(50, 5000).with_columns(
        label=pl.when(pl.int_range(pl.len()).is_between(45, 64)).then("label")
    )
    window = monitor(hard(1000, 10_000), target, rows=5000).latest
    assert (window.n_labelled, window.measured, window.needed_radius) == (20, 0.25, 0)
    assert window.upper < 0.25


@pytest.mark.parametrize(
    "novelty", [{"site": pl.lit("new")}, {"score": pl.lit(7.0), "prediction": pl.lit(1, pl.Int64)}]
)
def test_rows_unlike_the_sources_count_as_the_worst_case(novelty):
    source, target = (rows.with_columns(site=pl.lit("old")) for rows in (SOURCE, TARGET))
    mixed = pl.concat([target[:1500], target[1500:].with_columns(**novelty)]).drop("label")
    found = monitor(source, mixed, rows=2000, segment="site", threshold=0.3)
    assert found.latest.unfamiliar == 0.25
    assert found.latest.upper - found.latest.lower > 0.25


@pytest.mark.parametrize(
    ("cells", "options", "names"),
    [
        ([10, 9, 10], {}, [9, 10]),
        (["Q4 2023", "Q1 2024", "Q1 2024"], {}, ["Q4 2023", "Q1 2024"]),
        (
            ["2024-01-02 08:00", "2024-01-01 23:59", "2024-01-02 09:00"],
            {},
            ["2024-01-01", "2024-01-02"],
        ),
        (["2024-12-30", "2024-12-29", "2025-01-05"], {"period": "week"}, ["2024-W52", "2025-W01"]),
        (["01/02/2024", "31/01/2024", "02/02/2024"], {"period": "month"}, ["2024-01", "2024-02"]),
    ],
)
def test_windows_are_named_and_put_in_order(cells, options, names):
    found = monitor(
        SOURCE, TARGET[:3].with_columns(when=pl.Series(cells)), window="when", **options
    )
    assert [(window.window, window.n) for window in found.windows] == [
        *zip(names, [1, 2], strict=True)
    ]


def test_the_last_rows_are_a_window_too_and_the_result_shows_itself():
    found = monitor(SOURCE, TARGET, rows=900)
    windows = json.loads(json.dumps(found.to_dict(), allow_nan=False))["windows"]
    assert [(window["window"], window["n"]) for window in windows] == [(1, 900), (2, 900), (3, 200)]
    assert "<img" in found._repr_html_()
    assert found.to_frame()["n"].to_list() == [900, 900, 200]
    with pytest.raises(TypeError):
        bool(found)


@pytest.mark.parametrize(
    ("target", "options", "option"),
    [
        (TARGET, {"rows": None}, "window"),
        (TARGET, {"rows": 0.5}, "rows"),
        (TARGET, {"period": "week"}, "period"),
        (
            TARGET.with_columns(day=1),
            {"rows": None, "window": "day", "period": "day"},
            "date_format",
        ),
        (draw(10_001, 0), {"rows": 1}, "rows"),
        (TARGET, {"require": 15, "radius": 0}, "require"),
        (TARGET, {"radius": "past"}, "radius"),
        (TARGET, {"segment": "site"}, "segment"),
        (TARGET.drop("prediction"), {}, "threshold"),
        (TARGET.drop("label"), {"require": 0.5, "radius": "history"}, "radius"),
        (TARGET, {"prediction": "prediction", "threshold": 0.5}, "threshold"),
        (TARGET.with_columns(u=1), {"require": 0.5, "radius": 0, "cluster": []}, "cluster"),
        (TARGET, {"last": 2}, "require"),
        (TARGET, {"fail_on": "failing"}, "require"),
        (TARGET, {"last": 0, "require": 0.5, "radius": 0}, "last"),
        (TARGET, {"sampled": "label", "weight": "score"}, "weight"),
        (TARGET, {"require": 0.5, "radius": "history", "fail_on": "failing"}, "radius"),
    ],
)
def test_bad_input(target, options, option):
    with pytest.raises(InputError) as refusal:
        monitor(SOURCE, target, **{"rows": 1000} | options)
    assert refusal.value.option == option


@pytest.mark.parametrize(
    "options", [{"metric": "auc"}, {"radius": 2}, {"radius": Radius(0.1, "label")}]
)
def test_what_cannot_be_monitored(options):
    with pytest.raises(InputError):
        monitor(SOURCE, TARGET, rows=1000, **options)
