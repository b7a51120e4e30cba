"""An engineer's jobs. Estimates come from scikit-learn, and bounds from SciPy's beta quantiles."""

import json
import re
import stat
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import beta
from sklearn import metrics

import shiftcert
from shiftcert.certificates.naive import naive
from shiftcert.cli.terms import as_flags

STATED = ("--radius", 0.1, "--cluster", "none", "--threshold", 0.5)


def most(hits, n, delta=0.01):
    return beta.ppf(1 - delta, hits + 1, n - hits)


def least(hits, n, delta=0.01):
    return beta.ppf(delta, hits, n - hits + 1)


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    labels = (rng.random(3000) < 0.1).astype(int)
    scores = (1 / (1 + np.exp(-rng.normal(2.5 * labels - 2)))).round(2)
    columns = {"label": labels, "score": scores, "w": rng.lognormal(size=3000).round(3)}
    return pl.DataFrame(
        columns | {"user": rng.integers(300, size=3000), "age": labels + (scores > 0.2)}
    )


@pytest.fixture
def file(rows, save):
    return save(rows.write_csv())


@pytest.fixture
def counts(save):
    """80 of 100 frauds are caught, and 45 of 900 honest rows are flagged."""
    cells = ["fraud,fraud"] * 80 + ["fraud,ok"] * 20 + ["ok,fraud"] * 45 + ["ok,ok"] * 855
    return save("\n".join(["label,prediction", *cells]), "counts.csv"), "--positive", "fraud"


