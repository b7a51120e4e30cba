"""The pager's false alarms at the limit, and how soon it rings beyond it."""

import numpy as np
import pytest
from scipy.stats import multinomial
from sklearn import metrics

from shiftcert.drift.pager import alarms
from shiftcert.evaluation.metrics import METRICS

# The shares of true negatives, false negatives, false positives and true positives.
SHARES = np.array([0.65, 0.15, 0.05, 0.15])
CELLS = {"y_true": [0, 1, 0, 1], "y_pred": [0, 0, 1, 1], "sample_weight": SHARES}
LIMITS = {
    "error": metrics.zero_one_loss(**CELLS),
    "accuracy": metrics.accuracy_score(**CELLS),
    "precision": metrics.precision_score(**CELLS),
    "recall": metrics.recall_score(**CELLS),
    "specificity": metrics.recall_score(**CELLS, pos_label=0),
    "fpr": 1 - metrics.recall_score(**CELLS, pos_label=0),
    "f1": metrics.f1_score(**CELLS),
}


def rings(metric, counts, delta=0.01):
    """``counts`` has the four cells of each window."""
    tn, fn, fp, tp = np.transpose(counts)
    sizes, losses = np.array([tn + fn, fp + tp]), np.array([fn, fp])
    positions = np.arange(1, len(counts) + 1)
    return alarms(METRICS[metric], LIMITS[metric], positions, sizes, losses, delta)


@pytest.mark.parametrize("metric", LIMITS)
def test_each_metric_rings_just_beyond_its_limit_and_not_at_it(metric):
    at_limit = 1_000_000 * SHARES
    assert not rings(metric, [at_limit] * 52).any()
    assert rings(metric, [at_limit * [1, 1.06, 1.06, 1]]).all()


@pytest.mark.parametrize("metric", ["error", "precision", "recall", "fpr", "f1"])
def test_the_chance_of_a_false_alarm_in_one_window_by_enumeration(metric):
    rows, delta = 12, 0.5
    counts = np.array([cells for cells in np.ndindex((rows + 1,) * 4) if sum(cells) == rows])
    rang = [rings(metric, [cells], delta)[0] for cells in counts]
    # The first window has half of the stakes.
    assert 0 < multinomial.pmf(counts, rows, SHARES) @ rang <= delta / 2


def test_a_year_at_the_limit_rarely_rings():
    rng, window = np.random.default_rng(0), np.rint(5000 * SHARES).astype(int)
    drawn = rng.multivariate_hypergeometric(window, 300, (500, 52))
    independent = rng.multinomial(5000, SHARES, (500, 52))
    for years in (drawn, independent):
        assert np.mean([rings("error", year).any() for year in years]) <= 0.01


def test_evidence_that_no_window_has_alone_adds_up():
    years = np.random.default_rng(0).multinomial(300, [0.62, 0.18, 0.05, 0.15], (50, 8))
    assert np.mean([rings("error", year).any() for year in years]) > 0.5
