"""Each metric's values, against scikit-learn and SciPy, and what arrays may look like."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.special import softmax
from sklearn import metrics

from shiftcert import Evaluation, InputError, Predictions, evaluate
from shiftcert.evaluation.evaluation import evaluate_losses
from shiftcert.evaluation.metrics import as_metric
from shiftcert.evaluation.predictions import align
from shiftcert.readers import read_predictions

RNG = np.random.default_rng(0)
LABELS = RNG.integers(3, size=200)
LOGITS = RNG.normal(2 * np.eye(3)[LABELS])
PROBABILITIES = softmax(LOGITS, axis=1)


def refusal(*labels, metric="error", **keywords):
    with pytest.raises(InputError) as caught:
        evaluate(Predictions(*labels, **keywords), metric)
    return caught.value


@pytest.mark.parametrize("outputs", [{"logits": LOGITS}, {"probabilities": PROBABILITIES}])
def test_the_losses_of_class_columns(outputs):
    table, one_hot = Predictions(LABELS, **outputs), np.eye(3)[LABELS]
    expected = {
        "error": LOGITS.argmax(axis=1) != LABELS,
        "brier": ((PROBABILITIES - one_hot) ** 2).sum(axis=1) / 2,
        "jsd": jensenshannon(PROBABILITIES, one_hot, base=2, axis=1) ** 2,
    }
    for metric, values in expected.items():
        np.testing.assert_allclose(evaluate(table, metric).values, values, atol=1e-12)


@pytest.mark.parametrize("kind", ["scores", "probabilities", "logits", "top_score", "two columns"])
@pytest.mark.parametrize("positive", [0, 1])
def test_every_form_of_two_classes_is_the_same_model(kind, positive):
    labels, p = (LABELS == 1).astype(int), PROBABILITIES[:, 1]
    outputs = {
        "logits": {"logits": np.log(p / (1 - p)), "score_of": 1},
        "top_score": {"top_score": np.maximum(p, 1 - p), "predictions": p > 0.5},
        "two columns": {"probabilities": np.column_stack([1 - p, p])},
    }.get(kind, {kind: p, "score_of": 1})
    table = Predictions(labels, positive=positive, **outputs)
    recall = evaluate(table, "recall").values[labels == positive].mean()
    assert recall == pytest.approx(metrics.recall_score(labels, p > 0.5, pos_label=positive))
    brier = evaluate(table, "brier").values.mean()
    assert brier == pytest.approx(metrics.brier_score_loss(labels, p))
    ranking = evaluate(table, "auc")
    auc = metrics.roc_auc_score(labels == int(ranking.positive), ranking.values)
    assert auc == pytest.approx(metrics.roc_auc_score(labels, p))


def test_a_threshold_cuts_the_score_as_it_is_stored():
    scores = np.array([0.7, 0.6], np.float32)
    assert evaluate(Predictions([1, 0], scores=scores), threshold=0.7).values.tolist() == [0, 0]
    flipped = Predictions([1, 0], scores=scores, positive=0, score_of=1)
    assert evaluate(flipped, "recall", threshold=0.7).values.tolist() == [0, 1]
    raw = Predictions([1, 0], scores=[3, -2])
    assert evaluate(raw, threshold=-2).values.tolist() == [0, 1]
    with pytest.raises(InputError):
        evaluate(flipped, threshold=70)


def test_extreme_outputs_give_exact_losses():
    logits = np.array([[60000, -np.inf], [0, 0], [-np.inf, 0]], np.float16)
    table = Predictions([1, 0, 1], logits=logits)
    assert evaluate(table, "brier").values.tolist() == [1, 0.25, 0]
    assert evaluate(table, "jsd").values[[0, 2]].tolist() == [1, 0]
    large = evaluate(Predictions([0, 1], logits=[[0, 50], [0, 60]]), "auc").values
    assert large[0] < large[1]


def test_probabilities_near_one_are_renormalised_with_a_note():
    result = evaluate(Predictions([0], probabilities=[[0.495, 0.495]]), "brier")
    assert result.values.tolist() == pytest.approx([0.25])
    assert result.notes


@pytest.mark.parametrize(
    ("labels", "keywords", "row", "option"),
    [
        ([0, 1], {"probabilities": [[0.5, 0.5], [0.25, 0.25]]}, 1, "logits"),
        ([0, 1], {"probabilities": [[0.5, 0.5], [1.5, -0.5]]}, 1, "logits"),
        ([0, 1], {"logits": [[0, 1], [np.nan, 1]]}, 1, None),
        ([0, 1], {"logits": [[0, 1], [np.inf, 1]]}, 1, None),
        ([0, 1], {"scores": [0.5, 7]}, 1, "threshold"),
        ([0, 1], {"scores": np.ma.array([0.5, 0.5], mask=[0, 1])}, 1, None),
        ([0, 1], {"scores": [0.5]}, None, None),
        ([0, 1], {"predictions": [0, None]}, 1, None),
        ([0, 1], {"predictions": [0, 0.75]}, 1, "score"),
        ([0, np.nan], {"predictions": [0, 1]}, 1, "skip_label"),
        ([1, 2], {"logits": np.eye(2)}, 1, "classes"),
        (["a", "c"], {"logits": np.eye(2), "classes": ["a", "b"]}, 1, "classes"),
        (["a", "b"], {"scores": [0.1, 0.9]}, None, "positive"),
        (["a", "b"], {"scores": [0.1, 0.9], "positive": "c"}, None, "positive"),
        (["a", "a"], {"scores": [0.1, 0.9], "positive": "c"}, None, "positive"),
        ([0, 1, 2], {"scores": [0.1, 0.9, 0.5]}, None, "top_score"),
        ([0, 1], {"predictions": [0, 1], "metric": "auc"}, None, "score"),
        ([0, 1], {"predictions": [0, 1], "metric": "brier"}, None, "probabilities"),
        ([0, 1, 2], {"logits": np.eye(3), "metric": "recall"}, None, "positive"),
        (["a", "A"], {"predictions": ["a", "a"]}, 0, "ignore_case"),
    ],
)
def test_bad_arrays_are_refused(labels, keywords, row, option):
    error = refusal(labels, **keywords)
    assert (error.row, error.option) == (row, option)


@pytest.mark.parametrize(
    ("labels", "keywords"),
    [
        (["01", " 2", True], {"predictions": [1.0, 2.0, 2.0]}),
        (["Big Cat", "dog", "dog"], {"predictions": ["big_cat", "DOG", "big_cat"]}),
        (["a", "A", "A"], {"predictions": ["a", "A", "a"], "ignore_case": False}),
        (["a", "A", "b"], {"predictions": ["A", "a", "a"], "ignore_case": True}),
        (["NA", "EU", "EU"], {"predictions": ["NA", "EU", "NA"], "classes": ["NA", "EU"]}),
        ([-1, 1, 1], {"scores": [0.1, 0.9, 0.2]}),
        ([False, True, True], {"scores": pd.Series([0.9, 0.1, 0.8], name="other").rsub(1)}),
        ([0, 1, 1], {"probabilities": pl.Series("prob_0", [0.9, 0.1, 0.8])}),
        ([0, 1, 1], {"logits": [[1, 0], [0, 1], [1, 0]], "classes": ["x", "y"]}),
        (["y", "x", "x"], {"logits": pd.DataFrame({"logit_y": [1, 0, 1], "logit_x": [0, 1, 0]})}),
    ],
)
def test_however_classes_are_spelt_only_the_last_row_is_wrong(labels, keywords):
    assert evaluate(Predictions(labels, **keywords)).values.tolist() == [0, 0, 1]


def test_tensors():
    import torch

    logits = torch.tensor([[1.0, 0.0], [1.0, 0.0]], dtype=torch.bfloat16, requires_grad=True)
    assert evaluate(Predictions(torch.tensor([0, 1]), logits=logits)).values.tolist() == [0, 1]


def test_columns_beside_follow_the_rows_that_are_kept():
    table = Predictions([0, -100, 1, 1], predictions=[0, 0, 0, 1], skip_label=-100)
    result = evaluate(table).beside(
        weights=[1, 8, 2, 4], cluster=list("abca"), segment=list("xyzx")
    )
    assert result.weights.tolist() == [0.25, 0.5, 1]
    assert result.codes("cluster").tolist() == [0, 1, 0]
    assert result.names("segment") == ("x", "z")
    with pytest.raises(InputError):
        evaluate(table).beside(weights=[1, 2, 4])


def test_batches_join_by_class_name():
    first = evaluate(Predictions(["b", "c"], predictions=["b", "b"]))
    second = evaluate(Predictions(["a", "b"], predictions=["a", "b"]))
    joined = Evaluation.concatenate([first, second])
    assert [joined.classes[at] for at in joined.labels] == ["b", "c", "a", "b"]
    assert joined.values.tolist() == [0, 1, 0, 0]
    with pytest.raises(InputError):
        Evaluation.concatenate([first, evaluate(Predictions([0], predictions=[0]), "accuracy")])


def test_a_capped_error_keeps_the_real_one():
    metric = as_metric("mae", cap=3)
    frame = pl.DataFrame({"label": [1, 10], "prediction": [2.5, 2]})
    rows = evaluate(read_predictions(frame, metrics=[metric]), metric).rows
    assert rows.select("value", "uncapped").rows() == [(1.5, 1.5), (3, 8)]


def test_a_loss_stored_in_single_precision_can_equal_its_bound():
    losses = np.array([0, 0.1], np.float32)
    assert evaluate_losses(losses, (0, 0.1), binary=True).values.tolist() == [0, 0.1]
    with pytest.raises(InputError):
        evaluate_losses([0, 0.1000001], (0, 0.1))


def test_two_samples_are_put_on_the_same_classes():
    source = Predictions(["ham", "spam"], scores=[0.1, 0.9], positive="spam")
    _, target = align(source, Predictions(scores=[0.1, 0.9], positive="spam"))
    assert target.rows["predicted"].to_list() == ["ham", "spam"]
    with pytest.raises(InputError):
        align(source, Predictions(scores=[0.1, 0.9]))
    with pytest.raises(InputError):
        align(Predictions(logits=np.eye(4)), Predictions(logits=np.eye(3)))
    with pytest.raises(InputError):
        align(Predictions(predictions=["a", "b"]), Predictions(predictions=[0, 1]))
