"""A column that is not what its name says is a question, and the advice gives the right value.

Expected values are counted with NumPy from the arrays that the files are written from.
"""

import re
import shlex

import numpy as np
import polars as pl
import pytest

from shiftcert import InputError, certify, certify_table

RANDOM = np.random.default_rng(0)
TRUTH = RANDOM.integers(2, size=200)
SCORE = (1 / (1 + np.exp(1 - 2 * TRUTH - RANDOM.normal(size=200)))).round(4)
SAID = (SCORE > 0.5).astype(int)
TOP = np.maximum(SCORE, 1 - SCORE).round(4)
ERROR = (SAID != TRUTH).mean()
AUC = (np.sign(SCORE[TRUTH == 1, None] - SCORE[TRUTH == 0]).mean() + 1) / 2
WORDS = np.array(["no", "yes"])


@pytest.fixture
def table(command):
    def invoke(*more, **columns):
        pl.DataFrame(columns).write_csv("data.csv")
        return command("certify", "data.csv", "--json", *more)

    return invoke


@pytest.fixture
def follow(command):
    """Run again with the value that the message or note gives to each of these flags."""

    def invoke(text, flags, *more, file="data.csv"):
        advice = [re.search(rf"{flag} (\S*[^\s.,;]|\.)", text)[0] for flag in flags.split()]
        return command("certify", file, "--json", *shlex.split(" ".join(advice)), *more).json

    return invoke


@pytest.mark.parametrize(
    "columns",
    [
        {"churn": TRUTH, "Label": SAID, "Score": SCORE},
        {"left": TRUTH == 1, "label": SAID, "prediction": SAID},
        {"outcome": TRUTH, "label": SAID, "prob_0": 1 - SCORE, "prob_1": SCORE},
    ],
)
def test_labels_that_are_the_models_output(table, follow, columns):
    outcome = table("--require", 0.05, **columns)
    assert outcome.refuses("equals the model's output")
    assert follow(outcome.err, "--label")["estimate"] == ERROR
    assert table("--label", "label", **columns).json["estimate"] == 0


def test_the_truth_in_other_words_is_a_rival_but_an_unrelated_column_is_not(table):
    assert table(churn=WORDS[TRUTH], label=SAID, score=SCORE).refuses("--label churn")
    region = np.array(["east", "west"])[np.arange(200) % 2]
    assert table(region=region, name=WORDS[SAID], label=SAID, score=SCORE).json["estimate"] == 0


def test_a_confidence_beside_predictions(table, follow):
    columns = {"label": TRUTH, "prediction": SAID, "score": TOP}
    outcome = table("--metric", "auc", **columns)
    assert outcome.refuses("contradicts the predictions")
    assert follow(outcome.err, "--top-score", "--metric", "auc")["estimate"] == pytest.approx(AUC)
    assert follow(outcome.err, "--score", "--metric", "auc")["estimate"] < 0.7
    assert table(**columns).json["estimate"] == ERROR


def test_a_confidence_beside_a_column_of_unknown_name(table, follow):
    outcome = table(label=TRUTH, guess=SAID, probability=TOP)
    assert follow(outcome.err, "--top-score --prediction")["estimate"] == ERROR
    result = follow(outcome.err, "--top-score --prediction", "--metric", "auc")
    assert result["estimate"] == pytest.approx(AUC)


def test_a_confidence_beside_labels_that_are_the_models_output(table, follow):
    outcome = table("--metric", "auc", churn=TRUTH, Label=SAID, Score=TOP)
    result = follow(outcome.err, "--top-score --prediction --label", "--metric", "auc")
    assert result["estimate"] == pytest.approx(AUC)


@pytest.mark.parametrize("beside", [{}, {"prediction": SAID}])
def test_a_score_for_the_other_class(table, follow, beside):
    outcome = table("--metric", "auc", label=TRUTH, score=1 - SCORE, **beside)
    assert follow(outcome.err, "--positive", "--metric", "auc")["estimate"] == pytest.approx(AUC)


