import numpy as np
import pandas as pd
import polars as pl
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from shiftcert import InputError, Predictions, certify, certify_losses, evaluate

# Exact in every floating-point type, bfloat16 included.
P = np.array([[0.75, 0.125, 0.125], [0.25, 0.5, 0.25], [0.5, 0.25, 0.25], [0, 0, 1]])
Y = [0, 1, 2, 2]
CLASSES = ["dog", "cat", "bird"]
NAMES = ["dog", "cat", "bird", "bird"]


def numbers(labels, **arguments):
    cert = certify(labels, **{"metric": "jsd", "confidence": 0.5} | arguments)
    return cert.estimate, cert.upper(0.05), cert.lower(0.05)


def refusal(labels, **arguments):
    with pytest.raises(InputError) as caught:
        certify(labels, **arguments)
    return caught.value


@pytest.mark.parametrize(
    "probabilities",
    [
        P.tolist(),
        P.astype(np.float16),
        np.asfortranarray(P),
        P.astype(str),
        pd.DataFrame(P),
        pd.DataFrame(P).convert_dtypes(),
        pd.DataFrame(P, columns=["p0", "p1", "p2"]),
        pd.DataFrame(P[:, ::-1], columns=[2, 1, 0]),
        pd.Series(list(P)),
        pl.DataFrame(P),
        pl.Series(P.tolist()),
        torch.tensor(P, requires_grad=True),
        torch.tensor(P, dtype=torch.bfloat16, requires_grad=True),
        list(torch.tensor(P, requires_grad=True)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_containers_of_outputs(probabilities):
    assert numbers(Y, probabilities=probabilities) == numbers(Y, probabilities=P)


@pytest.mark.parametrize(
    "labels",
    [
        tuple(Y),
        np.array(Y, dtype=np.uint64),
        np.array(Y, dtype=float)[:, None],
        ["0.0", " 1", "2 ", "+2"],
        pd.Series(Y, dtype="Int64", index=[9, 3, 5, 1]),
        pd.DataFrame({"label": Y}),
        pl.Series(Y),
        torch.tensor(Y),
        list(torch.tensor(Y)),
        NAMES,
        [" dog", "Cat", "BIRD", "bird "],
        np.array(NAMES, dtype="S"),
        pd.Series(NAMES),
        pd.Categorical(NAMES),
        pl.Series(NAMES, dtype=pl.Categorical),
    ],
    ids=lambda value: type(value).__name__,
)
def test_containers_of_labels(labels):
    assert numbers(labels, probabilities=P, classes=CLASSES) == numbers(Y, probabilities=P)


@pytest.mark.parametrize("make", [pd.Series, pl.Series, torch.tensor])
def test_containers_of_losses(make):
    losses = [0.25, 0.5, 0.0] * 9
    assert certify_losses(make(losses)).upper(0.1) == certify_losses(losses).upper(0.1)


@given(order=st.permutations(range(3)), frame=st.sampled_from([pd.DataFrame, pl.DataFrame]))
def test_columns_match_classes_by_name(order, frame):
    table = frame({f"prob_{CLASSES[k]}": P[:, k] for k in order})
    assert numbers(NAMES, probabilities=table) == numbers(Y, probabilities=P)


def test_classes_that_contradict_a_frame_are_refused():
    error = refusal(NAMES, probabilities=pd.DataFrame(P, columns=CLASSES), classes=sorted(CLASSES))
    assert "order" in error.reason


def test_the_input_is_left_unchanged():
    logits, scores = P.copy(), P[:, 0].copy()
    certify(Y, logits=logits, metric="brier")
    certify([0, 1, 0, 1], scores=scores, metric="auc")
    assert np.array_equal(logits, P)
    assert np.array_equal(scores, P[:, 0])


def test_a_label_without_a_column():
    error = refusal(["dog", "cat", "fox", "ant"], probabilities=P, classes=CLASSES)
    assert (error.row, error.column) == (2, "labels")
    assert (
        str(error)
        == "'fox' is not one of the classes 'dog', 'cat', 'bird' (row 2, column 'labels')"
    )


def test_labels_from_one_are_never_read_silently_as_from_zero():
    error = refusal([1, 2, 3, 3], probabilities=P)
    assert (error.row, error.option) == (2, "classes")
    assert numbers([1, 2, 3, 3], probabilities=P, classes=[1, 2, 3]) == numbers(Y, probabilities=P)
    assert "second column" in certify([1, 2, 2, 2], probabilities=P).notes[0]
    assert refusal(Y, probabilities=P, classes=[1, 2, 3]).row == 0


def test_names_need_named_columns():
    assert refusal(NAMES, probabilities=P).option == "classes"


def test_labels_may_count_classes_whose_names_cannot_be_mistaken_for_positions():
    by_name = Predictions([4, 9, 7, 7], probabilities=P, classes=[4, 9, 7])
    by_position = Predictions(Y, probabilities=P, classes=[4, 9, 7])
    assert by_name.labels.tolist() == by_position.labels.tolist() == Y
    assert "0 is '4'" in by_position.notes[0]


def test_coded_labels_are_matched_by_their_names():
    coded = Predictions([2, 0, 1, 1], label_names=["2", "3", "1", "x"], logits=P, classes=[1, 2, 3])
    assert coded.labels.tolist() == Y
    with pytest.raises(InputError, match="not the position"):
        Predictions([0, 1, 2, -1], label_names=CLASSES, logits=P)


def test_more_classes_than_a_byte_holds():
    labels = np.arange(300)
    assert Predictions(labels, logits=np.eye(300)).labels.tolist() == labels.tolist()


@pytest.mark.parametrize(
    "labels", [[0, 1, 1], [-1, 1, 1], [False, True, True], ["FALSE", "True", "true"], [0.0, 1, 1]]
)
@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1], [1, 2, 0]])
def test_conventional_binary_labels_and_a_tie(labels, order):
    scores = np.array([0.5, 0.9, 0.5])[order]
    for outputs in ({"scores": scores}, {"probabilities": np.column_stack([1 - scores, scores])}):
        assert certify(np.array(labels)[order], metric="auc", **outputs).estimate == 0.75


