"""Each claim is fed results on both sides of its criterion."""

import numpy as np
import pytest

from reproduce.findings.finding import Outcome
from reproduce.findings.weber import baselines, coverage, extensions, usefulness
from reproduce.findings.weber.certified import Model

REPRODUCED, QUALIFIED, REFUTED, UNTESTED = Outcome
GUESSES = {"error": 0.999, "jsd": 0.8, "auc": 0.5}


def model(dataset="imagenet", is_papers=True, **metrics):
    """Each metric is given as its estimate and then its bounds, in the order below."""
    found = {
        metric: {
            "estimate": estimate,
            "uniform_guess": GUESSES[metric],
            "bounds": {
                name: {"lower" if metric == "auc" else "upper": [bound] * 2}
                for name, bound in zip(
                    ("gramian", "sharp", "label", "released"), bounds, strict=False
                )
            },
        }
        for metric, (estimate, *bounds) in metrics.items()
    }
    return Model("Net", "Data", {"radii": [0, 1], "metrics": found, "n": 100}, dataset, is_papers)


def network(depth=2, width=4, **curves):
    names = ("gramian", "sinha", "cranko", "sinha_released", "cranko_released")
    shape = {"depth": depth, "width": width, "mean_loss": 0.1, "translations": [0, 1, 2, 3]}
    return shape | {name: [0.1, 0.3, 0.5, 0.7] for name in names} | curves


@pytest.mark.parametrize(
    ("dataset", "metrics", "outcome"),
    [
        ("imagenet", {"error": (0.2, 0.59)}, REPRODUCED),
        ("imagenet", {"error": (0.2, 0.61)}, QUALIFIED),
        ("yelp", {"error": (0.2, 0.3), "jsd": (0.2, 0.51)}, QUALIFIED),
        ("yelp", {"jsd": (0.2, 0.81)}, REFUTED),
        ("yelp", {"jsd": (0.9, 0.95)}, REFUTED),  # no lead to keep
        ("imagenet_pair", {"auc": (0.9, 0.71, 0, 0, 0.8)}, REPRODUCED),
        ("imagenet_pair", {"auc": (0.9, 0.69, 0, 0, 0.8)}, QUALIFIED),
        ("imagenet_pair", {"error": (0.1, 0.2)}, UNTESTED),
    ],
)
def test_a_non_vacuous_bound_keeps_half_of_the_lead(dataset, metrics, outcome):
    assert usefulness.non_vacuous(dataset, [model(dataset, **metrics)]).outcome is outcome


def test_a_stand_in_is_reported_but_never_decides_a_verdict():
    good, poor = (0.1, 0.2), (0.45, 1)
    papers = model("snli", error=good)
    stand_ins = [model(dataset, is_papers=False, error=poor) for dataset in ("snli", "yelp", None)]
    snli, yelp, imagenet = (
        usefulness.non_vacuous(dataset, [papers, *stand_ins])
        for dataset in ("snli", "yelp", "imagenet")
    )
    assert (snli.outcome, snli.stand_in) == (REPRODUCED, "")
    for finding in (yelp, imagenet):
        assert finding.stand_in
        assert "45.0%" in finding.measured


def test_quoted_bounds_are_rounded_outwards():
    quoted = model(error=(0.2, 0.3001), auc=(0.9, 0.7999)).quoted
    assert (quoted("error", "gramian"), quoted("auc", "gramian")) == ("30.1%", "0.799")


@pytest.mark.parametrize(("bound", "outcome"), [(0.6, QUALIFIED), (0.76, REPRODUCED)])
def test_too_few_images_for_a_perfect_classifier_are_a_conclusion(bound, outcome):
    finding = usefulness.enough_images(model(auc=(1, bound, 0.8, 0, 0.9)))
    assert (finding.outcome, bool(finding.conclusion)) == (outcome, outcome is QUALIFIED)


@pytest.mark.parametrize(
    ("error", "auc", "outcome"),
    [(0.45, 0.55, REPRODUCED), (0.45, 0.65, QUALIFIED), (0.35, 0.65, REFUTED)],
)
def test_tightness_is_the_largest_gap(error, auc, outcome):
    sweep = {"radius": np.array([0, 1]), "error": [0.5, error], "auc": [0.5, auc]}
    finding = usefulness.quite_tight([model(error=(0, 0.5), auc=(1, 0.5, 0, 0, 0.52))], [sweep])
    assert finding.outcome is outcome
    assert f"{auc - 0.52:.2f}" in finding.measured