@pytest.mark.parametrize("threshold", [0.1, 0.8])
def test_predictions_at_another_threshold_raise_no_question(table, threshold):
    said = (threshold < SCORE).astype(int)
    for outputs in ({"score": SCORE}, {"prob_0": 1 - SCORE, "prob_1": SCORE}):
        result = table("--metric", "auc", label=TRUTH, prediction=said, **outputs).json
        assert result["estimate"] == pytest.approx(AUC)


@pytest.mark.parametrize(
    "mark", ["-100", "-1", "255", "unknown", "<UNK>", "?", ".", r"\N", "NA", None]
)
@pytest.mark.parametrize(
    "outputs", [{"prediction": SAID}, {"score": SCORE}, {"prob_0": 1 - SCORE, "prob_1": SCORE}]
)
def test_placeholder_labels(table, follow, mark, outputs):
    labels = [mark if row % 4 == 1 else str(label) for row, label in enumerate(TRUTH)]
    outcome = table(label=labels, **outputs)
    assert outcome.refuses("row 2 (line 3)")
    result, kept = follow(outcome.err, "--skip-label"), np.arange(200) % 4 != 1
    assert (result["n"], result["estimate"]) == (150, (SAID != TRUTH)[kept].mean())
    assert any("50 of 200" in note for note in result["notes"])


def test_placeholders_beside_unnamed_outputs(command, follow):
    np.savez("data.npz", label_ids=[0, -100, 1, 1], predictions=np.log([[0.9, 0.1]] * 4))
    result = follow(command("certify", "data.npz").err, "--skip-label", file="data.npz")
    assert (result["n"], result["estimate"]) == (3, pytest.approx(2 / 3))
    # Labels that count many named classes may be far apart.
    np.savez(
        "data.npz", labels=[0, 1, 19], logits=np.eye(20)[:3], classes=list("abcdefghijklmnopqrst")
    )
    assert command("certify", "data.npz", "--json").json["estimate"] == pytest.approx(1 / 3)


def test_a_class_that_looks_like_a_placeholder(table):
    columns = {"label": [-1, 0, 1, 1], "prediction": [0, 0, 1, 1]}
    assert table(**columns).refuses("--classes")
    assert table("--classes", "-1,0,1", **columns).json["estimate"] == 0.25
    assert table(label=[-1, 1, 1, 1], prediction=[1] * 4).json["estimate"] == 0.25


def test_withheld_labels(command, table):
    assert table(label=[-1] * 200, prediction=SAID).refuses("no row has one")
    pl.DataFrame({"label": TRUTH, "prediction": SAID}).write_csv("source.csv")
    assert command("compare", "source.csv", "data.csv").refuses("--skip-label -1")
    result = command("compare", "source.csv", "data.csv", "--skip-label", -1, "--json").json
    assert any("has no labels" in note for note in result["notes"])


def test_an_error_after_skipped_rows_names_its_own_row(table):
    outcome = table("--skip-label", -1, label=[-1, 0, 1], prob_0=[None, 1, -1], prob_1=[0, 0, 2])
    assert outcome.refuses("row 3 (line 4)", "column 'prob_0'")


@pytest.mark.parametrize("order", [sorted(range(12), key=str), [2, 0, 1], [1, 0]])
def test_outputs_in_another_order(command, follow, order):
    columns = np.arange(120) % len(order)
    labels = np.array(order)[columns]
    columns[:6] = (columns[:6] + 1) % len(order)
    np.savez("data.npz", labels=labels, logits=np.eye(len(order))[columns] * 3)
    outcome = command("certify", "data.npz")
    assert follow(outcome.err, "--classes", file="data.npz")["estimate"] == 6 / 120


def test_numbered_columns_in_another_order(table, follow):
    chosen = np.arange(90) % 3
    shares = {f"prob_{k}": column for k, column in enumerate(np.eye(3)[chosen].T)}
    outcome = table(label=np.array([2, 0, 1])[chosen], **shares)
    assert follow(outcome.err, "--classes --probabilities")["estimate"] == 0
    assert follow(outcome.err, "--classes")["estimate"] == 1  # They still match by name.


