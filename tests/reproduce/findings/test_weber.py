"""Each claim is fed results on both sides of its criterion."""

import numpy as np
import pytest

from reproduce.findings import weber, weber_extensions
from reproduce.findings.certified import Model
from reproduce.findings.finding import Outcome

REPRODUCED, QUALIFIED, REFUTED, UNTESTED = Outcome
GUESSES = {"error": 0.999, "jsd": 0.8, "auc": 0.5}


def model(n=50_000, classes=1000, **metrics):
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
    return Model("Net", "Data", {"radii": [0, 1], "metrics": found, "n": n, "classes": classes})


def network(depth=2, width=4, **curves):
    names = ("gramian", "sinha", "cranko", "sinha_released", "cranko_released")
    shape = {"depth": depth, "width": width, "mean_loss": 0.1, "translations": [0, 1, 2, 3]}
    return shape | {name: [0.1, 0.3, 0.5, 0.7] for name in names} | curves


@pytest.mark.parametrize(
    ("changes", "outcome"),
    [
        ({"error": (0.2, 0.59)}, REPRODUCED),
        ({"error": (0.2, 0.61)}, REFUTED),  # far better than guessing, and yet not enough
        ({"error": (0.2, 0.3), "n": 1300}, UNTESTED),
        ({"error": (0.2, 0.3), "classes": 100}, UNTESTED),
    ],
)
def test_the_imagenet_claim_needs_the_full_size_and_half_of_the_lead(changes, outcome):
    assert weber.imagenet([model(**changes)]).outcome is outcome


def test_quoted_bounds_are_rounded_up():
    assert "stays below 30.1%" in weber.imagenet([model(error=(0.2, 0.3001))]).conclusion


@pytest.mark.parametrize(
    ("metric", "cases", "outcome"),
    [
        ("jsd", [(0.2, 0.3), (0.2, 0.49)], REPRODUCED),
        ("jsd", [(0.2, 0.3), (0.2, 0.51)], QUALIFIED),
        ("jsd", [(0.9, 0.95)], REFUTED),  # no lead to keep
        ("auc", [(0.9, 0.71)], REPRODUCED),
        ("auc", [(0.9, 0.69)], REFUTED),
        ("auc", [], UNTESTED),
    ],
)
def test_non_vacuous(metric, cases, outcome):
    models = [model(**{metric: case}) for case in cases] + [model(error=(0.1, 1))]
    assert weber.non_vacuous(models, (metric,), "it", "1").outcome is outcome


@pytest.mark.parametrize(
    ("error", "auc", "outcome"),
    [(0.45, 0.55, REPRODUCED), (0.45, 0.65, QUALIFIED), (0.35, 0.65, REFUTED)],
)
def test_tightness_is_the_largest_gap(error, auc, outcome):
    sweep = {"radius": np.array([0, 1]), "error": [0.5, error], "auc": [0.5, auc]}
    finding = weber.quite_tight([(model(error=(0, 0.5), auc=(1, 0.5, 0, 0, 0.52)), sweep)])
    assert finding.outcome is outcome
    assert f"({auc - 0.52:.2f} as released)" in finding.measured


@pytest.mark.parametrize(
    ("cranko", "outcome"),
    [([0, 1, 1, 1], REPRODUCED), ([0, 1, 0, 1], QUALIFIED), ([1, 0, 0, 1], REFUTED)],
)
def test_the_comparison_is_judged_on_the_corrected_baselines(cranko, outcome):
    loose = dict.fromkeys(("sinha", "sinha_released", "cranko_released"), [1] * 4)
    finding = weber.tighter([network(cranko=cranko, **loose)])
    assert finding.outcome is outcome
    assert finding.measured.endswith("(as released: 100%, 100%)")