@pytest.mark.parametrize(("no", "yes"), [("not donated", "donated"), (1, 2)])
def test_other_binary_labels_need_the_positive_class(no, yes):
    labels, scores = [no, yes, yes], [0.5, 0.9, 0.5]
    assert refusal(labels, scores=scores, metric="auc").option == "positive"
    assert refusal(labels, scores=scores, metric="auc", positive="maybe").option == "positive"
    assert certify(labels, scores=scores, metric="auc", positive=yes).estimate == 0.75
    assert certify(labels, scores=scores, metric="auc", positive=no).estimate == 0.25


@pytest.mark.parametrize(
    ("labels", "arguments", "cause"),
    [
        ([1, 1], {"scores": [0.2, 0.7], "metric": "auc"}, "undefined"),
        ([0, 0], {"probabilities": np.eye(2), "metric": "auc"}, "undefined"),
        (Y, {"probabilities": P, "metric": "auc"}, "two classes"),
        (Y, {"scores": P[:, 0], "metric": "auc"}, "two classes"),
        (Y, {"scores": P}, "one value per row"),
        ([0, 1], {"scores": [-2, 3]}, "not a probability"),
        ([0, 1], {"predictions": [0.2, 0.7]}, "0.2 is not a class"),
        ([0, 1], {"predictions": [0]}, "2 labels but 1 predictions"),
        ([0, 1], {"probabilities": [[0.5, 0.5], [1]]}, "rows of one length"),
        ([0, 1], {"logits": np.zeros((2, 2, 2))}, "shape (2, 2, 2)"),
        ([0, 1], {"logits": np.eye(2) * 1j}, "real numbers"),
        ([0, 1], {"logits": [[0, np.inf], [0, 0]]}, "+inf"),
        ([0, 1], {"logits": [[0, 0], [-np.inf, -np.inf]]}, "every logit"),
        (np.eye(3)[Y], {"probabilities": P}, "one value per row"),
        (Y, {"probabilities": P, "classes": ["a", "b"]}, "2 classes but 3 columns"),
        (Y, {"probabilities": P, "classes": [1, "1.0", 2]}, "named twice"),
        (Y, {"probabilities": P, "classes": {"a", "b", "c"}}, "column order"),
        ([], {"predictions": []}, "no rows"),
        (None, {"predictions": [0]}, "needs labels"),
        (Y, {}, "exactly one"),
    ],
)
def test_refusals_name_the_cause(labels, arguments, cause):
    assert cause in refusal(labels, **arguments).reason


@pytest.mark.parametrize("total", [0.995, 1.00002])
def test_rows_that_nearly_sum_to_one_are_renormalised(total):
    assert numbers(Y, probabilities=P * total) == pytest.approx(numbers(Y, probabilities=P))
    assert "renormalised" in certify(Y, probabilities=P * total).notes[0]


@pytest.mark.parametrize("row", [[0.25, 0.25, 0], [-0.5, 1, 0.5], [np.inf, 0, 0]])
def test_other_rows_may_be_logits(row):
    error = refusal([*Y, 0], probabilities=[*P, row])
    assert (error.row, error.option) == (4, "logits")


def test_probabilities_given_as_logits_get_a_note():
    assert "look like probabilities" in certify(Y, logits=P).notes[0]