SCIKIT_LEARN = {
    "accuracy": metrics.accuracy_score,
    "balanced-accuracy": metrics.balanced_accuracy_score,
    "recall": metrics.recall_score,
    "specificity": lambda *both, **k: metrics.recall_score(*both, pos_label=0, **k),
    "fpr": lambda *both, **k: 1 - metrics.recall_score(*both, pos_label=0, **k),
    "precision": metrics.precision_score,
    "f1": metrics.f1_score,
    "macro-f1": lambda *both, **k: metrics.f1_score(*both, average="macro", **k),
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("metric", SCIKIT_LEARN)
def test_rates_at_a_threshold(command, rows, file, metric, weighted):
    sampling = ("--weight", "w", "--cluster", "user") * weighted
    result = command(
        "certify", file, "--metric", metric, "--threshold", 0.3, *sampling, "--json"
    ).json
    weights = rows["w"].to_numpy() if weighted else None
    expected = SCIKIT_LEARN[metric](rows["label"], rows["score"] >= 0.3, sample_weight=weights)
    assert result["estimate"] == pytest.approx(expected)
    assert result["bounds"][0]["lower"] < expected < result["bounds"][0]["upper"]
    assert result["radius_scope"] == ("joint" if metric == "accuracy" else "per-class")


@pytest.mark.parametrize("kind", ["probabilities", "logits"])
@pytest.mark.parametrize("positive", ["a", "b"])
def test_the_threshold_is_for_the_positive_class_wherever_its_column_is(kind, positive):
    outputs = np.array([[0.9, 0.1], [0.75, 0.25], [0.25, 0.75], [0.1, 0.9]])
    given = {kind: np.log(outputs) if kind == "logits" else outputs}
    options = {"classes": ["a", "b"], "positive": positive, "threshold": 0.2, "metric": "fpr"}
    assert shiftcert.certify(list("aabb"), **given, **options).estimate == 0.5


def test_recall_of_one_class_among_many():
    labels, said = list("aabbcc") * 5, list("abbbca") * 5
    result = shiftcert.certify(labels, predictions=said, metric="recall", positive="c")
    assert (result.estimate, result.lower(0)) == pytest.approx((0.5, least(5, 10)))
    with pytest.raises(shiftcert.InputError, match="positive"):
        shiftcert.certify(labels, predictions=said, metric="recall")


def test_macro_f1_takes_the_worst_ends_of_each_class():
    counts = np.array([[400, 30, 20], [25, 200, 15], [10, 5, 60]])
    labels, predicted = np.divmod(np.repeat(np.arange(9), counts.ravel()), 3)
    own, hits, n, ninth = counts.sum(axis=1), np.diag(counts), counts.sum(), 0.01 / 9
    share, recall = least(own, n, ninth), least(hits, own, ninth)
    fpr = most(counts.sum(axis=0) - hits, n - own, ninth)
    expected = np.mean(2 * share * recall / (share * recall + share + (1 - share) * fpr))
    found = shiftcert.certify(labels, predictions=predicted, metric="macro-f1")
    assert found.estimate == pytest.approx(metrics.f1_score(labels, predicted, average="macro"))
    assert found.lower(0) == pytest.approx(expected)
    assert found.lower(0.1) < found.limit(0.1) < found.estimate < found.upper(0)


def test_a_result_is_a_frame_too(rows):
    result = shiftcert.certify_table(rows, by="age", radius=[0, 0.1])
    frame = result.to_frame()
    assert frame["group", "radius"].rows() == [(g, r) for g in "012" for r in (0, 0.1)]
    assert frame["upper"][-1] == result.groups["2"].upper(0.1)
    assert result.metric.name == frame["metric"][0] == "error"


def test_a_misspelt_keyword_is_named(rows):
    with pytest.raises(TypeError, match="'clusters'"):
        shiftcert.certify_table(rows, clusters="user")


def test_precision_takes_the_worst_ends(command, counts):
    def precision(share, recall, false):
        return share * recall / (share * recall + (1 - share) * false)

    arguments = ("certify", *counts, "--metric", "precision", "--radius", 0, "--json")
    third = 0.01 / 3
    expected = precision(least(100, 1000, third), least(80, 100, third), most(45, 900, third))
    assert command(*arguments).json["bounds"][0]["lower"] == pytest.approx(expected)
    [stated] = command(*arguments, "--prevalence", 0.01, 0.02).json["bounds"]
    assert stated["lower"] == pytest.approx(
        precision(0.01, least(80, 100, 0.005), most(45, 900, 0.005))
    )
    assert stated["upper"] == pytest.approx(
        precision(0.02, most(80, 100, 0.005), least(45, 900, 0.005))
    )


def test_a_gate_names_the_requirement_that_fails(command, counts):
    gate = (
        "certify",
        *counts,
        "--radius",
        0,
        "--require",
        "recall>=0.75",
        "--require",
        "FPR <= 10%",
    )
    outcome = command(*gate, "--json")
    recall, fpr = outcome.json["requirements"]
    assert (outcome.status, outcome.json["passed"], outcome.json["metric"]) == (1, False, "recall")
    assert (recall["passed"], recall["bound"]) == (False, pytest.approx(least(80, 100)))
    assert (fpr["passed"], fpr["bound"]) == (True, pytest.approx(most(45, 900)))
    assert f"Recall at least 75%: about {recall['rows_needed']:,} rows" in command(*gate).text


def test_the_rows_that_are_said_to_help_do_and_far_fewer_do_not(command, counts):
    gate = ("--radius", 0, "--require", "recall>=0.75", "--json")
    [requirement] = command("certify", *counts, *gate).json["requirements"]
    positives = requirement["rows_needed"] / 10
    assert least(0.8 * positives, positives) >= 0.75 > least(0.64 * positives, 0.8 * positives)


def test_no_number_of_rows_mends_what_drift_can_do(command, counts):
    gate = ("certify", *counts, "--radius", 0.1, "--require", "recall>=0.75")
    assert command(*gate, "--json").json["requirements"][0]["rows_needed"] is None
    assert "more rows will not help" in command(*gate).text


def test_a_gate_that_the_majority_would_pass_is_flagged(command, counts):
    lax = ("certify", *counts, "--radius", 0, "--require", "error<=0.15")
    assert most(100, 1000) < 0.15
    assert "Always predicting the majority, 'ok', would meet" in command(*lax).text
    assert not command(*lax, "--require", "recall>=0.5", "--json").json["naive_passes"]


@pytest.mark.parametrize("metric", [*SCIKIT_LEARN, "auc", "brier"])
def test_the_naive_baseline_is_the_constant_model(rows, metric):
    constant = shiftcert.certify(rows["label"], scores=np.zeros(len(rows)), metric=metric)
    predictions = shiftcert.Predictions(rows["label"], scores=rows["score"])
    _, evaluation = naive(shiftcert.evaluate(predictions, metric))
    found = shiftcert.certify_evaluation(evaluation)
    assert (found.estimate, found.upper(0.1)) == (constant.estimate, constant.upper(0.1))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--require", "recall<=0.5"), "'recall>=0.5'"),
        (("--require", "recall"), "quotes"),
        (("--require", "recal>=0.5"), "recall"),
        (("--require", "recall>=60", *STATED), "0.15"),
        (("--metric", "auc", "--weight", "w"), "no proven bound"),
        (("--metric", "auc", "--cluster", "user"), "no proven bound"),
        (("--method", "gramian", "--cluster", "user"), "--method sharp"),
        (("--metric", "auc", "--threshold", 0.3), "--threshold serves"),
        (("--metric", "precision", "--prevalence", 0.3, 0.1), "lower first"),
        (("--threshold", 50), "--threshold 50"),
        (("--metric", "mae"), "--cap"),
        (("--shift", "mix"), "--segment"),
        (("--segment", "age"), "--shift mix"),
        (("--shares", "0=0.5,1=0.5"), "--shift"),
        (("--shift", "mix", "--segment", "age", "--shares", "0=0.5,1=0.2"), "sum to 0.7"),
        (("--shift", "mix", "--segment", "age", "--shares", "0=0.5,9=0.5"), "the segments '0'"),
        (("--shift", "label", "--metric", "f1", "--shares", "0=0.5,1=0.5"), "no proven bound"),
    ],
)
def test_questions_without_a_proof_or_a_meaning_are_refused(command, file, arguments, cause):
    assert command("certify", file, *arguments).refuses(cause)


