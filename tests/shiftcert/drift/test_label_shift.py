import numpy as np
import pytest
from scipy.stats import norm

from shiftcert import InputError, Predictions, bound_under_label_shift


def sample(rows_per_class, error_rates):
    """Labels and predictions with exactly these error rates; a wrong row gets the next class."""
    labels = np.repeat(np.arange(len(rows_per_class)), rows_per_class)
    wrong = [np.arange(n) < n * rate for n, rate in zip(rows_per_class, error_rates, strict=True)]
    return labels, (labels + np.concatenate(wrong)) % len(rows_per_class)


def bound(source, said, **options):
    labels, predictions = source
    return bound_under_label_shift(
        Predictions(labels, predictions=predictions), Predictions(predictions=said), **options
    )


@pytest.mark.parametrize(("metric", "truth"), [("error", 0.26), ("accuracy", 0.74)])
def test_large_samples_pin_down_the_metric(metric, truth):
    rates = [0.02, 0.1, 0.3]
    _, said = sample([2000, 2000, 20_000], rates)
    result = bound(sample([20_000] * 3, rates), said, metric=metric)
    assert truth - 0.03 < result.lower < truth < result.upper < truth + 0.03
    assert not result.refuted


def test_predictions_that_no_class_shares_explain_refute_label_shift():
    result = bound(sample([1000, 1000], [0.2, 0.2]), np.zeros(1000, int))
    assert (result.refuted, result.lower, result.upper) == (True, 0, 1)


def test_a_class_that_the_source_lacks_counts_as_the_worst():
    result = bound(sample([1000, 1000], [0, 0]), np.repeat([0, 1, 2], 300))
    assert result.upper == 1
    assert any("'2'" in note for note in result.notes)


def test_a_thousand_classes_use_the_diagonal():
    rates = np.tile([0.02, 0.2], 500)
    _, said = sample(np.tile([200, 0], 500), rates)
    result = bound(sample([500] * 1000, rates), said)
    assert result.lower < 0.02 < result.upper < 0.2


def test_the_auc_does_not_move():
    rng = np.random.default_rng(0)
    before, after = rng.binomial(1, [[0.5], [0.05]], size=(2, 4000))
    source = Predictions(before, scores=rng.normal(2 * before))
    result = bound_under_label_shift(
        source, Predictions(scores=rng.normal(2 * after)), metric="auc"
    )
    truth = norm.cdf(2 / np.sqrt(2))
    assert truth - 0.05 < result.lower < truth < result.upper < truth + 0.05


def test_a_rate_that_mixes_several_classes_is_refused():
    labels, predictions = sample([100] * 3, [0.1, 0.2, 0.3])
    source = Predictions(labels, predictions=predictions, positive=0)
    with pytest.raises(InputError) as refusal:
        bound_under_label_shift(source, Predictions(predictions=predictions), metric="fpr")
    assert refusal.value.option == "metric"


def test_the_source_needs_labels():
    with pytest.raises(InputError, match="needs labels"):
        bound((None, [0, 1]), [0, 1])
