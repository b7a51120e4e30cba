"""A file, a frame and arrays get one answer or one question, and each answer works."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shiftcert import InputError, Predictions, evaluate
from shiftcert.evaluation.metrics import METRICS
from shiftcert.readers import ReadOptions, read_predictions

# The model is wrong on 8 of these 40 rows.
LABELS = np.array([0, 1] * 20)
PREDICTED = np.where(np.arange(40) % 5 == 2, 1 - LABELS, LABELS)
SCORES = np.where(PREDICTED == 1, 0.75, 0.125)
THREE = np.arange(60) % 3
KEYWORDS = {"score": "scores", "prediction": "predictions"}


def outcome(make, metric):
    try:
        return evaluate(make(), metric).values.tolist()
    except InputError as error:
        return error.option, error.row


def outcomes(folder, labels, outputs, metric="error", **options):
    """From arrays, a frame, a CSV file and a Parquet file."""
    frame = pl.DataFrame({"label": labels, **outputs})
    lists = [name for name, dtype in frame.schema.items() if dtype.is_nested()]
    as_text = pl.format("[{}]", pl.col(lists).cast(pl.List(pl.String)).list.join(" "))
    frame.with_columns(as_text.alias(lists[0]) if lists else []).write_csv(folder / "a.csv")
    frame.write_parquet(folder / "a.parquet")
    arrays = {KEYWORDS.get(role, role): column for role, column in outputs.items()}
    reading = ReadOptions(label="label", **{role: role for role in outputs}, **options)

    def read(data):
        metrics = [METRICS[metric]]
        return read_predictions(data, reading, metrics=metrics, all_outputs=True, needs_labels=True)

    tables = (frame, folder / "a.csv", folder / "a.parquet")
    found = [outcome(lambda data=data: read(data), metric) for data in tables]
    return [outcome(lambda: Predictions(labels, **arrays, **options), metric), *found]


def with_rows(column, first=(), last=()):
    return [*first, *map(str, column), *last]


@pytest.mark.parametrize(
    ("labels", "outputs", "question", "answer"),
    [
        (LABELS, {"score": 1 - SCORES}, "score_of", {"score_of": 0}),
        (
            np.append(LABELS, -100),
            {"score": np.append(SCORES, 0)},
            "skip_label",
            {"skip_label": -100},
        ),
        (
            with_rows(LABELS, last=["NA", "pending"]),
            {"prediction": with_rows(PREDICTED, last=["0", "0"])},
            "skip_label",
            {"skip_label": "NA,pending"},
        ),
        (
            LABELS,
            {"prediction": PREDICTED + 1},
            "classes",
            {"classes": [0, 1], "prediction_classes": [1, 2]},
        ),
        (
            2 * LABELS - 1,
            {"prediction": PREDICTED},
            "classes",
            {"classes": [-1, 1], "prediction_classes": [0, 1]},
        ),
        (
            np.array(["no", "yes"])[LABELS],
            {"prediction": np.array(["n", "yes"])[PREDICTED]},
            "classes",
            {"classes": "no,yes", "prediction_classes": "n,yes"},
        ),
        (LABELS, {"logits": np.eye(2)[1 - PREDICTED] * 3}, "classes", {"classes": [1, 0]}),
        (
            with_rows(LABELS, first=["---"]),
            {"prediction": with_rows(PREDICTED, first=["---"])},
            "classes",
            {"skip_label": "---"},
        ),
        (
            with_rows(LABELS, last=["20"]),
            {"prediction": with_rows(PREDICTED, last=["20"])},
            "classes",
            {"skip_label": 20},
        ),
    ],
)
def test_a_question_and_its_answer(tmp_path, labels, outputs, question, answer):
    assert [option for option, _ in outcomes(tmp_path, labels, outputs)] == [question] * 4
    for errors in outcomes(tmp_path, labels, outputs, **answer):
        assert errors == (LABELS != PREDICTED).tolist()


def test_a_confidence_is_not_taken_for_a_score(tmp_path):
    confidence = np.maximum(SCORES, 1 - SCORES)
    assert outcomes(tmp_path, LABELS, {"score": confidence}) == [("top_score", None)] * 4
    assert (
        outcomes(tmp_path, LABELS, {"score": confidence}, score_of=1) == [(1 - LABELS).tolist()] * 4
    )
    outputs = {"top_score": confidence, "prediction": PREDICTED}
    assert outcomes(tmp_path, LABELS, outputs, "auc") == [SCORES.tolist()] * 4


def test_a_positive_class_of_zero_does_not_flip_the_score(tmp_path):
    assert outcomes(tmp_path, LABELS, {"score": SCORES}, positive=0) == [("score_of", None)] * 4
    flagged = outcomes(tmp_path, LABELS, {"score": SCORES}, "recall", positive=0, score_of=1)
    assert flagged == [(1 - PREDICTED).tolist()] * 4


@pytest.mark.parametrize("outputs", [{"prediction": LABELS}, {"score": 0.1 + 0.2 * LABELS}])
def test_labels_that_are_the_models_own_answer(outputs):
    frame = pl.DataFrame({"label": LABELS, **outputs})
    assert outcome(lambda: read_predictions(frame), "error") == ("label", None)
    assert len(read_predictions(frame, ReadOptions(label="label"))) == 40


def test_a_second_header_in_another_order():
    rows = {"label": with_rows(LABELS, last=["prediction"]) * 2}
    rows["prediction"] = with_rows(PREDICTED, last=["label"]) * 2
    frame = pl.DataFrame(rows)[:-1]
    assert outcome(lambda: read_predictions(frame), "error") == ("classes", 40)


@pytest.mark.parametrize(
    ("labels", "outputs"),
    [
        (THREE, {"predictions": np.zeros(60)}),
        (THREE, {"predictions": np.minimum(THREE, 1)}),
        (np.arange(100), {"predictions": np.arange(100) % 98}),
        (THREE, {"logits": np.random.default_rng(0).normal(size=(60, 3))}),
        (LABELS, {"scores": np.random.default_rng(0).random(40)}),
        (np.zeros(40), {"predictions": np.ones(40)}),
    ],
)
def test_a_merely_poor_model_is_not_questioned(labels, outputs):
    assert len(evaluate(Predictions(labels, **outputs))) == len(labels)


SPELLINGS = [
    ("0", "1"),
    ("-1", "1"),
    ("1.0", "02"),
    ("TRUE", "false"),
    ("cat", "Dog"),
    ("a,b", 'c"'),
]
STRAYS = ["-100", "NA", "?", "2", "0.5", "Total", "CAT"]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.data())
def test_a_file_a_frame_and_arrays_agree(tmp_path_factory, data):
    rng = np.random.default_rng(data.draw(st.integers(0, 2**16)))
    n = data.draw(st.sampled_from([2, 15, 60]))
    truth = rng.integers(2, size=n)
    skill = data.draw(st.sampled_from([3, 3, 0, -3]))
    p = (1 / (1 + np.exp(-rng.normal(skill * (truth - 0.5))))).round(3)
    names = data.draw(st.sampled_from(SPELLINGS))
    labels = [names[at] for at in truth]
    for stray in data.draw(st.lists(st.sampled_from(STRAYS), max_size=1)):
        labels[data.draw(st.integers(0, n - 1))] = stray
    theirs = data.draw(st.sampled_from([names, names, *SPELLINGS[:2]]))
    predicted = [theirs[int(high)] for high in p > 0.5]
    outputs = data.draw(
        st.sampled_from(
            [
                {"prediction": predicted},
                {"score": p},
                {"score": np.maximum(p, 1 - p)},
                {"top_score": np.maximum(p, 1 - p), "prediction": predicted},
                {"probabilities": np.column_stack([1 - p, p])},
                {"logits": np.column_stack([-p, p - 1]) * 3},
            ]
        )
    )
    possible = {"classes": names, "positive": names[1], "skip_label": ["-100", "NA"]}
    options = {key: possible[key] for key in data.draw(st.sets(st.sampled_from(sorted(possible))))}
    metric = data.draw(st.sampled_from(["error", "recall", "brier", "auc"]))
    folder = tmp_path_factory.mktemp("agree")
    first, *others = outcomes(folder, labels, outputs, metric, **options)
    assert others == [pytest.approx(first) if isinstance(first, list) else first] * 3