@pytest.mark.parametrize(
    ("steeper", "outcome"),
    [(("sinha", "cranko"), REPRODUCED), (("cranko_released",), QUALIFIED), ((), REFUTED)],
)
def test_a_trend_that_only_the_released_code_shows_is_qualified(steeper, outcome):
    curves = {name: [0.1, 0.6, 1, 1] for name in steeper}
    networks = [network(), network(width=8, **curves), network(depth=5, **curves)]
    assert weber.baselines_loosen(networks).outcome is outcome
    assert weber.baselines_loosen(networks[:2]).outcome is UNTESTED


@pytest.mark.parametrize(
    ("wide", "deep", "outcome"),
    [(0.34, 0.34, REPRODUCED), (0.3, 0.4, QUALIFIED), (0.4, 0.4, REFUTED)],
)
def test_width_and_depth_are_judged_apart(wide, deep, outcome):
    wider, deeper = ([0.1, value, 0.5, 0.7] for value in (wide, deep))
    networks = [network(), network(width=8, gramian=wider), network(depth=5, gramian=deeper)]
    assert weber.agnostic(networks).outcome is outcome


@pytest.mark.parametrize("name", ["printed", "sharp"])
@pytest.mark.parametrize("fails", ["error", "auc", None])
def test_coverage_verdicts_follow_the_measurements(name, fails):
    names = ("printed", "gramian", "sharp")
    error = {"error": 0.1, "n": 9, "radius": 0, "miss_rates": dict.fromkeys(names, 0.009)}
    auc = {"per_class": 9, "trials": 9, "misses": dict.fromkeys(names, 1)}
    auc["p_values"] = dict.fromkeys(names, 0.01) | ({name: 1e-5} if fails == "auc" else {})
    error["miss_rates"] |= {name: 0.011} if fails == "error" else {}
    judges = {
        ("printed", "error"): weber.corollary_holds,
        ("printed", "auc"): weber.auc_bound_holds,
        ("sharp", "error"): weber_extensions.sharp_holds,
        ("sharp", "auc"): weber_extensions.sharp_holds,
    }
    for judge in judges.values():
        finding = judge({"confidence": 0.99, "error": error, "auc": auc})
        assert finding.outcome is (REFUTED if judge is judges.get((name, fails)) else REPRODUCED)


@pytest.mark.parametrize(("auc", "outcome"), [(0.8, REPRODUCED), (0.6, QUALIFIED)])
def test_a_tighter_bound_on_the_auc_is_a_higher_one(auc, outcome):
    models = [model(error=(0.1, 0.3, 0.2), jsd=(0.1, 0.3, 0.2), auc=(0.9, 0.7, auc))]
    assert weber_extensions.sharp_is_tighter(models).outcome is outcome


def test_the_label_shift_comparison_names_its_radius_and_both_assumptions():
    finding = weber_extensions.label_shift([model(error=(0.07, 0.446, 0.42, 0.139))])
    assert finding.outcome is REPRODUCED
    for words in ("radius 0.3", "44.6% under any shift", "ours 42.0%", "stronger", "13.9%"):
        assert words in finding.conclusion
    wider, narrower = (0.2, 0.6, 0.5, 0.7), (0.2, 0.6, 0.5, 0.3)
    assert weber_extensions.label_shift([model(error=wider)]).outcome is REFUTED
    models = [model(error=narrower), model(error=narrower, jsd=wider)]
    assert weber_extensions.label_shift(models).outcome is QUALIFIED


@pytest.mark.parametrize(("covered", "outcome"), [(18, REPRODUCED), (11, QUALIFIED), (10, REFUTED)])
def test_a_radius_must_carry_over_on_every_test_set(covered, outcome):
    shifts = {
        name: {"models": "abcde", "distance": [0.1], "error": [0.2]}
        | {"carried": {"pairs": 20, "covered": count, "largest_excess": 0.01}}
        for name, count in (("A", 20), ("B", covered))
    }
    assert weber_extensions.radius_carries_over(shifts).outcome is outcome