@pytest.mark.parametrize("metric", ["error", "jsd", "brier"])
def test_extreme_outputs_give_exact_losses(metric):
    logits = np.array([[60_000, -60_000], [0, -np.inf], [-np.inf, 0]], dtype=np.float16)
    forms = [
        {"logits": logits},
        {"logits": [-np.inf, -1e308, np.inf]},
        {"probabilities": [[1, 0], [1, 0], [0, 1]]},
    ]
    for form in forms:
        assert evaluate(Predictions([0, 1, 1], **form), metric).values.tolist() == [0, 1, 0]


@pytest.mark.parametrize("kind", ["probabilities", "logits"])
@pytest.mark.parametrize("blank", [np.nan, None, "", pd.NA])
def test_a_missing_output_is_named(kind, blank):
    cells = P.astype(object)
    cells[2, 1] = blank
    error = refusal(NAMES, classes=CLASSES, **{kind: cells})
    assert (error.row, error.column) == (2, "cat")
    assert "missing" in error.reason


@pytest.mark.parametrize(
    "column",
    [
        [0, np.nan, 1],
        ["0", None, "1"],
        ["0", np.nan, "1"],
        ["0", " ", "1"],
        pd.Series([0, None, 1], dtype="Int64"),
        pd.Series(["0", None, "1"], dtype="string"),
        pl.Series([0, None, 1]),
        pl.Series(["0", None, "1"]),
        np.ma.array([0, 1, 1], mask=[0, 1, 0]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_missing_cell_in_a_column_is_named(column):
    errors = {
        "labels": refusal(column, predictions=[0, 1, 1]),
        "predictions": refusal([0, 1, 1], predictions=column),
        "scores": refusal([0, 1, 1], scores=column),
    }
    assert {name: (e.row, e.column) for name, e in errors.items()} == {n: (1, n) for n in errors}


@pytest.mark.parametrize("said", [["1", "0", " 0"], [1, 0, 0], [True, False, False]])
def test_spellings_of_one_class_agree(said):
    assert evaluate(Predictions([1.0, 0.0, 1.0], predictions=said)).values.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("labels", "said", "cause"),
    [
        (["cat", "dog"], [0, 1], "numbers and the other names"),
        (["cat", "CAT", "dog"], ["Cat", "dog", "dog"], "letter case"),
        (["cat", "dog"], ["chat", "chien"], "share no class"),
        ([1, 2, 3], [0, 1, 2], "from 0 and the other from 1"),
        ([-1, 1], [0, 1], "-1 where the other has 0"),
    ],
)
def test_columns_in_different_vocabularies_are_refused(labels, said, cause):
    error = refusal(labels, predictions=said)
    assert cause in error.reason
    assert error.option == "classes"


def test_stated_classes_settle_the_vocabulary():
    assert certify(["cat", "dog"], predictions=[0, 1], classes=["cat", "dog"]).estimate == 0
    assert certify(["a", "b"], predictions=["A", "b"], classes=["a", "b"]).estimate == 0
    assert certify(["a", "b"], predictions=["A", "b"], classes=["a", "A", "b"]).estimate == 0.5


def test_a_misspelt_positive_class_is_refused_even_with_one_class():
    assert refusal(["spam"] * 9, scores=[0.1] * 9, positive="spma").option == "classes"


def test_listed_shares_are_not_swapped_by_the_positive_class():
    sample = {"scores": [0.9, 0.9] * 50, "positive": "ham", "shift": "label"}
    labels = ["ham", "spam"] * 50
    with pytest.raises(InputError, match="by name"):
        certify(labels, classes=["ham", "spam"], class_shares=[0.1, 0.9], **sample)
    cert = certify(labels, class_shares={"ham": 0.1, "spam": 0.9}, **sample)
    assert cert.limit(0) == pytest.approx(0.9)  # Every spam row is wrong.


def test_a_frames_column_names_are_never_contradicted_silently():
    first, second = [0.9, 0.2], [0.1, 0.8]
    for lone in (pd.DataFrame({"prob_0": first}), pl.Series("prob_0", first)):
        assert certify([0, 1], probabilities=lone).estimate == 0
    backwards = pd.DataFrame({"p1": second, "p0": first})
    assert refusal([0, 1], probabilities=backwards).option == "classes"
    assert certify([0, 1], probabilities=backwards, classes=[1, 0]).estimate == 0
    assert certify([0, 1], probabilities=backwards[["p0", "p1"]]).estimate == 0
    capitals = pd.DataFrame({"Spam": second, "Ham": first})
    error = refusal(["ham", "spam"], probabilities=capitals, classes=["ham", "spam"])
    assert "order" in error.reason