def test_a_pass_rate_must_be_high(command, save):
    file = save("item,ok\n" + "".join(f"{i},{i < 680}\n" for i in range(1000)))
    gate = ("certify", file, "--metric", "pass-rate", "--value", "ok", "--radius", 0, "--json")
    gate += ("--cluster", "none")
    outcome = command(*gate, "--require", 0.8)
    assert (outcome.status, outcome.json["estimate"]) == (1, 0.68)
    assert outcome.json["bounds"][0]["lower"] == pytest.approx(least(680, 1000))
    assert command(*gate, "--require", 0.6).status == 0


def test_a_score_must_be_high_and_within_its_bounds(command, save):
    file = save("grade\n" + "7\n9\n" * 200)
    gate = ("certify", file, "--metric", "score", "--value", "grade", "--radius", 0)
    assert [command(*gate, "--bounds", 1, 10, "--require", x).status for x in (7.5, 8.5)] == [0, 1]
    assert command(*gate, "--bounds", 1, 8).refuses("line 3", "--bounds")


def test_regression(command, save):
    truth = np.random.default_rng(0).normal(100, 30, 500).round(1)
    errors = np.tile([0.1, -2, 3, 50, -7], 100)
    file = save(pl.DataFrame({"label": truth, "prediction": (truth + errors).round(1)}).write_csv())
    capped = np.minimum(np.abs(errors), 10)
    for metric, expected in (("mae", capped.mean()), ("rmse", np.sqrt(np.mean(capped**2)))):
        arguments = ("certify", file, "--metric", metric, "--cap", 10)
        result = command(*arguments, "--json").json
        assert (result["estimate"], result["cap"], result["capped"]) == (
            pytest.approx(expected),
            10,
            100,
        )
        assert result["bounds"][0]["lower"] < expected < result["bounds"][0]["upper"]
        assert re.search("capped at 10.*100 rows at the cap", command(*arguments).text)
    squares = shiftcert.certify_losses(capped**2, (0, 100)).to_dict()["bounds"]
    for row, square in zip(result["bounds"], squares, strict=True):
        assert (row["lower"] ** 2, row["upper"] ** 2) == pytest.approx(
            (square["lower"], square["upper"]), abs=1e-6
        )
    for tolerance, share in ((0.1, 0.2), (3, 0.6)):
        within = command("certify", file, "--metric", "within", "--tolerance", tolerance, "--json")
        assert within.json["estimate"] == share


