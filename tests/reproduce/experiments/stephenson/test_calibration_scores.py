import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from reproduce.experiments.stephenson.calibration_scores import rank_flips


def rows_of(models, flipped, **risks):
    return [
        {"problem": model, "flipped": flip, "risks": dict(zip(risks, values, strict=True))}
        for model, flip, *values in zip(models, flipped, *risks.values(), strict=True)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_aucs_with_ties_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    flipped = rng.random(120) < 0.3
    good, poor = (np.round(weight * flipped + rng.normal(size=120)) for weight in (2, 0.3))
    ranked = rank_flips(rows_of(rng.integers(8, size=120), flipped, certificate=good, z=poor), seed)
    expected = [roc_auc_score(flipped, risk) for risk in (good, poor)]
    assert [auc for auc, _, _ in ranked["auc"].values()] == pytest.approx(expected)
    lead, low, high = ranked["lead"]
    assert 0 < low < lead == pytest.approx(expected[0] - expected[1])
    assert lead < high


def test_the_interval_resamples_problems_and_not_decisions():
    """One model is ranked perfectly and one backwards; a quarter of the resamples hold just one."""
    risk = [1, 0] * 50 + [0, 1] * 50
    rows = rows_of("a" * 100 + "b" * 100, [True, False] * 100, certificate=risk, z=risk)
    assert rank_flips(rows, 0)["auc"]["z"] == [0.5, 0, 1]


def test_without_a_flip_there_is_no_auc():
    ranked = rank_flips(rows_of("ab", [False, False], certificate=[1, 2], z=[1, 2]), 0)
    assert (ranked["flipped"], ranked["auc"]) == (0, {})