def test_a_useless_model_is_not_reordered(command):
    random = np.random.default_rng(1)
    labels, logits = random.integers(30, size=60), random.normal(size=(60, 30))
    np.savez("data.npz", labels=labels, logits=logits)
    result = command("certify", "data.npz", "--json").json
    assert result["estimate"] == pytest.approx((logits.argmax(axis=1) != labels).mean())


def test_a_label_that_is_never_predicted_gets_a_note(table):
    [note] = table(label=["a", "b", "n.v."], prediction=["a", "b", "a"]).json["notes"]
    assert "--skip-label n.v." in note


@pytest.mark.parametrize(("labels", "said"), [(TRUTH, SAID + 1), (2 * TRUTH - 1, SAID)])
def test_predictions_in_other_codes(table, follow, labels, said):
    outcome = table(label=labels, prediction=said)
    assert follow(outcome.err, "--classes --prediction-classes")["estimate"] == ERROR


def test_a_regression(table, follow):
    outcome = table(label=[1.5, 2.0], prediction=[1.25, 4.0])
    assert follow(outcome.err, "--metric", "--tolerance", 1)["estimate"] == 0.5


@pytest.mark.parametrize(("yes", "no"), [(1.0, 0.0), ("PASS", "fail"), (True, False)])
def test_a_column_of_passes(table, follow, yes, no):
    outcome = table(question=["a", "b", "c", "d"], exact_match=[yes, yes, no, yes])
    assert follow(outcome.err, "--metric --value")["estimate"] == 0.75


@pytest.mark.parametrize("name", ["count", "sample_weight", "Anzahl"])
def test_counts_get_a_note(table, follow, name):
    counts = {"label": [0, 0, 1, 1], "prediction": [0, 1, 0, 1], name: [950, 10, 15, 25]}
    [note] = table(**counts).json["notes"]
    assert follow(note, "--weight")["estimate"] == pytest.approx(0.025)


@pytest.mark.parametrize("name", ["id", "userId", "patient"])
def test_repeated_ids_get_a_note(table, follow, name):
    once = {name: np.arange(200), "label": TRUTH, "prediction": SAID}
    single = table(**once).json
    [note] = table(**{key: np.tile(column, 3) for key, column in once.items()}).json["notes"]
    assert single["notes"] == []
    # Three copies of each row say no more than one does.
    bound = follow(note, "--cluster")["bounds"][0]["upper"]
    assert bound >= single["bounds"][0]["upper"]


@pytest.mark.parametrize(
    ("weights", "problem"), [([1, -1], "row 2"), ([1, None], "empty"), ([0, 0], "every weight")]
)
def test_bad_weights(table, weights, problem):
    outcome = table("--weight", "w", label=[0, 1], prediction=[0, 0], w=weights)
    assert outcome.refuses("column 'w'", problem)


def test_grouping_by_the_prediction_keeps_the_model(table):
    columns = {"label": TRUTH, "prediction": (SCORE > 0.8).astype(int), "score": SCORE}
    result = table("--by", "prediction", "--by", "label", **columns).json
    assert result["estimate"] == ((SCORE > 0.8) != TRUTH).mean()
    assert len(result["groups"]) == len(set(zip(SCORE > 0.8, TRUTH, strict=True)))


@pytest.mark.parametrize("prefix", ["", ".pred_"])
@pytest.mark.parametrize("names", [WORDS, np.array(["0", "1"])])
def test_class_columns_among_others(table, prefix, names):
    no, yes = (prefix + name for name in names)
    columns = {".pred_class": names[SAID], no: 1 - SCORE, yes: SCORE, "y": names[TRUTH]}
    ways = [[], ["--probabilities", f"{yes},{no}"], *[["--probabilities", prefix]] * bool(prefix)]
    for way in ways:
        result = table("--label", "y", "--metric", "brier", *way, **columns).json
        assert result["estimate"] == pytest.approx(((SCORE - TRUTH) ** 2).mean())
        assert set(result["columns"]["probabilities"]) == {no, yes}


