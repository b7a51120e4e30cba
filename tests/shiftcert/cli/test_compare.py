from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def source(save):
    """Equal shares; cats are mistaken 5% of the time, and dogs 20%."""
    rows = "cat,cat\n" * 1900 + "cat,dog\n" * 100 + "dog,dog\n" * 1600 + "dog,cat\n" * 400
    return save("label,prediction\n" + rows, "source.csv")


@pytest.fixture
def target(save):
    """What that model says of 10% cats and 90% dogs, with the labels left blank."""
    return save("label,prediction\n" + ",cat\n" * 1100 + ",dog\n" * 2900, "target.csv")


def test_the_radius_is_below_the_true_one(command, source, target):
    result = command("compare", source, target, "--json").json
    true_radius = np.sqrt(1 - np.sqrt(0.5 * 0.1) - np.sqrt(0.5 * 0.9))
    assert (result["schema"], result["radius_scope"]) == (1, "joint")
    assert 0.1 < result["radius_at_least"] < true_radius
    assert "target" not in result


def test_label_shift_bounds_the_unlabelled_target(command, source, target):
    result = command("compare", source, target, "--shift", "label", "--json").json
    true_error = 0.1 * 0.05 + 0.9 * 0.2
    assert result["radius_scope"] == "label"
    assert 0.12 < result["target"]["lower"] < true_error < result["target"]["upper"] < 0.25


def test_a_refuted_label_shift_gives_no_bound(command, source, save):
    target = save("prediction\n" + "dog\n" * 4000)  # even pure dogs are called cats at times
    outcome = command("compare", source, target, "--shift", "label", "--report", "out.html")
    assert "the error gets no bound" in outcome.text
    assert "at most" not in outcome.text


def test_no_drift_is_not_claimed(command, source):
    outcome = command("compare", source, source)
    assert outcome.status == 0
    assert "does not mean that there is none" in outcome.text


def test_an_auc_gets_a_radius_of_its_own_kind(command, save):
    labelled = save("label,score\n" + "0,-3\n1,4\n0,4\n" * 20, "labelled.csv")
    unlabelled = save("score\n" + "-3\n4\n" * 20, "unlabelled.csv")
    options = ("--metric", "auc", "--json", "--report", "out.html")
    assert command("compare", labelled, labelled, *options).json["radius_scope"] == "per-class"
    result = command("compare", labelled, unlabelled, *options).json
    assert result["radius_scope"] == "joint"
    assert any("do not hold it against" in note for note in result["notes"])


def test_the_report_names_both_files(command, source, target):
    assert command("compare", source, target, "--report", "out.html").status == 0
    page = Path("out.html").read_text(encoding="utf-8")
    assert page.count("SHA-256") == 2
    assert command("compare", source, target, "--report", target).refuses("overwrite")


def test_refusals(command, source, target, save):
    assert command("compare", "-", "-").refuses("only one")
    assert command("compare", target, source, "--shift", "label").refuses("target.csv", "'label'")
    assert command("compare", source, save("prediction\n0\n1\n")).refuses("'cat'", "--classes")


def test_a_threshold_does_not_overrule_decisions_that_are_named(command, save):
    both = save("label,score,said\n" + "0,0.1,0\n1,0.7,0\n1,0.9,1\n" * 100)
    options = ("--score", "score", "--prediction", "said", "--threshold", 0.5)
    assert command("compare", both, both, *options).refuses("--threshold")


def test_a_threshold_other_than_a_half_is_not_drift(command, save):
    both = save("score,prediction\n" + "0.1,0\n0.7,0\n0.9,1\n" * 300, "both.csv")
    scores = save("score\n" + "0.1\n0.7\n0.9\n" * 300, "scores.csv")
    for files in ((both, scores), (scores, both)):
        assert command("compare", *files, "--json").json["radius_at_least"] == 0
    hard = save("label,prediction\n" + "0,0\n1,0\n1,1\n" * 300, "hard.csv")
    assert command("compare", hard, scores, "--shift", "label").text.count("other threshold") == 1


def test_columns_for_opposite_classes_are_refused(command, save):
    source = save("label,prob_spam\n" + "ham,0.1\nspam,0.8\nham,0.8\n" * 50, "source.csv")
    target = save("prob_ham\n" + "0.9\n0.2\n" * 50, "target.csv")
    assert command("compare", source, target).refuses("'spam'", "'ham'")


def test_labels_on_the_target_can_refute_label_shift(command, source, save):
    """The same predictions as the unlabelled target's, but from equal shares."""
    rows = "cat,cat\n" * 1100 + "cat,dog\n" * 900 + "dog,dog\n" * 2000
    target = save("label,prediction\n" + rows, "target.csv")
    bound = command("compare", source, target, "--shift", "label", "--json").json["target"]
    assert (bound["refuted"], bound["lower"], bound["upper"]) == (True, 0, 1)
    low, high = bound["shares"]["dog"]
    assert 0.8 < low < 0.9 < high
    some = save("label,prediction\n" + rows + ",dog\n" * 100)
    assert command("compare", source, some, "--shift", "label", "--json").json["target"]["refuted"]


def test_labels_that_agree_leave_the_bound_as_it_is(command, source, target, save):
    rows = "cat,cat\n" * 380 + "cat,dog\n" * 20 + "dog,dog\n" * 2880 + "dog,cat\n" * 720
    bounds = [
        command("compare", source, file, "--shift", "label", "--json").json["target"]
        for file in (target, save("label,prediction\n" + rows))
    ]
    assert bounds[0] == bounds[1]


def test_scores_count_beside_a_prediction_column(command, save):
    source = save("score,prediction\n" + "0.01,0\n0.99,1\n" * 500, "source.csv")
    target = save("score,prediction\n" + "0.4,0\n0.6,1\n" * 500, "target.csv")
    result = command("compare", source, target, "--json").json
    assert result["radius_at_least"] > 0.8
    assert result["columns"]["target"] == {"score": ["score"], "prediction": ["prediction"]}


def test_a_target_with_some_labels_is_compared_without_them(command, source, save):
    target = save("label,prediction\n" + "cat,cat\n,dog\ncat,dog\n,dog\n" * 50)
    result = command("compare", source, target, "--json").json
    assert (result["n_target"], result["target_estimate"]) == (200, None)
