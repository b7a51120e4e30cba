import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.special import expit, softmax
from sklearn.metrics import accuracy_score, brier_score_loss, roc_auc_score

from shiftcert import (
    Evaluation,
    InputError,
    Predictions,
    certify_evaluation,
    evaluate,
    evaluate_losses,
)


def test_jsd_reference_values():
    """From the definition, in bits."""
    predictions = Predictions([1] * 5, probabilities=[0, 0.1, 0.5, 0.9, 1])
    expected = [1.0, 0.758276657, 0.311278124, 0.05189916, 0.0]
    assert evaluate(predictions, "jsd").values == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("kind", ["logits", "probabilities"])
def test_metrics_agree_with_scipy_and_scikit_learn(kind):
    rng = np.random.default_rng(0)
    labels, logits = rng.integers(50, size=3000), rng.normal(0, 3, (3000, 50))  # Several blocks.
    p = softmax(logits, axis=1)
    predictions = Predictions(labels, **{kind: logits if kind == "logits" else p})
    values = {m: evaluate(predictions, m).values for m in ("error", "accuracy", "jsd", "brier")}
    assert values["accuracy"].mean() == pytest.approx(accuracy_score(labels, p.argmax(axis=1)))
    assert np.array_equal(values["error"], 1 - values["accuracy"])
    assert values["jsd"] == pytest.approx(jensenshannon(p, np.eye(50)[labels], 2, axis=1) ** 2)
    assert values["brier"].mean() == pytest.approx(brier_score_loss(labels, p, scale_by_half=True))


@pytest.mark.parametrize("metric", ["error", "jsd", "brier", "auc"])
def test_every_form_of_a_binary_output_gives_one_result(metric):
    labels = np.arange(200) % 2
    odds = np.random.default_rng(0).normal(2 * labels - 1)
    forms = [
        {"logits": odds},
        {"logits": odds[:, None]},
        {"logits": np.column_stack([7 + 0 * odds, 7 + odds])},
        {"scores": expit(odds)},
        {"probabilities": expit(odds)},
        {"probabilities": np.column_stack([expit(-odds), expit(odds)])},
    ]
    certs = [certify_evaluation(evaluate(Predictions(labels, **form), metric)) for form in forms]
    assert [cert.upper(0.02) for cert in certs] == pytest.approx([certs[0].upper(0.02)] * 6)


def test_auc_ranks_logits_that_softmax_would_tie():
    logits = np.array([[0, 800], [0, 900], [0, 850], [-np.inf, 0]])
    cert = certify_evaluation(evaluate(Predictions([0, 1, 0, 1], logits=logits), "auc"))
    assert cert.estimate == 1


def test_batches_that_see_different_classes_join_by_name():
    labels = np.array(["dog", "dog", "ant", "cat", "cat", "ant"])
    said = np.array(["dog", "emu", "ant", "cat", "ant", "ant"])
    whole = evaluate(Predictions(labels, predictions=said))
    joined = Evaluation.concatenate(
        evaluate(Predictions(labels[i : i + 2], predictions=said[i : i + 2])) for i in (0, 2, 4)
    )
    assert joined.classes == whole.classes == ("ant", "cat", "dog", "emu")
    assert joined.labels.tolist() == [2, 2, 0, 1, 1, 0]
    assert joined.values.tolist() == [0, 1, 0, 0, 1, 0]


@pytest.mark.parametrize(("negative", "positive"), [("sound", "faulty"), (-1, 1), (False, True)])
def test_batches_of_scores_may_each_hold_one_class(negative, positive):
    parts = [([positive] * 2, [3, 1]), ([negative] * 2, [2, 0]), ([positive], [5])]
    joined = Evaluation.concatenate(
        evaluate(Predictions(labels, scores=scores, positive=positive), "auc")
        for labels, scores in parts
    )
    assert joined.classes == (str(negative).lower(), str(positive).lower())
    expected = roc_auc_score([1, 1, 0, 0, 1], [3, 1, 2, 0, 5])
    assert certify_evaluation(joined).estimate == pytest.approx(expected)


def test_a_third_class_in_a_later_batch_of_scores_is_refused():
    batches = [Predictions([other, 1], scores=[0.2, 0.7]) for other in (0, -1)]
    with pytest.raises(InputError, match="two classes"):
        Evaluation.concatenate(evaluate(batch, "auc") for batch in batches)


def test_bare_outputs_are_refused():
    with pytest.raises(InputError, match="Predictions"):
        evaluate(np.eye(2))


def test_unlike_batches_are_refused():
    with pytest.raises(InputError, match="differ"):
        Evaluation.concatenate([evaluate_losses([0.5]), evaluate_losses([0.5], (0, 2))])
    with pytest.raises(InputError, match="no rows"):
        Evaluation.concatenate([])


def test_take_keeps_the_classes():
    evaluation = evaluate_losses([0.1, 0.2, 0.4], labels=["a", "b", "a"])
    part = evaluation.take(evaluation.labels == 0)
    assert (part.values.tolist(), part.classes) == ([0.1, 0.4], ("a", "b"))
    with pytest.raises(InputError, match="no rows"):
        certify_evaluation(evaluation.take(slice(0)))


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize("bounds", [(0, 0.1), (0.7, 1.1), (0.1, 0.7)])
def test_a_loss_may_equal_a_bound_in_its_own_precision(dtype, bounds):
    losses = np.array(bounds, dtype)
    assert evaluate_losses(losses, bounds, binary=True).values.tolist() == list(bounds)
    with pytest.raises(InputError, match="outside the bounds"):
        evaluate_losses(np.nextafter(losses, dtype(2)), bounds)