@pytest.mark.parametrize(
    ("labels", "said", "error"),
    [
        (["01", "2", "3"], ["1", "2", "3"], 0),
        (["1e+00", "\u22122", "0"], ["true", "-2", "1"], 1 / 3),
        (["Big Cat", "\u00e9", "dog"], ["big_cat", "e\u0301", "big_cat"], 1 / 3),
    ],
)
def test_a_file_a_frame_and_lists_give_one_answer(table, labels, said, error):
    frame = pl.DataFrame({"label": labels, "prediction": said})
    assert table(**frame.to_dict()).json["estimate"] == pytest.approx(error)
    assert certify_table(frame).certificate.estimate == pytest.approx(error)
    assert certify(labels, predictions=said).estimate == pytest.approx(error)


def test_python_is_told_of_arguments():
    frame = pl.DataFrame({"churn": TRUTH, "label": SAID, "score": SCORE})
    with pytest.raises(InputError, match="`label=churn`") as caught:
        certify_table(frame)
    assert (caught.value.option, "--" in str(caught.value)) == ("label", False)


def test_letter_case_is_settled_by_either_flag(table):
    columns = {"label": ["A", "a"], "prediction": ["a", "a"]}
    assert table(**columns).refuses("Pass --ignore-case if", "or --match-case if")
    assert table("--ignore-case", **columns).json["estimate"] == 0
    assert table("--match-case", **columns).json["estimate"] == 0.5


def test_the_truth_is_found_behind_many_features(table, follow):
    features = {f"x{k}": SCORE * k for k in range(70)}
    outcome = table(**features, churn=TRUTH, label=SAID, score=SCORE)
    assert follow(outcome.err, "--label")["estimate"] == ERROR


@pytest.mark.parametrize("outputs", [{"score": SCORE / 3}, {"prob_0": 0.9, "prob_1": 0.1}])
def test_labels_of_a_model_that_never_predicts_the_positive_class(table, follow, outputs):
    outcome = table(fraud=TRUTH, label=0, **outputs)
    assert follow(outcome.err, "--label")["estimate"] == TRUTH.mean()


@pytest.mark.parametrize(("top", "rows"), [(TOP * 100, 200), (TOP.round(1), 200), (TOP, 15)])
def test_a_confidence_in_percent_or_rounded_or_on_few_rows(table, follow, top, rows):
    outcome = table(label=TRUTH[:rows], guess=SAID[:rows], score=top[:rows])
    result = follow(outcome.err, "--top-score --prediction")
    sure = top[:rows] != 0.5  # A confidence of one half counts for the negative class.
    assert result["estimate"] == ((SAID[:rows] & sure) != TRUTH[:rows]).mean()


def test_one_word_for_every_label_that_is_never_predicted(table):
    assert table(label="hidden", prediction=WORDS[SAID]).refuses("mark for a missing label")


def test_advice_keeps_the_labels_that_are_skipped_already(table, follow):
    outcome = table("--skip-label", 999, label=[255, 999, *TRUTH[2:]], prediction=SAID)
    assert follow(outcome.err, "--skip-label")["estimate"] == (SAID != TRUTH)[2:].mean()


def test_codes_from_one_where_a_class_is_never_predicted(table):
    columns = {"label": [1, 2, 3, 3], "prediction": [0, 1, 1, 1]}
    assert table(**columns).refuses("one counts from 0 and the other from 1")
    result = table("--classes", "1,2,3", "--prediction-classes", "0,1,2", **columns).json
    assert result["estimate"] == 0.5


def test_an_echo_at_another_threshold_beside_two_probabilities(table, follow):
    columns = {"gold": TRUTH, "label": (SCORE > 0.3) * 1, "prob_0": 1 - SCORE, "prob_1": SCORE}
    outcome = table("--metric", "auc", **columns)
    assert outcome.refuses("'gold'")
    assert follow(outcome.err, "--label", "--metric", "auc")["estimate"] == pytest.approx(AUC)


