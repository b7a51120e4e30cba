import numpy as np
import pytest

from reproduce.findings import weber as claims


def model(metric, gramian, sharp=0.2, **sizes):
    side = "lower" if metric == "auc" else "upper"
    bounds = {"gramian": {side: [gramian] * 2}, "sharp": {side: [sharp] * 2}}
    found = {"bounds": bounds, "uniform_guess": {"error": 0.9, "jsd": 0.758, "auc": 0.5}[metric]}
    return {"radii": [0, 1], "metrics": {metric: found}, **sizes}


def network(depth=2, width=4, **curves):
    flat = {name: [0.1, 0.3, 0.5] for name in ("gramian", "sharp", "sinha", "cranko")}
    shape = {"depth": depth, "width": width, "mean_loss": 0.1, "translations": [0, 1, 2]}
    return shape | flat | curves


@pytest.mark.parametrize(
    ("metric", "bound", "holds"),
    [
        ("error", 0.89, True),
        ("error", 0.91, False),
        ("jsd", 0.75, True),
        ("jsd", 0.76, False),
        ("auc", 0.6, True),
        ("auc", 0.4, False),
    ],
)
def test_one_vacuous_model_fails_the_claim(metric, bound, holds):
    assert (
        claims.non_vacuous([model(metric, 0.7), model(metric, bound)], metric, "1").holds is holds
    )


def test_quoted_bounds_are_rounded_outwards():
    finding = claims.non_vacuous([model("error", 0.3001)], "error", "1")
    assert finding.measured == "0.301 over 1 model (sharp: 0.200)"


def test_claims_without_a_fitting_model_are_not_tested():
    small, large = (model("error", 0.4, classes=1000, n=n) for n in (1300, 50_000))
    assert claims.non_vacuous_at_imagenet_size([small]).holds is None
    assert claims.non_vacuous_at_imagenet_size([small, large]).holds is True
    assert claims.non_vacuous([small], "jsd", "1").holds is None
    assert claims.label_shifts_inside([[]]).holds is None
    assert claims.nearly_tight([], "auc", "4").holds is None


def test_draws_are_counted_once_for_each_model():
    check = [{"shifts": 900, "outside": 0}, {"shifts": 600, "outside": 0}]
    assert claims.label_shifts_inside([check, check]).measured.startswith("0 outside, of 1,800")
    assert claims.label_shifts_inside([[{"shifts": 9, "outside": 1}]]).holds is False


@pytest.mark.parametrize(("value", "holds"), [(0.45, True), (0.35, False)])
def test_tightness_is_the_largest_gap(value, holds):
    sweep = {"radius": np.array([0, 1]), "error": np.array([0.5, value])}
    finding = claims.nearly_tight([(model("error", 0.5), sweep)], "error", "4")
    assert finding.holds is holds
    assert finding.measured.startswith(f"largest gap {0.5 - value:.3f}")


def test_a_baseline_that_wins_anywhere_fails_the_claim():
    loose, mixed = network(cranko=[0, 0.4, 0.6]), network(cranko=[0, 0.25, 0.6])
    assert claims.tighter_than([loose], "cranko", "it").holds is True
    finding = claims.tighter_than([loose, mixed], "cranko", "it")
    assert finding.holds is False
    assert "3 of 4 cases" in finding.measured
    assert "up to 0.050, at lengths between 1 and 1" in finding.measured


def test_width_and_depth_are_judged_apart():
    steep = [0.1, 0.6, 0.9]
    networks = [network(), network(width=8), network(5, gramian=steep, sinha=steep, cranko=steep)]
    assert [f.holds for f in claims.size_effects(networks)] == [True, False, False, True]
    assert [f.holds for f in claims.size_effects(networks[:1])] == [None] * 4


def test_coverage_verdicts_follow_the_measurements():
    names = ("printed", "gramian", "sharp")
    error = {
        "error": 0.1,
        "n": 9,
        "radius": 0,
        "miss_rates": dict(zip(names, (0.2, 0, 0.009), strict=True)),
    }
    auc = {"per_class": 9, "trials": 9, "misses": dict.fromkeys(names, 1)}
    auc["p_values"] = dict(zip(names, (1e-9, 1, 0.01), strict=True))
    findings = claims.coverage_findings({"confidence": 0.99, "error": error, "auc": auc})
    assert [finding.holds for finding in findings] == [False, True, True] * 2
