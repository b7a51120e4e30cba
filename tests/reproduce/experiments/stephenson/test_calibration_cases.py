import numpy as np
import pytest
from scipy.optimize import linprog

from reproduce.datasets import regressions
from reproduce.experiments.stephenson import calibration_cases as cases


def in_hull(x, point):
    """Whether some weights that sum to one mix the rows of x into the point."""
    return linprog(np.zeros(len(x)), A_eq=np.c_[x, np.ones(len(x))].T, b_eq=[*point, 1]).success


@pytest.mark.parametrize("inputs", [1, 2, 10])
def test_solid_decisions_interpolate_and_fragile_ones_extrapolate(inputs):
    x = np.random.default_rng(inputs).lognormal(size=(40, inputs)).round(1)
    made = {kind: [] for kind in ("solid", "fragile", "mixed")}
    for decision in cases.decisions(x, 4, seed=0):
        made[decision.kind].append((in_hull(x, decision.at), abs(decision.shift)))
    assert sorted(made["solid"]) == [(True, 5), (True, 5), (True, 10), (True, 10)]
    assert sorted(made["fragile"]) == [(False, 0.5), (False, 0.5), (False, 1), (False, 1)]
    assert [inside for inside, _ in made["mixed"]] == [True, False, True, False]
    assert all(0.25 <= shift <= 4 for _, shift in made["mixed"])


def test_more_decisions_begin_with_the_same_ones():
    x = np.arange(20.0)[:, None]
    few, many = ({(d.kind, *d.at, d.shift) for d in cases.decisions(x, n, 0)} for n in (2, 5))
    assert len(few) == 6
    assert few < many


@pytest.mark.slow
@pytest.mark.parametrize("models", [cases.TUNING, cases.HELD_BACK])
def test_each_half_has_real_and_simulated_problems_of_1000_rows(models):
    loaded = [regressions.load(name, 1000, seed=0) for name in models]
    problems = [problem for problem in loaded if problem is not None]
    assert len(problems) == 8
    assert {problem["simulated"] for problem in problems} == {True, False}
    assert max(problem["x"].shape[1] for problem in problems) > 5
    for problem in problems:
        assert np.isfinite(np.c_[problem["x"], problem["y"]]).all(axis=1).sum() == 1000