def test_an_echo_beside_a_truth_with_several_kinds_of_gap(table):
    churn = np.where(np.arange(200) % 10, TRUTH.astype(str), ["?", "unknown", "n/a", "-"] * 50)
    churn[1] = "unknown"
    assert table(churn=churn, label=SAID, score=SCORE).refuses("--label churn")


def test_an_echo_in_a_regression(table):
    asked, columns = ("--metric", "mae", "--cap", 1), {"Label": SCORE, "prediction": SCORE}
    assert table(*asked, price=TOP, **columns).refuses("every row", "--label")
    named = table(*asked, "--label", "price", price=TOP, **columns).json
    assert named["estimate"] == pytest.approx(np.abs(TOP - SCORE).mean())
    assert table(*asked, "--label", "Label", **columns).json["estimate"] == 0


def test_an_echo_in_a_target(command):
    pl.DataFrame({"label": TRUTH, "score": SCORE}).write_csv("source.csv")
    pl.DataFrame({"Label": SAID, "score": SCORE}).write_csv("log.csv")
    pl.DataFrame({"prediction": SAID, "score": SCORE}).write_csv("renamed.csv")
    gate = ("--rows", 200, "--require", 0.01, "--json")
    assert command("monitor", "source.csv", "log.csv", *gate).refuses("repeats the model's output")
    assert command("monitor", "source.csv", "renamed.csv", *gate).status == 1
    assert command("monitor", "source.csv", "log.csv", *gate, "--label", "Label").status == 0
    assert "repeats the model's output" in command("compare", "source.csv", "log.csv").text
    assert command("monitor", "log.csv", "log.csv", *gate).status == 0  # a perfect model


def test_a_target_with_other_words_for_its_labels(command):
    pl.DataFrame({"label": TRUTH, "score": SCORE}).write_csv("source.csv")
    pl.DataFrame({"label": WORDS[TRUTH], "score": SCORE}).write_csv("target.csv")
    outcome = command("monitor", "source.csv", "target.csv", "--rows", 200)
    assert outcome.refuses("target.csv, column 'label'", "'0', '1'", "write them alike")


def test_a_score_that_is_named_for_the_other_class(table):
    columns = {"label": TRUTH, "prob_0": 1 - SCORE, "prob_1": SCORE}
    assert table("--score", "prob_0", **columns).refuses("--positive 0")
    assert table("--score", "prob_0", "--positive", 0, **columns).json["estimate"] == ERROR
    # A network with one output may number it from 0.
    assert table("--score", "prob_0", label=TRUTH, prob_0=SCORE).json["estimate"] == ERROR


@pytest.mark.parametrize(
    ("metric", "flag", "points", "fractions"),
    [
        ("loss", "--bounds", (0, 100), (0, 1)),
        ("mae", "--cap", (50,), (0.5,)),
        ("within", "--tolerance", (5,), (0.05,)),
    ],
)
def test_percent_signs_beside_a_setting_in_points(table, metric, flag, points, fractions):
    columns = {"label": ["50%", "10%"], "prediction": ["80%", "12%"], "loss": ["30%", "2%"]}
    assert table("--metric", metric, flag, *points, **columns).refuses("0.79", flag)
    estimate = table("--metric", metric, flag, *fractions, **columns).json["estimate"]
    assert estimate == pytest.approx(0.5 if metric == "within" else 0.16)


def test_advice_is_quoted_for_the_shell(table):
    labels = ["no label" if row % 4 == 1 else str(label) for row, label in enumerate(TRUTH)]
    assert table(label=labels, score=SCORE).refuses("--skip-label 'no label';")


def test_clusters_of_one_row_are_pointed_out(table):
    days = [f"2024-01-{row // 10 + 1:02}" for row in range(200)]
    times = [f"{day} 08:{row % 10:02}" for row, day in enumerate(days)]
    for column, noted in ((days, False), (times, True)):
        notes = table("--cluster", "date", label=TRUTH, score=SCORE, date=column).json["notes"]
        assert any("a cluster of its own" in note for note in notes) == noted
