"""The difference is a bounded loss, so `certify_losses` on it gives the expected bounds."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import shiftcert

STATED = ("--cluster", "none", "--threshold", 0.50001)


@pytest.fixture
def models():
    rng = np.random.default_rng(0)
    labels, noise = rng.integers(2, size=2000), rng.normal(size=2000)
    return [
        pl.DataFrame({"id": np.arange(2000), "label": labels, "score": score.round(4)})
        for score in (1 / (1 + np.exp(-skill * (2 * labels - 1) - noise)) for skill in (0.7, 1.3))
    ]


@pytest.fixture
def files(models, save):
    return [
        save(table.write_csv(), name)
        for table, name in zip(models, ("a.csv", "b.csv"), strict=True)
    ]


def wrong(table):
    return ((table["score"] > 0.5) != table["label"]).to_numpy().astype(int)


def test_the_bounds_are_for_the_candidate_minus_the_baseline(command, models, files):
    expected = shiftcert.certify_losses(wrong(models[1]) - wrong(models[0]), (-1, 1))
    outcome = command("versus", *files, "--json")
    assert outcome.json["bounds"] == expected.to_dict()["bounds"]
    assert outcome.json["max_radius"] == expected.max_radius(0) > 0
    assert outcome.json["candidate_estimate"] == pytest.approx(wrong(models[1]).mean())
    assert (outcome.status, "passed" in outcome.json) == (0, False)
    assert "BETTER" in command("versus", *files).text
    behind = command("versus", *files[::-1])
    assert (behind.status, "NOT SHOWN" in behind.text) == (1, True)


@pytest.mark.parametrize("metric", ["error", "accuracy"])
def test_with_a_radius_it_is_a_gate_that_the_margin_eases(command, models, files, metric):
    expected = shiftcert.certify_losses(wrong(models[0]) - wrong(models[1]), (-1, 1)).upper(0.05)
    worse = ("versus", *files[::-1], "--metric", metric, "--radius", 0.05, *STATED)
    assert command("versus", *files, "--metric", metric, "--radius", 0.05, *STATED).status == 0
    assert command(*worse).status == 1
    assert [command(*worse, "--margin", expected + x).status for x in (-1e-6, 1e-6)] == [1, 0]


@pytest.mark.parametrize("metric", ["auc", "f1"])
def test_a_metric_that_is_no_mean_is_bounded_for_each_model(command, models, files, metric):
    score = {"auc": roc_auc_score, "f1": lambda y, s: f1_score(y, s > 0.5)}[metric]
    old, new = (
        shiftcert.certify(t["label"], scores=t["score"], metric=metric, confidence=0.995)
        for t in models
    )
    result = command("versus", *files, "--metric", metric, "--json").json
    before, after = (score(table["label"], table["score"]) for table in models)
    assert result["estimate"] == pytest.approx(after - before)
    assert result["bounds"][2]["lower"] == pytest.approx(new.lower(0.05) - old.upper(0.05))
    assert result["bounds"][2]["upper"] == pytest.approx(new.upper(0.05) - old.lower(0.05))


def test_a_lead_names_the_assumption_that_nobody_stated(models):
    def verdict(**options):
        return shiftcert.versus(*models, **options).describe().verdict.reason

    assert "independent" in verdict()
    assert "independent" not in verdict(cluster=False)


def test_ids_pair_rows_in_any_order(command, models, files, save):
    shuffled = save(models[1].sample(fraction=1, shuffle=True, seed=0).write_csv(), "c.csv")
    assert command("versus", files[0], shuffled).refuses("--id")
    paired = command("versus", files[0], shuffled, "--id", "id", "--json").json
    assert paired["bounds"] == command("versus", *files, "--json").json["bounds"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.head(1999), "1,999"),
        (lambda table: table.with_columns(pl.col("id") + 1), "lacks this id"),
        (lambda table: table.with_columns(pl.col("id").clip(1)), "same id"),
        (
            lambda table: table.with_columns(pl.col("label") ^ (pl.col("id") == 7).cast(int)),
            "line 9",
        ),
    ],
)
def test_other_rows_or_labels_are_refused(command, models, files, save, change, cause):
    other = save(change(models[1]).write_csv(), "c.csv")
    assert command("versus", files[0], other, "--id", "id").refuses(cause)


def test_several_columns_may_make_up_an_id(models):
    old, new = (t.with_columns(id=pl.col("id") // 2, epoch=pl.col("id") % 2) for t in models)
    paired = shiftcert.versus(old, new.reverse(), id=["id", "epoch"])
    assert paired.to_frame().equals(shiftcert.versus(*models).to_frame())
    with pytest.raises(shiftcert.InputError) as raised:
        shiftcert.versus(old, new, id="id")
    assert (raised.value.option, raised.value.row) == ("id", 0)


def test_one_table_may_hold_both_models(command, models, files, save):
    both = save(models[0].with_columns(new=models[1]["score"]).write_csv())
    result = command("versus", both, "--score", "score", "--candidate-column", "new", "--json").json
    assert result["bounds"] == command("versus", *files, "--json").json["bounds"]
    assert command("versus", both).refuses("--candidate-column")


def test_the_help_tells_it_from_compare(command):
    assert "'compare' is for one model on two sets of rows" in command("versus", "--help").text


def test_another_order_is_noticed_even_without_labels(command, save):
    old, new = save("id,ok\n1,1\n2,0\n3,1\n", "a.csv"), save("id,ok\n2,0\n1,1\n3,1\n", "b.csv")
    arguments = ("versus", old, new, "--metric", "pass-rate", "--value", "ok")
    assert command(*arguments).refuses("--id")
    assert command(*arguments, "--id", "id", "--json").json["estimate"] == 0


def test_a_requirement_on_another_metric_does_not_lift_the_gate(command, files):
    worse = (
        "versus",
        *files[::-1],
        "--radius",
        0.01,
        "--require",
        "recall>=-0.5",
        *STATED,
        "--json",
    )
    assert command(*worse).status == 0
    checks = command(*worse, "--metric", "error").json["requirements"]
    assert [(c["metric"], c["passed"]) for c in checks] == [("error", False), ("recall", True)]


def test_a_margin_in_points_is_refused_by_its_name(command, files):
    assert command("versus", *files, "--margin", 2).refuses("--margin 2", "0.02")


@pytest.mark.parametrize("metric", ["mae", "rmse"])
def test_rows_count_as_capped_if_either_model_reaches_the_cap(metric):
    rows = pl.DataFrame({"label": [0.5] * 4, "old": [9.0, 9, 1, 1], "new": [9.0, 1, 9, 1]})
    result = shiftcert.versus(rows, prediction="old", candidate_column="new", metric=metric, cap=4)
    assert result.certificate.capped == 3


@pytest.mark.parametrize(
    "options",
    [("--by", "x"), ("--cluster", "x"), ("--weight", "x"), ("--shift", "mix", "--segment", "x")],
)
def test_columns_in_use_show_another_order(command, save, options):
    old, new = save("x,ok\n1,1\n1,0\n2,1\n", "a.csv"), save("x,ok\n2,1\n1,1\n1,0\n", "b.csv")
    options = ("--metric", "pass-rate", "--value", "ok", *options)
    assert command("versus", old, new, *options).refuses("differ in", "--id")
    for same in (old, save("ok\n1\n1\n1\n", "c.csv")):
        assert command("versus", old, same, *options).status != 2


def test_labels_beside_losses_must_match(command, save):
    def outcome(old, new):
        files = [
            save(f"label,loss\n{x},0.1\n1,0.2\n", f"{k}.csv") for k, x in enumerate((old, new))
        ]
        return command("versus", *files, "--metric", "loss", "--bounds", 0, 1)

    assert outcome(0, 1).refuses("'label'", "--id")
    assert [outcome(x, x).status for x in (0, 0.37, "")] == [1, 1, 1]


def test_a_shared_column_in_another_order_shows_that_rows_do_not_match():
    rng = np.random.default_rng(0)
    shared = {"subject": rng.integers(9, size=500), "took": pl.duration(seconds=pl.int_range(500))}
    old, new = (
        pl.DataFrame({"value": rng.random(500) < rate, "answer": rng.integers(4, size=500)})
        .with_columns(**shared)
        .to_pandas()
        .assign(anything=[object()] * 500)
        for rate in (0.6, 0.8)
    )
    found = shiftcert.versus(old, new, metric="pass-rate")
    assert found.certificate.estimate == pytest.approx(new["value"].mean() - old["value"].mean())
    with pytest.raises(shiftcert.InputError, match="differ in 'subject'"):
        shiftcert.versus(old, new[::-1], metric="pass-rate")