@pytest.mark.parametrize(
    ("cranko", "outcome"),
    [([0, 1, 1, 1], REPRODUCED), ([0, 1, 0, 1], QUALIFIED), ([1, 0, 0, 1], REFUTED)],
)
def test_the_comparison_is_judged_on_the_corrected_baselines(cranko, outcome):
    loose = dict.fromkeys(("sinha", "sinha_released", "cranko_released"), [1] * 4)
    finding = baselines.tighter([network(cranko=cranko, **loose)])
    assert finding.outcome is outcome


@pytest.mark.parametrize(
    ("steeper", "outcome"),
    [(("sinha", "cranko"), REPRODUCED), (("cranko_released",), QUALIFIED), ((), REFUTED)],
)
def test_a_trend_that_only_the_released_code_shows_is_qualified(steeper, outcome):
    curves = {name: [0.1, 0.6, 1, 1] for name in steeper}
    networks = [network(), network(width=8, **curves), network(depth=5, **curves)]
    assert baselines.baselines_loosen(networks).outcome is outcome
    assert baselines.baselines_loosen(networks[:2]).outcome is UNTESTED


@pytest.mark.parametrize(
    ("wide", "deep", "outcome"),
    [(0.34, 0.34, REPRODUCED), (0.3, 0.4, QUALIFIED), (0.4, 0.4, REFUTED)],
)
def test_width_and_depth_are_judged_apart(wide, deep, outcome):
    wider, deeper = ([0.1, value, 0.5, 0.7] for value in (wide, deep))
    networks = [network(), network(width=8, gramian=wider), network(depth=5, gramian=deeper)]
    assert baselines.agnostic(networks).outcome is outcome


@pytest.mark.parametrize("name", ["printed", "sharp"])
@pytest.mark.parametrize("fails", ["error", "auc", None])
def test_coverage_verdicts_follow_the_measurements(name, fails):
    names = ("printed", "gramian", "sharp")
    error = {"error": 0.1, "n": 9, "radius": 0, "miss_rates": dict.fromkeys(names, 0.009)}
    auc = {"per_class": 9, "trials": 9, "misses": dict.fromkeys(names, 1)}
    auc["p_values"] = dict.fromkeys(names, 0.01) | ({name: 1e-5} if fails == "auc" else {})
    error["miss_rates"] |= {name: 0.011} if fails == "error" else {}
    judges = {
        ("printed", "error"): coverage.corollary_holds,
        ("printed", "auc"): coverage.auc_bound_holds,
        ("sharp", "error"): coverage.sharp_holds,
        ("sharp", "auc"): coverage.sharp_holds,
    }
    for judge in judges.values():
        finding = judge({"confidence": 0.99, "error": error, "auc": auc})
        assert finding.outcome is (REFUTED if judge is judges.get((name, fails)) else REPRODUCED)


@pytest.mark.parametrize(("auc", "outcome"), [(0.8, REPRODUCED), (0.6, QUALIFIED)])
def test_a_tighter_bound_on_the_auc_is_a_higher_one(auc, outcome):
    models = [model(error=(0.1, 0.3, 0.2), jsd=(0.1, 0.3, 0.2), auc=(0.9, 0.7, auc))]
    assert extensions.sharp_is_tighter(models).outcome is outcome


def test_the_label_shift_comparison_quotes_all_three_bounds():
    finding = extensions.label_shift([model(error=(0.07, 0.446, 0.42, 0.139))])
    assert finding.outcome is REPRODUCED
    for words in ("radius 0.1", "44.6%", "42.0%", "13.9%"):
        assert words in finding.conclusion
    wider, narrower = (0.2, 0.6, 0.5, 0.7), (0.2, 0.6, 0.5, 0.3)
    assert extensions.label_shift([model(error=wider)]).outcome is REFUTED
    models = [model(error=narrower), model(error=narrower, jsd=wider)]
    assert extensions.label_shift(models).outcome is QUALIFIED


@pytest.mark.parametrize(("covered", "outcome"), [(18, REPRODUCED), (11, QUALIFIED), (10, REFUTED)])
def test_a_radius_must_carry_over_on_every_test_set(covered, outcome):
    shifts = {
        name: {"models": "abcde", "distance": [0.1], "error": [0.2]}
        | {"carried": {"pairs": 20, "covered": count, "largest_excess": 0.01}}
        for name, count in (("A", 20), ("B", covered))
    }
    assert extensions.radius_carries_over(shifts).outcome is outcome