def test_at_stated_shares(command, save):
    """The bound is that of a grid search over the two parameters of Chernoff's inequality."""
    cells = ["a,1,0"] * 10 + ["a,1,1"] * 190 + ["b,0,1"] * 3 + ["b,0,0"] * 7
    file = save("\n".join(["site,label,prediction", *cells]))
    mix = ("--shift", "mix", "--segment", "site", "--shares", "a=50%,b=0.5")
    result = command("certify", file, *mix, "--json").json
    assert result["estimate"] == pytest.approx(0.175)
    assert [(b["radius"], b["upper"]) for b in result["bounds"]] == [
        (0, pytest.approx(0.412165, abs=1e-5))
    ]


def test_label_shift_is_the_mix_of_the_label(command, file):
    label, mix = (
        command("certify", file, "--json", "--shift", *shift).json
        for shift in (["label"], ["mix", "--segment", "label"])
    )
    assert label["bounds"] == mix["bounds"]


def test_each_group_is_certified_with_its_weights_and_clusters(command, rows, file):
    result = command("certify", file, "--by", "age", "--weight", "w", "--cluster", "user", "--json")
    for group in result.json["groups"]:
        own = rows.filter(pl.col("age") == int(group["group"]))
        sampling = {"weights": own["w"], "clusters": own["user"], "confidence": 1 - 0.01 / 3}
        expected = shiftcert.certify(own["label"], scores=own["score"], score_of=1, **sampling)
        assert group["bounds"][3]["upper"] == pytest.approx(expected.upper(0.1))


def test_a_group_that_says_nothing_is_blamed_for_the_headline(command, save):
    file = save("site,label,prediction\n" + "big,1,1\nbig,0,0\n" * 500 + "tiny,0,1\n")
    assert "The group 'tiny' sets that bound" in command("certify", file, "--by", "site").text
    gate = ("certify", file, "--by", "site", "--metric", "recall")
    gate += ("--radius", 0, "--require", 0.5)
    assert [g["estimate"] for g in command(*gate, "--json").json["groups"]] == [1, None]
    assert command(*gate).status == 1


@pytest.mark.parametrize("form", ["path", "polars", "pandas"])
def test_python_gives_what_the_command_does(command, rows, file, form):
    flags = ("--by", "age", "--radius", 0.05, "--require", "error<=0.9", "--weight", "w")
    flags += ("--cluster", "user", "--threshold", 0.5)
    expected = command("certify", file, *flags, "--json").json
    data = {"path": file, "polars": rows, "pandas": rows.to_pandas()}[form]
    options = {"by": "age", "weight": "w", "cluster": "user", "threshold": 0.5}
    result = shiftcert.certify_table(data, radius=0.05, require="error<=0.9", **options)
    assert json.loads(as_flags(json.dumps(result.to_dict()))) == expected
    assert ("PASS" if result.passed else "FAIL") in repr(result)
    assert re.match("<article.*<img", result._repr_html_(), re.DOTALL)


