"""The exact intervals, against SciPy's distributions and exact enumeration."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2, hypergeom

from shiftcert.drift.sampled import Draw, critical_value, largest_count, stratifying_helps
from shiftcert.evaluation.metrics import METRICS


def draw(metric, rows, drawn, losses, *, missing=(0, 0), stratified=True):
    rows, drawn, losses = np.array([rows, drawn, losses], dtype=float)
    return Draw(METRICS[metric], rows, drawn, drawn - missing, losses, stratified)


def ends(sample, delta):
    return sorted([sample.best(delta), sample.worst(delta)])


@pytest.mark.parametrize(
    ("metric", "stratified", "expected"),
    [
        ("error", False, [0.0942, 0.1972]),
        ("error", True, [0.0998, 0.1836]),
        ("accuracy", True, [0.8164, 0.9002]),
        ("fpr", True, [0.0774, 0.1108]),
    ],
)
def test_every_twentieth_of_5000_flights(metric, stratified, expected):
    """The values are from a separate implementation of the method."""
    sample = draw(metric, (4481, 519), (223, 27), (10, 25), stratified=stratified)
    assert ends(sample, 0.01) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("delta", [0.5, 0.01, 1e-12])
def test_the_critical_value(delta):
    c = critical_value(delta)
    assert chi2.sf(c, 1) / 2 + chi2.sf(c, 2) / 4 == pytest.approx(delta, rel=1e-6, abs=0)


@given(st.lists(st.integers(0, 3000), min_size=3, max_size=3), st.sampled_from([0.0123, 1.1e-9]))
def test_one_part_inverts_the_hypergeometric_test(counts, delta):
    seen, drawn, rows = sorted(counts)
    largest = largest_count(rows + 1, drawn, seen, delta)
    assert hypergeom.cdf(seen, rows + 1, largest, drawn) > delta * (1 - 1e-6)
    assert largest == rows + 1 or hypergeom.cdf(seen, rows + 1, largest + 1, drawn) <= delta


def truth(metric, rows, fn, fp):
    tn, tp = rows[0] - fn, rows[1] - fp
    part, whole = {
        "error": (fn + fp, sum(rows)),
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "fpr": (fp, tn + fp),
        "f1": (2 * tp, 2 * tp + fp + fn),
    }[metric]
    return part / np.maximum(whole, 1)


@pytest.mark.parametrize(
    ("metric", "stratified"),
    [
        ("error", False),
        *((m, True) for m in ("error", "precision", "recall", "specificity", "fpr", "f1")),
    ],
)
@pytest.mark.parametrize(("rows", "size"), [((45, 25), 14), ((30, 2), 5), ((20, 0), 6)])
def test_coverage_by_enumerating_every_window_and_every_draw(metric, stratified, rows, size):
    delta = 0.2
    fn, fp = np.ogrid[: rows[0] + 1, : rows[1] + 1]
    values = truth(metric, rows, *np.broadcast_arrays(fn, fp))
    below, above = np.zeros((2, *values.shape))
    for positives in range(min(size, rows[1]) + 1):
        drawn = size - positives, positives
        split = hypergeom.pmf(positives, sum(rows), rows[1], size)
        chances = [
            [hypergeom.pmf(k, n, errors, m) if m else 1 for k in range(m + 1)]
            for n, m, errors in zip(rows, drawn, (fn, fp), strict=True)
        ]
        for seen in itertools.product(*(range(m + 1) for m in drawn)):
            lower, upper = ends(draw(metric, rows, drawn, seen, stratified=stratified), delta)
            chance = split * chances[0][seen[0]] * chances[1][seen[1]]
            below += chance * (values < lower - 1e-12)
            above += chance * (values > upper + 1e-12)
    assert max(below.max(), above.max()) <= delta
    if rows == (45, 25):  # The intervals are not needlessly wide.
        assert min(below.max(), above.max()) > delta / 4


def test_coverage_of_a_bounded_loss_by_enumeration():
    rows, size, delta = 12, 6, 0.3
    subsets = np.array(list(itertools.combinations(range(rows), size)))
    for ones, halves in [(1, 0), (4, 0), (3, 5), (0, 9), (10, 1)]:
        losses = np.repeat([1, 0.5, 0], [ones, halves, rows - ones - halves])
        totals, counts = np.unique(losses[subsets].sum(axis=1), return_counts=True)
        samples = [draw("brier", (rows, 0), (size, 0), (t, 0), stratified=False) for t in totals]
        lower, upper = np.transpose([ends(sample, delta) for sample in samples])
        for missed in (losses.mean() < lower, losses.mean() > upper):
            assert counts @ missed <= delta * len(subsets)


@pytest.mark.parametrize("metric", ["error", "recall", "fpr"])
def test_a_missing_label_counts_as_the_worst_case_for_each_end(metric):
    sizes = (900, 100), (90, 10)
    partial = draw(metric, *sizes, (9, 2), missing=(3, 1))
    assert partial.worst(0.01) == draw(metric, *sizes, (12, 3)).worst(0.01)
    assert partial.best(0.01) == draw(metric, *sizes, (9, 2)).best(0.01)


def test_two_parts_are_chosen_where_their_errors_differ():
    rows = np.array([4500, 500])
    assert stratifying_helps(rows, np.array([0.04, 0.8]), 0.01)
    assert not stratifying_helps(rows, np.array([0.17, 0.2]), 0.01)


@pytest.mark.parametrize("limit", [0.12, 0.085])
def test_the_labels_that_would_settle_a_window(limit):
    sample = draw("error", (5000, 0), (100, 0), (10, 0), stratified=False)
    needed = sample.labels_needed(np.array([0.1, 0]), limit, 0.01)

    def p_value(size):
        at_limit = hypergeom(5000, round(5000 * limit), size)
        return at_limit.cdf(size // 10) if limit > 0.1 else at_limit.sf(size // 10 - 1)

    assert p_value(needed) < 0.0125 < p_value(needed * 8 // 100 * 10)