def test_python_errors_name_arguments(rows):
    for options in ({"label": "nope"}, {"metric": "mae"}, {"require": 15}, {"segment": "age"}):
        with pytest.raises(shiftcert.InputError, match=r"\w=") as raised:
            shiftcert.certify_table(rows, **options)
        assert "--" not in str(raised.value)
    with pytest.raises(shiftcert.InputError, match="certify_table"):
        shiftcert.certify(rows)


def test_the_report_reads_in_order_and_keeps_jargon_for_the_method(command, counts):
    gate = ("--radius", 0.05, "--require", "recall>=0.5", "--require", "fpr<=0.2")
    assert command("certify", *counts, *gate, "--report", "out.html").status == 0
    page = Path("out.html").read_text(encoding="utf-8").partition("</style>")[2]
    parts = ("PASS", "0.49% of each class", "<h1>", "Date", "Assumed")
    parts += ("false-positive rate at most 20%", "<img", "<h2>Method", "Hellinger", "sharp")
    page = re.sub('base64,[^"]*', "", page)
    assert sorted(parts, key=page.index) == list(parts)


def test_a_report_keeps_the_mode_and_the_link_of_the_one_it_replaces(command, counts):
    Path("real.html").touch(mode=0o600)
    Path("latest.html").symlink_to("real.html")
    command("certify", *counts, "--report", "latest.html")
    assert Path("latest.html").is_symlink()
    assert stat.S_IMODE(Path("real.html").stat().st_mode) == 0o600
    assert "<h1>" in Path("real.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "claims"),
    [
        (("--metric", "precision"), ["provided that the class shares stay the same."]),
        (
            ("--metric", "f1", "--prevalence", 0.5, 0.6, "--radius", 0),
            ["came from, but with 50% to 60% positives."],
        ),
        (
            ("--metric", "f1", "--prevalence", 0.5, 0.5, "--shift", "label"),
            ["class shares are within radius 0.1 of 50% positives"],
        ),
        (
            ("--require", "recall>=0.1", *STATED, "--shift", "mix", "--segment", "age"),
            ["segment shares in each class are within", "10% of a class's rows"],
        ),
    ],
)
def test_the_sentence_to_quote_claims_no_more_than_is_proved(command, file, arguments, claims):
    text = command("certify", file, *arguments).text
    assert [claim for claim in claims if claim not in text] == []


def test_several_negative_classes_are_said_to_count_as_one(command, counts, save):
    three = save("label,prediction\n" + "a,a\nb,b\nb,b\nb,a\nc,c\n" * 20)
    assert "count as one" in command("certify", three, "--positive", "a", "--metric", "fpr").text
    assert "count as one" not in command("certify", *counts, "--metric", "fpr").text


@pytest.mark.parametrize("metric", SCIKIT_LEARN)
def test_a_group_without_weight_is_unmeasured(command, rows, save, metric):
    site = pl.col("user") % 2
    file = save(rows.with_columns(site=site, w=pl.col("w") * site).write_csv())
    outcome = command("certify", file, "--metric", metric, "--by", "site", "--weight", "w")
    assert "unknown 0.00% 100.00%" in outcome.text


def test_stated_class_shares_do_not_move_the_auc(rows):
    def auc(**shares):
        outputs = {"scores": rows["score"], "metric": "auc", "shift": "label"}
        return shiftcert.certify(rows["label"], **outputs, **shares).to_dict()

    assert auc(shares=[0.3, 0.7]) == auc()
    with pytest.raises(shiftcert.InputError, match="sum to"):
        auc(shares=[0.3, 0.3])


def test_a_limit_that_passes_is_not_given_as_the_reason_to_fail(command, rows, file):
    limit = shiftcert.certify(rows["label"], scores=rows["score"], metric="brier").limit(0.3)
    gate = ("certify", file, "--metric", "brier", "--method", "gramian", "--radius", 0.3)
    gate += ("--cluster", "none")
    assert "will pass with --method gramian" in command(*gate, "--require", limit + 1e-3).text
    assert "more rows will not help" in command(*gate, "--require", limit - 1e-3).text
